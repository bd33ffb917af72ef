/* SPDX-License-Identifier: MIT */
/* The allocator's slow path: finds room, and collects if it must. */
#include "gc/collect/cycle.h"
#include "gc/collect/pause.h"
#include "gc/heap/cards.h"
#include "gc/heap/sweeping.h"
#include "gc/inspect/stores.h"
#include "gc/roots/coroutines.h"
#include "gc/roots/stacks.h"
#include "members.h"
#include "startup.h"

#include <errno.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

/* For an object up to the first size, a thread goes on to its next hole. A bigger one gets room of
   its own, and the buffer stays; but only so many times, if the object is below the second size. */
enum { LARGEST_SMALL = 256, LARGEST_IN_BUFFER = TRACT_SIZE / 4, MOST_MISSES = 4 };

/* Finalizers free memory only for the collection after them, and may make more of their kind. */
enum { MOST_FULL_COLLECTIONS = 3 };

/* A pause scans all of a young object that survives, but only the dirty cards of an old one. */
enum { LARGEST_YOUNG_WITH_SLOTS = 1 << 20 };
_Static_assert(LARGEST_YOUNG_WITH_SLOTS >= G1WB_GC_YOUNG_SIZE_ + GRANULE, "gc.h promises it");

/* No pause can begin while an object is cleared, so the kernel takes back more than this. */
enum { MOST_CLEARED_BYTES = 8 << 20 };

/* For each so many bytes of a big object, its thread takes one more of the cycle's steps. */
enum { BYTES_PER_STEP = 256 << 10 };

struct request {
  size_t size; /* with the header */
  unsigned layout;
  struct span span;
  bool is_buffer, is_tract;
  bool needs_span;      /* a tract had no hole for it */
  size_t dirty_regions; /* of a large object's; those beyond are zero already */
};

static header header_for(const struct request *request) {
  return (header)request->layout << LAYOUT_SHIFT |
         (request->size > heap.region_size / 2 ? LARGE : request->size);
}

/* A pause that is asked for meanwhile sets `limit` to 0, before or after this does. */
ALWAYS_INLINE void open_buffer(void) {
  if (heap.sites) /* each allocation is to be noted */
    return;
  uintptr_t limit = (uintptr_t)header_of(address_of(self.buffer_end));
  if (stops_by_signal)
    __atomic_store_n(&g1wb_gc_buffer_.limit, limit, __ATOMIC_RELAXED);
  else
    __atomic_store_n(&g1wb_gc_buffer_.limit, limit, __ATOMIC_SEQ_CST);
  if (is_asked_to_stop())
    __atomic_store_n(&g1wb_gc_buffer_.limit, 0, __ATOMIC_RELAXED);
}

/* The thread is busy. SPAN is zeroed, and its first object is taken. */
ALWAYS_INLINE char *begin_buffer(struct span span, size_t size, unsigned layout) {
  char *object = address_of(span.first);
  *header_of(object) = (header)layout << LAYOUT_SHIFT | size;
  g1wb_gc_buffer_.top = (uintptr_t)header_of(object) + size;
  self.buffer_end = span.end;
  open_buffer();
  return object;
}

/* Null if a tract has no hole that is big enough. */
static char *fill(const struct request *request) {
  struct span span = request->span;
  if (request->is_tract) {
    clear_tract(&self.tract);
    if (!next_hole_of(&self.tract, request->size / GRANULE, &span))
      return NULL;
  } else { /* the start bit comes last, since it lets other threads read the row's headers */
    memset(header_of(address_of(span.first)), 0, (span.end - span.first) * GRANULE);
    *header_of(address_of(span.first)) = header_for(request);
    __atomic_fetch_or(&block_of(span.first)->starts, bit_of(span.first), __ATOMIC_RELEASE);
  }
  if (!request->is_buffer)
    return address_of(span.first);
  self.misses = 0;
  return begin_buffer(span, request->size, request->layout);
}

ALWAYS_INLINE size_t left_in_buffer(void) {
  uintptr_t top = g1wb_gc_buffer_.top;
  return top ? (uintptr_t)header_of(address_of(self.buffer_end)) - top : 0;
}

ALWAYS_INLINE char *allocate_without_lock(size_t size, unsigned layout) {
  char *object = NULL;
  struct span span;
  set_busy(true);
  if (size <= left_in_buffer() && size <= heap.region_size / 2)
    object = begin_buffer(
        (struct span){granule_at((char *)g1wb_gc_buffer_.top + HEADER_SIZE), self.buffer_end}, size,
        layout);
  else if (size <= LARGEST_SMALL && next_hole_of(&self.tract, size / GRANULE, &span))
    object = begin_buffer(span, size, layout);
  set_busy(false);
  return object;
}

