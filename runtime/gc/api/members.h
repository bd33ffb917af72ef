/* SPDX-License-Identifier: MIT */
/* How a thread comes to take part, and how it leaves. None of this may have the lock. */
#ifndef G1WB_GC_MEMBERS_H
#define G1WB_GC_MEMBERS_H

#include "gc/threads/stopping.h"

/* Makes this thread LISTED, if it is unknown. Gives 0 or an errno value. */
int list_thread(void);

/* Attaches this thread, and says whether it may call FUNCTION now. If not, the first says why, and
   the second aborts. */
bool may_call(const char *function);
void check_may_call(const char *function);

static inline bool is_ready(void) {
  return self.membership == ATTACHED && !self.is_blocking && !self.is_collecting &&
         !self.may_park_in_waits;
}

#endif
