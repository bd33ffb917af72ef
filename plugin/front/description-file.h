/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Includes the files that `description=` and `annotations=` name into each unit, each right after
   the header that its G1WB_AFTER_HEADER line asks for. It can then use that header's types and
   redefine its macros, which no -include could. */
#ifndef G1WB_FRONT_DESCRIPTION_FILE_H
#define G1WB_FRONT_DESCRIPTION_FILE_H

#include "base/gcc-api.h"

namespace g1wb {

/* For PLUGIN_INCLUDE_FILE, the only event that GCC sends under -E too. */
void watch_includes(void *, void *);

/* Whether this unit has included the file of `annotations=`. */
bool are_annotations_included();

/* Which of the two files LOCATION is in, or is included from; "" for neither. */
std::string description_at(location_t location);

/* Whether PATH is the header of the runtime that they follow. */
bool is_awaited_header(const std::string &path);

/* The same for the checker's description alone. One with no G1WB_AFTER_HEADER follows ours. */
bool is_header_of_checked_runtime(const std::string &path);

} // namespace g1wb

#endif
