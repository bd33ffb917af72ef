/* SPDX-License-Identifier: MIT */
/* What plain TinyScheme uses of <g1wb/gc.h>, on libgc. */
#ifndef G1WB_GC_H
#define G1WB_GC_H

#include <gc/gc.h>

#define g1wb_gc_malloc GC_MALLOC
#define g1wb_gc_alloc_bytes GC_MALLOC_ATOMIC
#define g1wb_gc_collect GC_gcollect

static inline void call_finalizer(void *object, void *finalizer) {
  ((void (*)(void *))finalizer)(object);
}

static inline int g1wb_gc_finalize(void *object, void (*finalizer)(void *object)) {
  GC_REGISTER_FINALIZER_NO_ORDER(object, call_finalizer, (void *)finalizer, NULL, NULL);
  return 0;
}

#endif
