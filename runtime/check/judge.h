/* SPDX-License-Identifier: MIT */
/* The end of an epoch: decides which of the open obligations are findings. */
#ifndef G1WB_CHECK_JUDGE_H
#define G1WB_CHECK_JUDGE_H

#include "epoch.h"

/* Reports this thread's, and closes all. It takes the lock by itself, if there are any. */
void end_epoch(void);

/* What the runtime keeps alive by other means, besides the objects that are `is_immortal`. These
   need the lock. */
void add_immortal_value(uintptr_t value);
void set_root_variable(const word *variable, bool is_root);

#endif
