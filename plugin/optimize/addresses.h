/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes an address in SSA form apart, to tell whether two slots are the same, or in the same
   object. */
#ifndef G1WB_OPTIMIZE_ADDRESSES_H
#define G1WB_OPTIMIZE_ADDRESSES_H

#include "base/gcc-api.h"

namespace g1wb {

/* `&n->items[2]` as n and 24. Equal bases are the same tree. */
struct split_address {
  tree base; /* an SSA name, a declaration or a constant */
  HOST_WIDE_INT offset;

  bool operator<(const split_address &other) const {
    return std::tie(base, offset) < std::tie(other.base, other.offset);
  }
};
split_address split(tree address);

/* The pointer or declaration that ADDRESS is derived from by C's pointer arithmetic. */
tree object_of(tree address);

/* Whether slots at these OFFSETS, which advance by STRIDE, leave no gap. In a gap, a range barrier
   would take other data for references. */
bool covers_every_word(const std::set<HOST_WIDE_INT> &offsets, HOST_WIDE_INT stride);

/* The inputs for arch_fresh_address: {n, 8} for `&n->next`, and {p, 0, i, 8} for `&p[i]`. None if
   ADDRESS is no such sum. */
std::vector<tree> addressing_operands(tree address);

} // namespace g1wb

#endif
