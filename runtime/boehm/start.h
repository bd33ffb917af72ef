/* SPDX-License-Identifier: MIT */
/* How libgc gets into incremental mode with manual dirty bits. */
#ifndef G1WB_BOEHM_START_H
#define G1WB_BOEHM_START_H

#include <stddef.h>

/* Initialises libgc too, if the program has not. */
void g1wb_boehm_start(void);

#pragma GCC visibility push(default)

/* The linker sends the program's GC_INIT here, and so links this only if there is one. */
void __wrap_GC_init(void);

/* The after_range hook. */
void g1wb_boehm_dirty_range(void *begin, size_t size);

#pragma GCC visibility pop

#endif
