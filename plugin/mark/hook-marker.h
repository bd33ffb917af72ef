/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A hook marker stands for the call of a hook, from mark/ until GCC's early optimisations are over.
   By then owners/ has found its owner and state, and small helpers have been inlined, so optimize/
   can remove or merge it. lower/ makes the call, early enough for GCC to inline the hook.

   A marker begins as a call, which OpenMP and exception handling know how to treat. While GCC
   optimises it is an asm that clobbers memory. That may do all that a hook can, and yet it ends no
   block in a function with setjmp. No hook marker gets into the bytecode for LTO. */
#ifndef G1WB_MARK_HOOK_MARKER_H
#define G1WB_MARK_HOOK_MARKER_H

#include "mark/marker.h"
#include "types/hook-choice.h"

namespace g1wb {

/* The home of a pointer is the memory that it leads into. A set of these bits says which homes are
   possible at one place in the program. */
enum home_bits : unsigned {
  IN_OBJECT = 1, /* or in a buffer that the object owns */
  IN_UNKNOWN = 2,
  IN_AUTOMATIC = 4,
  IN_ROOTS = 8,
  IN_NEW_BUFFER = 16, /* that no object has been given yet */
  IN_NOTHING = 32     /* the pointer is null */
};

/* Where several are possible, a word says at run time which it is. Any other value than these is
   the address of the object. */
enum home_word { HOME_UNKNOWN, HOME_SCANNED /* automatic, or roots */, HOME_NEW_BUFFER };

/* What is the same for all copies of a marker. */
struct hook_plan {
  std::string set;
  hook_role role;
  hook_choice slots;      /* the functions to call for `role` */
  hook_choice loop_range; /* those for a whole loop; no hook if markers may not be merged */
  bool may_be_overwritten;
  bool is_certain; /* the destination's type has slots of the set, so a missing hook is an error */
  bool untyped;
  bool merged; /* made from the markers of a loop, which were reported then */
};

struct hook_marker {
  gimple *statement;
  tree address;
  tree operand; /* the value of a slot, or the size of a range */
  tree home;    /* a home_word */
  tree state;   /* the int 0 if the hooks take none, or look it up */
  unsigned homes;
  unsigned plan_number;
  tree site; /* from open_site */

  const hook_plan &plan() const;
  bool has_state() const {
    return POINTER_TYPE_P(TREE_TYPE(state));
  }
};

unsigned add_hook_plan(const hook_plan &plan);

/* The marker as a call, in GENERIC. */
tree build_hook_marker(const hook_marker &operands);

/* The marker as an asm. The operands must be GIMPLE values. */
gasm *build_hook_marker_asm(const hook_marker &operands);

/* Whether STATEMENT is a marker of either form; if so, *FOUND describes it. */
bool read_hook_marker(gimple *statement, hook_marker *found);
bool is_hook_marker(const gimple *statement);
bool is_hook_marker_function(tree function);

std::vector<hook_marker> hook_markers_in(function *fun);

/* Writes the home, the homes and the state back into a marker that is still a call. */
void update_hook_marker(const hook_marker &changed);

inline void retire_marker(const hook_marker &done, reason why) {
  retire_marker(done.statement, done.plan().merged ? NULL_TREE : done.site, why);
}

} // namespace g1wb

#endif
