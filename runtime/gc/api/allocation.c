/* SPDX-License-Identifier: MIT */
/* The allocator's slow path: finds room, and collects if it must. */
#include "buffers.h"
#include "gc/collect/helpers.h"
#include "gc/collect/pause.h"
#include "gc/heap/cards.h"
#include "gc/heap/sweeping.h"
#include "gc/inspect/stalls.h"
#include "gc/inspect/stores.h"
#include "gc/roots/coroutines.h"
#include "gc/roots/stacks.h"
#include "members.h"
#include "startup.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* An object that is not small gets room of its own, and the buffer stays; but only so many times,
   if the object is below this size. */
enum { LARGEST_IN_BUFFER = TRACT_SIZE / 4, MOST_MISSES = 4 };

/* Finalizers free memory only for the collection after them, and may make more of their kind. */
enum { MOST_FULL_COLLECTIONS = 3 };

/* A pause scans all of a young object that survives, but only the dirty cards of an old one. */
enum { LARGEST_YOUNG_WITH_SLOTS = 1 << 20 };
_Static_assert(LARGEST_YOUNG_WITH_SLOTS >= G1WB_GC_YOUNG_SIZE_ + GRANULE, "gc.h promises it");

/* No pause can begin while an object is cleared, so the kernel takes back more than this. */
enum { MOST_CLEARED_BYTES = 8 << 20 };

/* A thread that has taken this much since the last pause claims a region at a time. */
enum { BUSY_BYTES = 2 * TRACT_SIZE };

/* For each so many bytes of a big object, its thread takes one more of the cycle's steps. */
enum { BYTES_PER_STEP = 256 << 10 };

struct request {
  size_t size; /* with the header */
  unsigned layout;
  struct stream *stream;
  struct span span;
  bool is_buffer, is_tract;
  bool needs_span;      /* a tract had no hole for it */
  size_t dirty_regions; /* of a large object's; those beyond are zero already */
};

static header header_for(const struct request *request) {
  return (header)request->layout << LAYOUT_SHIFT |
         (request->size > heap.region_size / 2 ? LARGE : request->size);
}

/* Null if a tract has no hole that is big enough. */
static char *fill(const struct request *request) {
  struct stream *stream = request->stream;
  struct span span = request->span;
  if (request->is_buffer)
    stream->misses = 0;
  if (request->is_tract && has_claim(&stream->tract))
    return allocate_in_new_tract(stream, request->size, request->layout);
  if (request->is_tract) {
    clear_tract(&stream->tract);
    if (!next_hole_of(&stream->tract, request->size / GRANULE, &span))
      return NULL;
  } else { /* the start bit comes last, since it lets other threads read the row's headers */
    memset(header_of(address_of(span.first)), 0, (span.end - span.first) * GRANULE);
    *header_of(address_of(span.first)) = header_for(request);
    __atomic_fetch_or(&block_of(span.first)->starts, bit_of(span.first), __ATOMIC_RELEASE);
  }
  if (!request->is_buffer)
    return address_of(span.first);
  return begin_buffer(stream, span, request->size, request->layout);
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
  begin_stall("clearing");
  size_t dirt = request->dirty_regions << heap.region_shift;
  if (dirt > MOST_CLEARED_BYTES && heap.region_size % (size_t)getpagesize() == 0 &&
      madvise(begin + MOST_CLEARED_BYTES, dirt - MOST_CLEARED_BYTES, MADV_DONTNEED) == 0)
    dirt = MOST_CLEARED_BYTES;
  if (dirt)
    memset(object, 0, MIN(dirt - GRANULE, request->size - HEADER_SIZE));
  return object;
}

/* Many threads must not use up the nursery with buffers that they hardly fill. */
static size_t share_of_nursery(const struct stream *stream) {
  size_t busy_count = stream->taken_bytes < BUSY_BYTES ? mutator_count : running_count;
  size_t share = MIN(nursery_budget() / busy_count, bytes_per_step());
  return share >= heap.region_size && stream->taken_bytes >= BUSY_BYTES
             ? heap.region_size
             : MIN(MAX(share, LARGEST_SMALL), MIN(TRACT_SIZE, heap.region_size - GRANULE));
}

