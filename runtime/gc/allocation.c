/* SPDX-License-Identifier: MIT */
/* The allocator's slow path: finds room, and collects if it must. */
#include "cycle.h"
#include "mutators.h"
#include "nursery.h"
#include "pause.h"
#include "promotion.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

/* A thread's buffer is cleared just before it is filled, so it should fit in the first cache. An
   object of more than a quarter of that gets a span of its own, and the buffer stays. */
enum { BUFFER_SIZE = 16 << 10, LEAST_BUFFER_SIZE = 256 };

/* Finalizers free memory only for the collection after them, and may make more of their kind. */
enum { MOST_FULL_COLLECTIONS = 3 };

/* A pause scans all of a young object that survives, but only the dirty cards of an old one. */
enum { LARGEST_YOUNG_WITH_SLOTS = 1 << 20 };
_Static_assert(LARGEST_YOUNG_WITH_SLOTS >= G1WB_GC_YOUNG_SIZE_ + ALIGNMENT, "gc.h promises it");

struct request {
  size_t size; /* with the header */
  unsigned kind;
  struct span span;
  bool is_buffer;
};

/* Regions that have never been used, or were given back, are zero already and stay untouched. */
static char *end_of_dirt(const struct region *first, char *end) {
  const struct region *last = region_at(end - 1);
  while (last > first && last->top == begin_of(last))
    last--;
  return MIN(last->top, end);
}

static bool take_own_regions(struct request *request) {
  bool starts_old = request->kind != BYTES && request->size > LARGEST_YOUNG_WITH_SLOTS;
  struct region *region =
      take_regions(regions_for_object(request->size), starts_old ? OLD : YOUNG, RESERVE_REGIONS);
  if (!region)
    return false;
  char *begin = first_header_of(region);
  request->span =
      (struct span){begin, begin + request->size, end_of_dirt(region, begin + request->size)};
  region->top = begin + request->size;
  region->live_bytes = request->size;
  note_start(begin);
  if (starts_old)
    uncopied_old_bytes += request->size;
  else
    add_to_nursery(region);
  return true;
}

static bool take_room(struct request *request) {
  if (request->size > heap.region_size / 2)
    return take_own_regions(request);
  request->is_buffer = request->size <= BUFFER_SIZE / 4 && !(config.debug & G1WB_GC_STRESS);
  /* Many threads must not use up the nursery with buffers that they hardly fill. */
  size_t share = MAX(nursery_budget() / mutator_count, LEAST_BUFFER_SIZE);
  share += -share % ALIGNMENT;
  return take_span(request->size, request->is_buffer ? MIN(share, BUFFER_SIZE) : 0, &request->span);
}

/* One step; or for a big object about as much as its size, which is in proportion to filling it.
   Other threads get the lock between steps. */
static void work_for_the_cycle(size_t size) {
  for (size_t done = 0, step; (step = work_off_debt()) && (done += step) < size;) {
    unlock_heap();
    sched_yield();
    lock_heap();
    sit_out_pause();
  }
}

/* Finalizers run before the room is taken, since the object must still be young when it is
   returned. */
static bool collect_and_take_room(struct request *request) {
  bool has_collected = sit_out_pause();
  if (!has_collected && may_end_marking())
    run_pause(MARKING_PAUSE, 0);
  if (!has_collected && (!nursery_budget() || config.debug & G1WB_GC_STRESS))
    run_pause(YOUNG_PAUSE, 0);
  run_finalizers();
  if (take_room(request))
    return true;
  run_pause(YOUNG_PAUSE, 0);
  run_finalizers();
  for (int count = 0; count < MOST_FULL_COLLECTIONS; count++) {
    if (take_room(request))
      return true;
    run_pause(FULL_PAUSE, request->size);
    if (!run_finalizers())
      break;
  }
  return take_room(request);
}

static void *allocate(void *data) {
  struct request *request = data;
  lock_heap();
  work_for_the_cycle(request->size);
  bool has_room = collect_and_take_room(request);
  struct span span = request->span;
  size_t dirt_size = 0;
  if (has_room) {
    *(word *)span.begin = request->size + request->kind;
    self.dirt = span.begin + sizeof(word);
    dirt_size = (size_t)(MAX(span.dirty_end, self.dirt) - self.dirt);
    atomic_store_explicit(&self.dirt_size, dirt_size, memory_order_relaxed);
    count_allocation((size_t)(span.end - span.begin));
    if (request->is_buffer)
      g1wb_gc_buffer_ = (struct g1wb_gc_buffer_){(uintptr_t)span.begin + request->size,
                                                 is_stop_requested() ? 0 : (uintptr_t)span.end};
  }
  unlock_heap();
  if (!has_room)
    return NULL;
  memset(self.dirt, 0, dirt_size);
  atomic_store_explicit(&self.dirt_size, 0, memory_order_release);
  self.dirt = NULL; /* thread-local variables may lie on the stack, where it would pin the object */
  return span.begin + HEADER_SIZE;
}

void *g1wb_gc_alloc_slowly_(size_t size, unsigned kind) {
  check_may_call(kind == TRACED  ? "g1wb_gc_alloc"
                 : kind == SLOTS ? "g1wb_gc_alloc_slots"
                                 : "g1wb_gc_alloc_bytes");
  int saved_errno = errno;
  void *object = NULL;
  size_t room = heap.size - (UNUSED_REGIONS + RESERVE_REGIONS) * heap.region_size - LEADING_GAP;
  if (size < room && G1WB_GC_TOTAL_SIZE_(size) <= room) {
    struct request request = {.size = G1WB_GC_TOTAL_SIZE_(size), .kind = kind};
    object = with_registers_saved(allocate, &request);
  }
  errno = object ? saved_errno : ENOMEM;
  return object;
}
