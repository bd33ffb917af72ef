/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The second step of the escape warnings: follows addresses through the unit's variables and into
   its functions, to all that may be done through them.

     static void put(void *p, long n) { *(long *)p = n; }
     put(slots, 1);    the argument's uses include the store in `put`

   It takes no account of the order of statements, and loses a pointer that is stored in memory. */
#ifndef G1WB_ESCAPES_POINTER_USES_H
#define G1WB_ESCAPES_POINTER_USES_H

#include "escapes/sinks.h"

namespace g1wb {

class use_finder {
public:
  /* SINKS are those of the whole unit. */
  explicit use_finder(const std::vector<sink> &sinks);

  /* What may be done through an address once it is at PLACE. */
  std::vector<use> uses_at(const sink &place) const;

private:
  bool add(tree variable, use found);

  std::map<tree, std::vector<use>> m_uses;
  std::set<tree> m_header_pointers;
};

/* What the address at PLACE points to, or to an array of; void if the address is an integer. */
tree view_at(const sink &place);

} // namespace g1wb

#endif