static bool take_room(struct request *request) {
  if (request->size > heap.region_size / 2)
    return take_own_regions(request);
  struct stream *stream = request->stream;
  unsigned number = (unsigned)(stream - self.streams);
  request->is_buffer = request->size <= LARGEST_IN_BUFFER && !(config.debug & G1WB_GC_STRESS) &&
                       (left_in_buffer(stream) < LARGEST_SMALL || ++stream->misses >= MOST_MISSES);
  size_t bytes = 0;
  if (request->is_buffer && request->size <= LARGEST_SMALL && !request->needs_span) {
    leave_tract(stream);
    bytes = take_tract(&stream->tract, number, share_of_nursery(stream));
  }
  if ((request->is_tract = bytes)) {
    stream->taken_bytes += bytes;
    count_allocation(bytes);
    return true;
  }
  size_t wanted = request->is_buffer ? MIN(share_of_nursery(stream), TRACT_SIZE) : 0;
  if (!take_span(number, request->size / GRANULE, wanted / GRANULE, &request->span))
    return false;
  count_allocation((request->span.end - request->span.first) * GRANULE);
  return true;
}

/* A small object costs one step at most. While that is too little, buffers are small. */
static void work_for_the_cycle(size_t size) {
  size += self.outside_growth;
  self.outside_growth = 0;
  for (size_t count = 0; is_step_due(); count++) {
    if (count > size / (is_far_behind() ? MAX(bytes_per_step(), TRACT_SIZE) : BYTES_PER_STEP))
      break;
    if (wait_for_pauses())
      continue;
    begin_stall(name_of_step());
    if (does_step_need_pause())
      run_pause(MARKING_PAUSE);
    else
      take_step();
  }
  rest_after_steps();
}

/* Finalizers run before the room is taken, since the object must still be young when it is
   returned. */
static bool collect_and_take_room(struct request *request) {
  bool has_collected = wait_for_pauses();
  if (!has_collected && (!nursery_budget() || may_end_marking || config.debug & G1WB_GC_STRESS))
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
    if (!try_to_lock_heap()) {
      begin_stall("waiting for the lock");
      lock_heap();
    }
    check_position();
    if (must_prepare_memory()) {
      begin_stall("new memory");
      prepare_memory();
    } else {
      work_for_the_cycle(request->size);
    }
    has_room = collect_and_take_room(request);
    unlock_heap_and_stay_busy();
    if (has_room)
      object = request->size > heap.region_size / 2 ? clear_large(request) : fill(request);
    end_stall();
    set_busy(false);
    request->needs_span = true;
  }
  return object;
}

__attribute__((noinline)) static void *allocate_with_lock(unsigned stream, size_t size,
                                                          unsigned layout) {
  int saved_errno = errno;
  check_may_call("an allocator");
  start_by_default();
  forget_stall();
  if (is_review_due) {
    begin_stall("starting threads");
    review_helpers();
  }
  void *object = NULL;
  size_t room = has_started ? heap.size - UNUSED_REGIONS * heap.region_size - GRANULE : 0;
  if (size < room && G1WB_GC_TOTAL_SIZE_(size) <= room) {
    struct request request = {
        .size = G1WB_GC_TOTAL_SIZE_(size), .layout = layout, .stream = &self.streams[stream]};
    object = with_registers_saved(allocate, &request);
  }
  errno = object ? saved_errno : ENOMEM;
  return object;
}

struct g1wb_gc_buffer_ *g1wb_gc_own_buffer_(void) {
  return g1wb_gc_buffer_;
}

void *g1wb_gc_alloc_slowly_(size_t size, unsigned layout, const char *file, unsigned line) {
  unsigned stream = layout >> G1WB_GC_STREAM_SHIFT_;
  layout %= 1U << G1WB_GC_STREAM_SHIFT_;
  void *object = NULL;
  if (size < TRACT_SIZE && is_ready() && has_started && !is_asked_to_stop() &&
      G1WB_GC_TOTAL_SIZE_(size) <= heap.region_size / 2) {
    set_busy(true);
    object = allocate_without_lock(&self.streams[stream], G1WB_GC_TOTAL_SIZE_(size), layout);
    set_busy(false);
  }
  if (!object)
    object = allocate_with_lock(stream, size, layout);
  return __builtin_expect(object && heap.sites, false) ? note_allocation(object, file, line)
                                                       : object;
}
