/* SPDX-License-Identifier: MIT */
/* The collector's own threads. They take the cycle's steps and share its pauses, on processors that
   the program leaves idle, and otherwise sleep. Nothing depends on their being there. */
#ifndef G1WB_GC_HELPERS_H
#define G1WB_GC_HELPERS_H

#include "gc/common/state.h"

/* Set by a pause, which has the lock, when it is time to call the next. */
extern INTERNAL atomic_bool is_review_due;
void consider_review(void);

/* Finds out how many processors the process has, and starts helpers if the heap needs them. It
   calls malloc, so it must not have the lock. */
void review_helpers(void);

/* Without the lock, as when the program's last thread ends: they would keep the process alive. */
void dismiss_helpers(void);

/* In the child of a fork. */
void forget_helpers(void);

#endif
