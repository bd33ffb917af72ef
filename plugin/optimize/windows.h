/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Bounds the addresses that a loop computes. In `for (...) run[i & 15] = v;` the slot lies 0 to 120
   bytes beyond `run`, however often the loop goes round. */
#ifndef G1WB_OPTIMIZE_WINDOWS_H
#define G1WB_OPTIMIZE_WINDOWS_H

#include "base/gcc-api.h"

namespace g1wb {

struct window {
  tree base; /* a pointer that the loop does not change; null if nothing is known */
  HOST_WIDE_INT lowest, highest;

  /* Widens this to hold OTHER too, and says whether that has the same base. */
  bool add(const window &other);
};

window window_of(tree address, class loop *loop);

} // namespace g1wb

#endif
