/* SPDX-License-Identifier: MIT */
/* Whether a pause's survivors stay young. Those that are only in flight, such as a request's, then
   die young too, where they would have cost a part of a marking. But those that live on are traced
   again and again. All stay or none, so that no old object comes to refer to a young one unseen. */
#ifndef G1WB_GC_AGING_H
#define G1WB_GC_AGING_H

#include "young.h"

/* After a pause that has made all old, without asking the next. */
void reset_aging(void);

bool should_keep_young(void);

/* After each young collection, for which ALLOCATED bytes had been taken. */
void judge_survivors(struct young_outcome outcome, size_t allocated);

#endif
