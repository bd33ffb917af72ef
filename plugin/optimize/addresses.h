/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes addresses apart, in SSA form. */
#ifndef G1WB_OPTIMIZE_ADDRESSES_H
#define G1WB_OPTIMIZE_ADDRESSES_H

#include "base/gcc-api.h"

namespace g1wb {

/* An address as a base and a constant. Equal bases are the same tree. */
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

/* The inputs for arch_fresh_address, or none if ADDRESS is no such sum. */
std::vector<tree> addressing_operands(tree address);

} // namespace g1wb

#endif
