/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Includes the files that `description=` and `annotations=` name into each unit, each right after
   the header that its G1WB_AFTER_HEADER line asks for. It can then use that header's types and
   redefine its macros, which no -include could. */
#ifndef G1WB_FRONT_DESCRIPTION_FILE_H
#define G1WB_FRONT_DESCRIPTION_FILE_H

namespace g1wb {

/* For PLUGIN_INCLUDE_FILE, the only event that GCC sends under -E too. */
void watch_includes(void *, void *);

/* Whether this unit has included the file of `annotations=`. */
bool are_annotations_included();

/* Whether PATH is one of the two files; and whether it is the header that they follow. */
bool is_description(const char *path);
bool is_awaited_header(const std::string &path);

} // namespace g1wb

#endif
