/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps forced returns out of the functions that a hook calls. One that returned early would leave
   a store without the bookkeeping that must follow it. So each call in a hook becomes

     held = g1wb_earlyret_hold();  remember(owner);  g1wb_earlyret_restore(held);  */
#ifndef G1WB_EARLYRET_HOLDS_H
#define G1WB_EARLYRET_HOLDS_H

#include "base/gcc-api.h"

namespace g1wb {

/* In the front end: notes whether FUNCTION is a hook that can reach a check. */
void note_hook_with_checks(tree function);

/* In high GIMPLE, after any checks have been inserted. */
void insert_holds(function *fun);

} // namespace g1wb

#endif
