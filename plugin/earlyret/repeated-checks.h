/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Inlining puts a callee's last check right before its caller's. The second could only take a
   request that another thread made in between, and the next check takes that as well. */
#ifndef G1WB_EARLYRET_REPEATED_CHECKS_H
#define G1WB_EARLYRET_REPEATED_CHECKS_H

#include "base/gcc-api.h"

namespace g1wb {

unsigned remove_repeated_checks(function *fun);

} // namespace g1wb

#endif
