/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the writes that a statement of high GIMPLE makes. */
#ifndef G1WB_MARK_FIND_WRITES_H
#define G1WB_MARK_FIND_WRITES_H

#include "mark/source-view.h"
#include "mark/write.h"
#include "types/library-calls.h"

namespace g1wb {

/* The writes of STATEMENT that may touch a slot. Most statements have one or none. */
std::vector<write> writes_of(gimple *statement, const source_view &source);

/* The same for `#pragma omp atomic`, which is a load and a store. */
std::vector<write> writes_of_omp_atomic(gomp_atomic_load *load, const source_view &source);

/* Whether STATEMENT calls memcpy or its like; if so, *MATCH describes the call. */
bool calls_library_writer(const gimple *statement, library_call *match);

bool writes_result_to_slots(gcall *call, const source_view &source);

/* The address of the G1WB_OBJECT that STORE stays within, or null if that is not certain:

     t->fields[i] = v                t
     memcpy(t, from, sizeof *t)      t
     t->array[i] = v                 null, if `array` is a pointer
     *slot = v                       null  */
tree certain_owner(const write &store);

} // namespace g1wb

#endif
