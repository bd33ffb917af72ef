/* SPDX-License-Identifier: MIT */
/* G1WB_GC_VERIFY: finds what a collection has overlooked, and says where the program caused it. */
#ifndef G1WB_GC_VERIFIER_H
#define G1WB_GC_VERIFIER_H

#include "gc/common/state.h"

/* With a new heap. ENOMEM, or 0. */
int start_verifying(void);

/* The world is stopped. Each aborts at a bad header or slot. */
void verify_before_pause(void);
void verify_after_pause(void);

#endif
