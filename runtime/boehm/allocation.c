/* SPDX-License-Identifier: MIT */
/* With manual dirty bits, GC_malloc refills its thread's free list one object at a time, and makes
   each object a granule larger. The global free list has neither cost, and takes the same lock. */
#define GC_THREADS /* or the header takes the two for one */
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <gc/gc_inline.h>

#pragma weak GC_malloc_kind_global /* a libgc without threads has only the other */

static void *allocate(size_t size, int kind) {
  return (GC_malloc_kind_global ? GC_malloc_kind_global : GC_malloc_kind)(size, kind);
}

/* A shared object that was linked with the same flags may leave these to the program. */
#pragma GCC visibility push(default)
void *__wrap_GC_malloc(size_t size);
void *__wrap_GC_malloc_atomic(size_t size);
#pragma GCC visibility pop

void *__wrap_GC_malloc(size_t size) {
  return allocate(size, GC_I_NORMAL);
}

void *__wrap_GC_malloc_atomic(size_t size) {
  return allocate(size, GC_I_PTRFREE);
}
