/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds code around a statement of high GIMPLE. The code is given as GENERIC:

     insertion around(statement);
     tree old = around.snapshot(lvalue);  // tmp = lvalue;
                                          // statement;
     around.add_after(call_with(old));    // call(tmp);
     around.commit(position, &position);  */
#ifndef G1WB_BASE_INSERTION_H
#define G1WB_BASE_INSERTION_H

#include "base/gcc-api.h"

namespace g1wb {

class insertion {
public:
  /* The new code gets the location of STATEMENT. */
  explicit insertion(const gimple *statement);
  ~insertion();

  /* A variable that lives across the statement. */
  tree temporary(tree type);

  /* A constant or a temporary that holds VALUE as it is before the statement. */
  tree snapshot(tree value);

  /* What CALL returns. If the program drops that, it is kept in a temporary. */
  tree result_of(gcall *call);

  void add_before(tree code);

  /* CODE runs only if GUARD, where there is one, is true. */
  void add_after(tree code, tree guard = NULL_TREE);

  /* Puts the code before FIRST and after LAST, and leaves LAST at the end of it. */
  void commit(gimple_stmt_iterator first, gimple_stmt_iterator *last);

  /* For a caller that gimplifies and places CODE itself, and does not commit. Returns CODE in a
     scope that declares the temporaries which were made meanwhile. */
  gimple_seq enclose(gimple_seq code);

private:
  gimple_seq gimplified(const std::vector<tree> &code);

  location_t m_outer_location;
  std::vector<tree> m_before, m_after;
  /* Declares the temporaries. Inside an OpenMP region they may not belong to the function. */
  gbind *m_scope;
};

/* Makes a jump to *LABEL run CODE on its way. It appends `entry: CODE; goto label;` to DETOURS, and
   sets *LABEL to `entry`. */
void add_detour(tree *label, gimple_seq code, gimple_seq *detours);

/* Puts DETOURS after the statement at POSITION, out of the way of its fall-through. */
void place_detours(gimple_stmt_iterator *position, gimple_seq detours);

/* Turns `memory = call()` at POSITION into `temporary = call(); memory = temporary`, so that code
   can go between the two. A result of variable size stays as it is. */
void split_call_result(gimple_stmt_iterator *position);

} // namespace g1wb

#endif
