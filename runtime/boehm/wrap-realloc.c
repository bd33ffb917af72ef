/* SPDX-License-Identifier: MIT */
/* libgc's reallocation copies pointers and dirties nothing, and its result may be
   marked already. */
#include "ranges.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <stdbool.h>
#include <string.h>

void *__real_GC_realloc(void *old, size_t size);
void *__real_GC_debug_realloc(void *old, size_t size, const char *file, int line);
void *__real_GC_debug_realloc_replacement(void *old, size_t size);

/* A shared object that was linked with the same flags may leave these to the program. */
#pragma GCC visibility push(default)
void *__wrap_GC_realloc(void *old, size_t size);
void *__wrap_GC_debug_realloc(void *old, size_t size, const char *file, int line);
void *__wrap_GC_debug_realloc_replacement(void *old, size_t size);
#pragma GCC visibility pop

static void *dirty_if_moved(void *result, const void *old, size_t size) {
  if (old && result && result != old)
    g1wb_boehm_dirty_range(result, size);
  return result;
}

/* libgc leaves an object where it is if it then fills at least half of its room. */
static bool stays_in_place(size_t old_size, size_t size) {
  size_t room = old_size > G1WB_BOEHM_BLOCK / 2
                    ? (old_size + G1WB_BOEHM_BLOCK - 1) & -(size_t)G1WB_BOEHM_BLOCK
                    : old_size;
  return size < room && size >= room / 2;
}

/* Another thread may collect at any moment, so the old object has to live until the new one is
   dirty. GC_realloc would free it sooner. */
void *__wrap_GC_realloc(void *old, size_t size) {
  size_t old_size = 0;
  int kind = old && size ? GC_get_kind_and_size(old, &old_size) : GC_I_PTRFREE;
  if (kind == GC_I_PTRFREE)
    return __real_GC_realloc(old, size);
  if (stays_in_place(old_size, size))
    return dirty_if_moved(__real_GC_realloc(old, size), old, size);

  void *moved = GC_generic_or_special_malloc(size, kind);
  if (!moved)
    return NULL;
  size_t kept = size < old_size ? size : old_size;
  memcpy(moved, old, kept);
  g1wb_boehm_dirty_range(moved, kept);
  GC_free(old);
  return moved;
}

/* Under GC_DEBUG only libgc knows an object's size, so collections wait instead. */
void *__wrap_GC_debug_realloc(void *old, size_t size, const char *file, int line) {
  if (!old)
    return __real_GC_debug_realloc(old, size, file, line);
  GC_disable();
  void *result = dirty_if_moved(__real_GC_debug_realloc(old, size, file, line), old, size);
  GC_enable();
  return result;
}

void *__wrap_GC_debug_realloc_replacement(void *old, size_t size) {
  if (!old)
    return __real_GC_debug_realloc_replacement(old, size);
  GC_disable();
  void *result = dirty_if_moved(__real_GC_debug_realloc_replacement(old, size), old, size);
  GC_enable();
  return result;
}
