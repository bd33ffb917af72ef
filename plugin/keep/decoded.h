/* SPDX-License-Identifier: GPL-3.0-or-later */
/* In `p = (T *)~hidden; work(); use(p);` GCC may decode the word only after the call, so nothing
   points to the object during it. This pins the decoding to where the source has it, before any
   optimiser has run. */
#ifndef G1WB_KEEP_DECODED_H
#define G1WB_KEEP_DECODED_H

#include "base/gcc-api.h"

namespace g1wb {

unsigned fix_decoded_pointers(function *fun);

} // namespace g1wb

#endif
