/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which of the program's functions serve one role of one set, and what each of them takes. */
#ifndef G1WB_TYPES_HOOK_CHOICE_H
#define G1WB_TYPES_HOOK_CHOICE_H

#include "types/hook-table.h"

namespace g1wb {

struct hook_function {
  tree decl; /* null if there is none */
  hook_role role;
  bool takes_state, takes_owner;
  const char *wrong_signature; /* what it should be, or null if it is right */
};

struct hook_choice {
  /* Their `role` is a range role if a range hook stands in for a missing slot or buffer hook. */
  hook_function hook, fallback;
  hook_function owner_lookup, state_lookup;
};

hook_choice choose_hooks(const std::string &set, hook_role role);

inline bool is_range_role(hook_role role) {
  return role == ROLE_BEFORE_RANGE || role == ROLE_AFTER_RANGE;
}

inline bool is_before_role(hook_role role) {
  return role == ROLE_BEFORE || role == ROLE_BEFORE_RANGE;
}

/* The role on the same side that takes a range. */
inline hook_role range_role(hook_role role) {
  return is_before_role(role) ? ROLE_BEFORE_RANGE : ROLE_AFTER_RANGE;
}

/* Where the set has a fallback for ranges, it takes the place of CHOICE's for this ROLE of a slot.
 */
void prefer_range_fallback(const std::string &set, hook_role role, hook_choice *choice);

} // namespace g1wb

#endif
