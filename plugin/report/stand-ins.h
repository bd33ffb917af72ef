/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Leads a unit's calls of some of the C library's functions to libg1wb-gc. */
#ifndef G1WB_REPORT_STAND_INS_H
#define G1WB_REPORT_STAND_INS_H

namespace g1wb {

/* Before any code is written. It does nothing in a unit that is not built for the collector. */
void rename_to_stand_ins();

} // namespace g1wb

#endif
