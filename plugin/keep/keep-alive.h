/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps an object visible to a conservative collector while the function uses an address in it, or
   a value from it. It runs after GCC's last optimiser of GIMPLE. */
#ifndef G1WB_KEEP_KEEP_ALIVE_H
#define G1WB_KEEP_KEEP_ALIVE_H

#include "base/gcc-api.h"

namespace g1wb {

unsigned keep_objects_alive(function *fun);

} // namespace g1wb

#endif
