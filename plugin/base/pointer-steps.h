/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How a pointer is made from another, in GENERIC and in GIMPLE. Each stage that follows a pointer
   back to its origin takes these steps, and adds only what it wants to learn on the way. */
#ifndef G1WB_BASE_POINTER_STEPS_H
#define G1WB_BASE_POINTER_STEPS_H

#include "base/gcc-api.h"

namespace g1wb {

/* In GENERIC: p for `(T *)p` and for `p + n`, and both for `c ? p : q`. */
std::vector<tree> pointer_sources(tree pointer);

/* In GENERIC: p for `(void *)(T *)p`. It stops at a cast from an integer. */
tree strip_casts(tree pointer);

/* In GENERIC: whether POINTER is a G1WB_UNCHECKED(...), or is made from one. */
bool is_based_on_unchecked(tree pointer);

/* In GIMPLE: p if STEP is `q = p`, `q = (T *)p` or `q = p + n`, and `&x` if it is `q = &x`. Null
   for any other statement, and for none. */
tree pointer_source(const gimple *step);

/* `*p` for `p->items[2].key`. */
tree whole_of(tree lvalue);

/* Where an lvalue lies in whole_of(lvalue). With `items[i]` it may be anywhere in the array. */
struct byte_range {
  HOST_WIDE_INT begin, size; /* the size is -1 if there is no bound */
  bool is_exact;
};
byte_range place_in_whole(tree lvalue);

} // namespace g1wb

#endif
