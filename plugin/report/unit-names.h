/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Under tag=bytes every unit of a program must have barriers. Each lists the names that it defines
   and uses, so that a runtime can find out whether any is missing. runtime/abi/abi.h has the
   format. */
#ifndef G1WB_REPORT_UNIT_NAMES_H
#define G1WB_REPORT_UNIT_NAMES_H

#include "base/gcc-api.h"

namespace g1wb {

void note_lent_allocator(tree function);

/* Once the call graph is known. It also fills G1WB_WEAK_SECTION. */
void collect_unit_names();

/* The entries. Once the code IS_WRITTEN, they lack the uses that GCC has removed. */
std::set<std::string> unit_names(bool is_written);

} // namespace g1wb

#endif
