/* SPDX-License-Identifier: MIT */
/* How libgc gets into incremental mode with manual dirty bits. */
#ifndef G1WB_BOEHM_START_H
#define G1WB_BOEHM_START_H

/* Sets libgc's limits on pauses. It runs before `main`, so the program's own settings win. */
void g1wb_boehm_shorten_pauses(void);

/* Each shared object has a copy of this library. The names that are exported, here and in the other
   headers, all lead to one copy. */
#pragma GCC visibility push(default)

/* Once for each object that is loaded. It chooses the mode. */
void g1wb_boehm_review(void);

/* Initialises libgc too, if the program has not. */
void g1wb_boehm_start(void);

/* <g1wb-boehm.h> sends GC_INIT here. It is in a file of its own, so that its presence tells of such
   a call. */
void g1wb_boehm_init(void);

#pragma GCC visibility pop

#endif
