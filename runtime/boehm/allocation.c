/* SPDX-License-Identifier: MIT */
/* With manual dirty bits, GC_malloc refills its thread's free list one object at a time, and makes
   each object a granule larger. The global free list has neither cost, and takes the same lock. */
#define GC_THREADS /* or libgc's header makes GC_malloc_kind_global an alias */
#define GC_NO_THREAD_REDIRECTS
#include "census.h"
#include "exposed.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>

#pragma weak GC_malloc_kind_global /* a libgc without threads has only GC_malloc_kind */

/* The link asks for this name, so that it takes this file even if libgc came earlier. */
void *g1wb_boehm_allocate(size_t size, int kind);

void *g1wb_boehm_allocate(size_t size, int kind) {
  return (GC_malloc_kind_global ? GC_malloc_kind_global : GC_malloc_kind)(size, kind);
}

/* These take the place of a shared libgc's, and give way to the program's own. */
__attribute__((weak, visibility("default"))) void *GC_malloc(size_t size) {
  g1wb_boehm_check_caller(__builtin_return_address(0));
  if (!atomic_load_explicit(&g1wb_boehm_has_exposed, memory_order_relaxed))
    return g1wb_boehm_allocate(size, GC_I_NORMAL);
  void *object = g1wb_boehm_allocate(size, GC_I_NORMAL);
  g1wb_boehm_forget_exposure(object);
  return object;
}

__attribute__((weak, visibility("default"))) void *GC_malloc_atomic(size_t size) {
  return g1wb_boehm_allocate(size, GC_I_PTRFREE);
}
