/* SPDX-License-Identifier: MIT */
/* The hooks for writes of many words. */
#ifndef G1WB_BOEHM_RANGES_H
#define G1WB_BOEHM_RANGES_H

#include <stddef.h>

/* libgc keeps a dirty bit for each heap block, and its blocks are never smaller than this. */
enum { G1WB_BOEHM_BLOCK = 4096 };

void g1wb_boehm_prepare_moves(void);

/* With the world stopped: scans the bytes that threads are moving. */
void g1wb_boehm_scan_moves(void);

#pragma GCC visibility push(default)

/* While memmove runs, a pointer may pass from bytes that another thread has yet to mark to bytes
   that it has marked. So they are scanned again until g1wb_boehm_dirty_range. */
void g1wb_boehm_begin_move(void *begin, size_t size);

void g1wb_boehm_dirty_range(void *begin, size_t size);

#pragma GCC visibility pop

#endif
