/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pass that inserts the checks of forced early return, after calls and on backward jumps:

     if (g1wb_return_requests && thread->return_pending && (ticket = g1wb_earlyret_claim(kinds)))
       goto exit;
     ...
   exit:
     return g1wb_earlyret_redeem(ticket);

   The exit is outside all of the function's scopes. So GCC itself runs the cleanup handlers and
   pops the variable-length arrays on the way, and the value is loaded only after them. */
#ifndef G1WB_EARLYRET_CHECKS_H
#define G1WB_EARLYRET_CHECKS_H

#include "base/gcc-api.h"

namespace g1wb {

unsigned insert_return_checks(function *fun);

} // namespace g1wb

#endif
