/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Replaces qsort where it may move references.

   glibc's qsort keeps elements in a buffer of its own while the comparison function runs. If that
   function collects or leaves by longjmp, references are outside the array, or not yet logged. The
   sort in <g1wb/sort.h> compares and moves in separate calls, and each move gets a barrier:

     g1wb_sort_begin(state, base, count, size, compare, ...);
     while (g1wb_sort_plan(state, &offset, &length))
       g1wb_sort_move(state);    // a write of `length` bytes at base + offset  */
#ifndef G1WB_MARK_SORTING_H
#define G1WB_MARK_SORTING_H

#include "mark/source-view.h"
#include "mark/write.h"

namespace g1wb {

/* Turns the call of qsort at POSITION into that loop. Leaves POSITION at the move. ARRAY comes in
   as the write of the whole sort, and is changed into the write of one move. */
void replace_sort(gimple_stmt_iterator *position, write *array, const source_view &source);

} // namespace g1wb

#endif
