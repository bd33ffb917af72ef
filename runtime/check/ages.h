/* SPDX-License-Identifier: MIT */
/* When each value was made, for a host whose collector ages all survivors together. There a value
   that is older than its owner needs no barrier. Only what was made during the host's present call
   is known, and all else is older than that. All of this needs the lock. */
#ifndef G1WB_CHECK_AGES_H
#define G1WB_CHECK_AGES_H

#include "common.h"

/* The host calls checked code, or that returns. FRAME is the called function's. */
void begin_call(const void *frame);
void end_call(const void *frame);

/* Of the innermost one. It is far below every birth_stamp of an epoch. */
uint64_t start_of_call(void);

/* See the calls of <g1wb/check.h> that have these names. STAMP is the epoch's birth_stamp. */
void note_made(uintptr_t value, uint64_t stamp);
void note_allocated(uintptr_t object, uintptr_t contents, uint64_t stamp);
void note_attached(uintptr_t value, uintptr_t owner, uint64_t stamp);
void note_taken(uintptr_t value, uintptr_t from);

/* The program is about to read OBJECT's slots by itself. */
void note_all_taken(uintptr_t object, const word *slots, size_t count);

extern INTERNAL bool has_ages;
bool is_no_younger(uintptr_t value, uintptr_t owner, uint64_t stamp);

#endif
