/* SPDX-License-Identifier: MIT */
/* Stands in for libgc's header: memory comes from a registered heap, and is never freed. */
#ifndef GC_H
#define GC_H

#include <stddef.h>

void *heap_allocate(size_t size);
void *heap_reallocate(void *old, size_t size);

#define GC_INIT() (void)0
#define GC_MALLOC heap_allocate
#define GC_REALLOC heap_reallocate

#endif
