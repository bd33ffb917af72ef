/* SPDX-License-Identifier: MIT */
/* Memory that the program frees may have been a coroutine's stack, or be an object by mistake. */
#include "gc/inspect/stores.h"
#include "gc/roots/coroutines.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

static void check_is_no_object(const void *memory, const char *function, const char *advice) {
  if (has_started && (uintptr_t)memory - (uintptr_t)heap.begin < heap.size)
    die("%s was given %p, which is a collected object; %s", function, memory, advice);
}

static void forget_stacks_in(void *begin, size_t size) {
  if (self.is_busy) /* the collector's own call, or one from `trace` */
    return;
  lock_heap();
  remove_stacks(begin, size);
  unlock_heap();
}

EXPORTED void g1wb_gc_free_(void *memory) {
  enum { SMALLEST_STACK = 2048 };
  check_is_no_object(memory, "free", "drop that call");
  if (has_coroutines && memory && malloc_usable_size(memory) >= SMALLEST_STACK)
    forget_stacks_in(memory, malloc_usable_size(memory));
  free(memory);
}

EXPORTED void *g1wb_gc_realloc_(void *memory, size_t size) {
  check_is_no_object(memory, "realloc", "call g1wb_gc_realloc");
  if (!g1wb_gc_is_verifying_ || !memory || self.is_busy)
    return realloc(memory, size);
  size_t copied = MIN(malloc_usable_size(memory), size);
  volatile uintptr_t from = (uintptr_t)memory;
  char *to = realloc(memory, size);
  if (to && (uintptr_t)to != from)
    note_moved_memory(from, to, copied);
  return to;
}

EXPORTED void *g1wb_gc_reallocarray_(void *memory, size_t count, size_t size) {
  size_t total;
  return __builtin_mul_overflow(count, size, &total) ? reallocarray(memory, count, size)
                                                     : g1wb_gc_realloc_(memory, total);
}

EXPORTED int g1wb_gc_munmap_(void *begin, size_t size) {
  if (has_coroutines)
    forget_stacks_in(begin, size);
  return munmap(begin, size);
}
