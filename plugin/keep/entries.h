/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Foreign code may call a function on a thread that libg1wb-gc does not know, or inside
   g1wb_gc_blocking. So each that it could call begins as follows; only one that uses slots or
   results looks at the ticket. One with `...` keeps it until it returns.

     if (!g1wb_gc_is_inside_)
       if ((ticket = g1wb_gc_enter_(uses, function))) {
         result = function(arguments);
         g1wb_gc_leave_(ticket);
         return result;
       }  */
#ifndef G1WB_KEEP_ENTRIES_H
#define G1WB_KEEP_ENTRIES_H

#include "base/gcc-api.h"

namespace g1wb {

unsigned guard_entry(function *fun);

} // namespace g1wb

#endif
