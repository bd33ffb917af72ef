/* SPDX-License-Identifier: GPL-3.0-or-later */
/* In `p = (T *)~hidden; work(); use(p);` GCC may decode the word only after the call, and then none
   has pointed to the object. This fixes such a pointer where the source makes it, before any
   optimiser has run. */
#ifndef G1WB_KEEP_DECODED_H
#define G1WB_KEEP_DECODED_H

#include "base/gcc-api.h"

namespace g1wb {

unsigned fix_decoded_pointers(function *fun);

} // namespace g1wb

#endif
