/* SPDX-License-Identifier: MIT */
/* Checks the configuration and starts the collector, and reads its counters. */
#include "startup.h"

#include "gc/collect/cycle.h"
#include "gc/common/allowance.h"
#include "gc/common/environment.h"
#include "gc/common/memcheck.h"
#include "gc/heap/cards.h"
#include "gc/inspect/pause-log.h"
#include "gc/inspect/verifier.h"
#include "gc/roots/statics.h"
#include "gc/weak/exposed.h"
#include "members.h"

#include <errno.h>
#include <string.h>

/* The default heap is the memory at hand, up to this. With its tables it takes a little over twice
   as much address space. */
static const uint64_t LARGEST_DEFAULT_HEAP = sizeof(void *) == 8 ? UINT64_C(16) << 30 : 512 << 20;

enum { LEAST_REGIONS = 4 };

/* Where address space is limited, the program keeps about half of what is left. */
static size_t default_heap_size(void) {
  uint64_t memory = memory_at_hand();
  size_t size = (size_t)MIN(memory, LARGEST_DEFAULT_HEAP);
  size_t least = LEAST_REGIONS * chosen_region_size();
  while (size > least && !can_reserve(2 * reservation_size_for(size)))
    size -= size / 8;
  return MAX(size, least);
}

static int configure(const struct g1wb_gc_config *given) {
  config = *given;
  is_under_memcheck = tell_memcheck(&is_under_memcheck, sizeof is_under_memcheck);
  if (!read_environment() || !open_trace_file())
    return EINVAL;
  if (!config.heap_size)
    config.heap_size = default_heap_size();
  if (config.heap_size / chosen_region_size() < LEAST_REGIONS) {
    say("heap_size is %zu, and must be at least %d regions of %zu bytes", config.heap_size,
        LEAST_REGIONS, chosen_region_size());
    return EINVAL;
  }
  return 0;
}

static int start(const struct g1wb_gc_config *given) {
  int error = configure(given);
  if (error)
    return error;
  error = create_heap(config.heap_size);
  if (!error && !(g1wb_unit_traits & G1WB_TRAIT_KEEPS_OBJECTS)) {
    destroy_heap();
    error = ENOTSUP;
  }
  if (!error && config.debug & G1WB_GC_VERIFY && (error = start_verifying()))
    destroy_heap();
  if (error) {
    say("cannot make a heap of %zu bytes: %s", config.heap_size,
        error == ENOTSUP ? "compile with g1wb-gcc --gc, or with the flags of g1wb-gc.pc"
        : error == EBUSY ? "the program has called g1wb_init itself"
                         : strerror(error));
    return error;
  }
  add_basic_layouts();
  take_over_cards();
  g1wb_set_exposure_handler(expose_object);
  watch_for_exit();
  is_plain = g1wb_unit_traits & G1WB_TRAIT_PLAIN;
  reset_cycle();
  prepare_for_program();
  stops_by_signal = g1wb_unit_traits & G1WB_TRAIT_STOPS_ANYWHERE && !config.trace && !config.roots;
  has_started = true;
  for (struct mutator *thread = mutators; thread && !stops_by_signal; thread = thread->next)
    if (thread->membership != ATTACHED) /* its next callback must attach it */
      __atomic_store_n(thread->is_inside, false, __ATOMIC_RELAXED);
  return 0;
}

/* Gives EEXIST if there is a heap. */
static int start_once(const struct g1wb_gc_config *given) {
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  lock_heap();
  int error = has_started ? EEXIST : start(given);
  unlock_heap();
  pthread_setcancelstate(cancel_state, NULL);
  return error;
}

int g1wb_gc_init(const struct g1wb_gc_config *given) {
  if (!given) {
    say("g1wb_gc_init needs a configuration");
    return EINVAL;
  }
  int error = has_started ? EEXIST : start_once(given);
  if (error == EEXIST)
    say("g1wb_gc_init was called twice, or after the first allocation");
  return error == EEXIST ? EBUSY : error ? error : g1wb_gc_attach();
}

void start_by_default(void) {
  int error = has_started ? 0 : start_once(&(struct g1wb_gc_config){0});
  if (error && error != EEXIST && error != ENOMEM)
    die("cannot go on");
}

uint64_t g1wb_gc_read_counter(enum g1wb_gc_counter counter) {
  if (counter == G1WB_GC_USED_BYTES || counter == G1WB_GC_RESIDENT_BYTES) {
    size_t regions = counter == G1WB_GC_USED_BYTES ? heap.used_count : heap.resident_count;
    return regions ? regions << heap.region_shift : 0; /* the heap may be in the making */
  }
  return (size_t)counter < sizeof counters / sizeof *counters ? counters[counter] : 0;
}
