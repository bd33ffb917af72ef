/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The source files that this unit is made of, by their real paths. They come from GCC's line table,
   so a preprocessed file or a precompiled header gives the same answers as its source. */
#ifndef G1WB_FRONT_UNIT_FILES_H
#define G1WB_FRONT_UNIT_FILES_H

#include "base/gcc-api.h"

namespace g1wb {

/* The real path of the file that a description calls PATH. That is relative to the folder of the
   header which the description follows, or else to its own. LOCATION is in the description. */
std::string described_file(location_t location, const std::string &path);

/* Whether the unit has entered that file by now. */
bool unit_has_file(const std::string &real_path);

/* The same for a file whose name, without its folder, fits. */
bool unit_has_file_like(const std::string &patterns);

bool is_same_file(const char *path, const std::string &real_path);

} // namespace g1wb

#endif
