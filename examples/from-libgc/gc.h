/* SPDX-License-Identifier: MIT */
/* Put this folder first on the include path, and a program for libgc, such as w3m or libhomfly,
   builds unedited with `g1wb-gcc --gc`. It has only the names that those two use. */
#pragma once
#include <g1wb/gc.h>

#define GC_MALLOC g1wb_gc_malloc
#define GC_malloc g1wb_gc_malloc
#define GC_MALLOC_ATOMIC g1wb_gc_alloc_bytes
#define GC_REALLOC g1wb_gc_realloc
#define GC_free(object) ((void)(object))
#define GC_FREE GC_free
#define GC_INIT() ((void)0)

/* Nothing warns, and a full heap gives NULL. */
#define GC_set_warn_proc(function) NULL
typedef void *GC_word, (*GC_warn_proc)(char *, void *);
__attribute__((unused)) static void *(*GC_oom_fn)(size_t);