static bool take_own_regions(struct request *request) {
  size_t count = regions_for(GRANULE + request->size);
  struct region *region = find_free_regions(count);
  if (!region) {
    continue_sweeping(SIZE_MAX);
    if (!(region = find_free_regions(count)))
      return false;
  }
  for (request->dirty_regions = count;
       request->dirty_regions && !region[request->dirty_regions - 1].is_resident;)
    request->dirty_regions--;
  open_large_regions(region, request->size);
  size_t start = request->span.first = first_granule_of(region);
  *header_of(address_of(start)) = header_for(request);
  block_of(start)->starts = bit_of(start);
  if (layout_numbered(request->layout)->only != DATA && request->size > LARGEST_YOUNG_WITH_SLOTS) {
    set_old_bytes(region, request->size);
    set_cards(region, CLEAN);
    note_born_old(address_of(start));
    __atomic_store_n(&block_of(start)->old, bit_of(start), __ATOMIC_RELEASE);
  } else {
    block_of(start)->young = bit_of(start);
    note_young(region);
  }
  count_allocation(request->size);
  return true;
}

static char *clear_large(const struct request *request) {
  char *object = address_of(request->span.first), *begin = object - GRANULE;
  size_t dirt = request->dirty_regions << heap.region_shift;
  if (dirt > MOST_CLEARED_BYTES && heap.region_size % (size_t)getpagesize() == 0 &&
      madvise(begin + MOST_CLEARED_BYTES, dirt - MOST_CLEARED_BYTES, MADV_DONTNEED) == 0)
    dirt = MOST_CLEARED_BYTES;
  if (dirt)
    memset(object, 0, MIN(dirt - GRANULE, request->size - HEADER_SIZE));
  return object;
}

/* Many threads must not use up the nursery with buffers that they hardly fill. */
static size_t share_of_nursery(void) {
  return MIN(MAX(nursery_budget() / mutator_count, LARGEST_SMALL), TRACT_SIZE);
}

static bool take_room(struct request *request) {
  if (request->size > heap.region_size / 2)
    return take_own_regions(request);
  request->is_buffer = request->size <= LARGEST_IN_BUFFER && !(config.debug & G1WB_GC_STRESS) &&
                       (left_in_buffer() < LARGEST_SMALL || ++self.misses >= MOST_MISSES);
  size_t bytes = request->is_buffer && request->size <= LARGEST_SMALL && !request->needs_span
                     ? take_tract(&self.tract, share_of_nursery())
                     : 0;
  if ((request->is_tract = bytes)) {
    count_allocation(bytes);
    return true;
  }
  if (!take_span(request->size / GRANULE, request->is_buffer ? share_of_nursery() / GRANULE : 0,
                 &request->span))
    return false;
  count_allocation((request->span.end - request->span.first) * GRANULE);
  return true;
}

/* Other threads get the lock between steps. */
static void work_for_the_cycle(size_t size) {
  for (size_t done = 0; (done < size || is_far_behind()) && is_step_due(); done += BYTES_PER_STEP) {
    if (done) {
      unlock_heap();
      sched_yield();
      lock_heap();
    }
    if (sit_out_pause())
      continue;
    if (does_step_need_pause())
      run_pause(MARKING_PAUSE);
    else if (is_step_due())
      take_step();
  }
}

/* Finalizers run before the room is taken, since the object must still be young when it is
   returned. */
static bool collect_and_take_room(struct request *request) {
  bool has_collected = sit_out_pause();
  if (!has_collected && (!nursery_budget() || may_end_marking() || config.debug & G1WB_GC_STRESS))
    run_pause(YOUNG_PAUSE);
  run_finalizers();
  if (take_room(request))
    return true;
  run_pause(YOUNG_PAUSE);
  run_finalizers();
  for (int count = 0; count < MOST_FULL_COLLECTIONS; count++) {
    if (take_room(request))
      return true;
    run_pause(OUT_OF_ROOM_PAUSE);
    if (!run_finalizers())
      break;
  }
  return take_room(request);
}

static void *allocate(void *data) {
  struct request *request = data;
  char *object = NULL;
  for (bool has_room = true; has_room && !object;) {
    lock_heap();
    check_position();
    work_for_the_cycle(request->size);
    has_room = collect_and_take_room(request);
    unlock_heap_and_stay_busy();
    if (has_room)
      object = request->size > heap.region_size / 2 ? clear_large(request) : fill(request);
    set_busy(false);
    request->needs_span = true;
  }
  return object;
}

__attribute__((noinline)) static void *allocate_with_lock(size_t size, unsigned layout) {
  int saved_errno = errno;
  check_may_call("an allocator");
  start_by_default();
  void *object = NULL;
  size_t room = has_started ? heap.size - UNUSED_REGIONS * heap.region_size - GRANULE : 0;
  if (size < room && G1WB_GC_TOTAL_SIZE_(size) <= room) {
    struct request request = {.size = G1WB_GC_TOTAL_SIZE_(size), .layout = layout};
    object = with_registers_saved(allocate, &request);
  }
  errno = object ? saved_errno : ENOMEM;
  return object;
}

struct g1wb_gc_buffer_ *g1wb_gc_own_buffer_(void) {
  return &g1wb_gc_buffer_;
}

void *g1wb_gc_alloc_slowly_(size_t size, unsigned layout, const char *file, unsigned line) {
  void *object = NULL;
  if (size < TRACT_SIZE && is_ready() && !is_asked_to_stop())
    object = allocate_without_lock(G1WB_GC_TOTAL_SIZE_(size), layout);
  if (!object)
    object = allocate_with_lock(size, layout);
  return __builtin_expect(object && heap.sites, false) ? note_allocation(object, file, line)
                                                       : object;
}
