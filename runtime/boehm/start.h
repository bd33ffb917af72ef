/* SPDX-License-Identifier: MIT */
/* How libgc gets into incremental mode with manual dirty bits. */
#ifndef G1WB_BOEHM_START_H
#define G1WB_BOEHM_START_H

#include <stddef.h>

/* libgc keeps a dirty bit for each heap block, and its blocks are never smaller than this. */
enum { G1WB_BOEHM_BLOCK = 4096 };

/* Initialises libgc too, if the program has not. */
void g1wb_boehm_start(void);

/* Before `main`, so that whatever the program sets comes later. */
void g1wb_boehm_shorten_pauses(void);

#pragma GCC visibility push(default)

/* A GC_INIT comes to the first if its unit has our header, and else the linker sends it to the
   second. Each is in a file of its own, so that its presence tells of such a call. */
void g1wb_boehm_init(void);
void __wrap_GC_init(void);
void __wrap_GC_change_stubborn(const void *object);

/* The after_range hook. */
void g1wb_boehm_dirty_range(void *begin, size_t size);

#pragma GCC visibility pop

#endif
