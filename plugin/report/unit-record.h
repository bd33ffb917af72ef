/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Records in the object file how its unit was built, as docs/reference/formats.md describes. */
#ifndef G1WB_REPORT_UNIT_RECORD_H
#define G1WB_REPORT_UNIT_RECORD_H

namespace g1wb {

/* After parsing. Under -fPIC, adds a constructor that tells the runtime this unit's settings. A
   shared object needs that since it may be loaded after g1wb_init, and should export no name of
   ours. */
void announce_when_loaded();

/* Before the IPA passes: decides whether the unit needs a record, and hands a copy to LTO. */
void prepare_unit_record();

/* At the end of the unit. */
void write_unit_record();

/* After parsing: see roots_symbol. */
void announce_types_with_roots(const std::vector<tree> &types);

} // namespace g1wb

#endif
