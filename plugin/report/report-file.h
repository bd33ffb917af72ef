/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The JSON report on disk, which several compilers may update at once. */
#ifndef G1WB_REPORT_REPORT_FILE_H
#define G1WB_REPORT_REPORT_FILE_H

#include "base/gcc-api.h"

namespace g1wb {

/* Puts this unit, with the JSON array STORES, into the report at PATH, in place of what an earlier
   compilation of it left. If PATH is a folder or ends in "/", the unit gets its own file there. */
void save_report(const char *path, const std::string &stores);

std::string json_string(const std::string &text);

} // namespace g1wb

#endif
