/* SPDX-License-Identifier: MIT */
/* What the workloads use of <g1wb/gc.h>, on libgc, so that one source runs on both collectors. */
#ifndef G1WB_GC_H
#define G1WB_GC_H

#include <gc/gc.h>
#include <stdint.h>
#include <time.h>

#define G1WB_REF
#define G1WB_ROOTS
#define G1WB_VISIT_SLOTS(pointer, visit, data) ((void)(pointer), (void)(visit), (void)(data))

typedef void g1wb_gc_visitor(void **slot, void *data);
struct g1wb_gc_config {
  size_t heap_size, nursery_size;
  void (*trace)(void *object, g1wb_gc_visitor *visit, void *data);
  void (*roots)(g1wb_gc_visitor *visit, void *data);
  void (*trace_part)(void *object, void *begin, void *end, g1wb_gc_visitor *visit, void *data);
};

#define g1wb_gc_alloc GC_MALLOC
#define g1wb_gc_alloc_slots(count) GC_MALLOC((count) * sizeof(void *))
#define g1wb_gc_alloc_bytes GC_MALLOC_ATOMIC
#define g1wb_gc_collect GC_gcollect

/* libgc moves nothing, and the workloads keep a reference to what they pin. */
#define g1wb_gc_pin(object) ((void)(object))
#define g1wb_gc_unpin(object) ((void)(object))

static uint64_t longest_pause;

static inline void time_pause(GC_EventType event) {
  static uint64_t began;
  if (event != GC_EVENT_START && event != GC_EVENT_END)
    return;
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  uint64_t now = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
  if (event == GC_EVENT_START)
    began = now;
  else if (now - began > longest_pause)
    longest_pause = now - began;
}

/* Given a heap_size, it takes all of that at once, and so collects as seldom as it can. */
static inline int g1wb_gc_init(const struct g1wb_gc_config *config) {
  GC_INIT();
  GC_set_on_collection_event(time_pause);
  return config->heap_size && !GC_expand_hp(config->heap_size - GC_get_heap_size());
}

static inline void call_finalizer(void *object, void *finalizer) {
  ((void (*)(void *))finalizer)(object);
}

static inline int g1wb_gc_finalize(void *object, void (*finalizer)(void *object)) {
  GC_REGISTER_FINALIZER_NO_ORDER(object, call_finalizer, (void *)finalizer, NULL, NULL);
  return 0;
}

enum g1wb_gc_counter {
  G1WB_GC_YOUNG_COLLECTIONS,
  G1WB_GC_MIXED_COLLECTIONS,
  G1WB_GC_FULL_COLLECTIONS,
  G1WB_GC_LONGEST_PAUSE_NANOSECONDS
};

static inline uint64_t g1wb_gc_read_counter(enum g1wb_gc_counter counter) {
  return counter == G1WB_GC_FULL_COLLECTIONS            ? GC_get_gc_no()
         : counter == G1WB_GC_LONGEST_PAUSE_NANOSECONDS ? longest_pause
                                                        : 0;
}

#endif
