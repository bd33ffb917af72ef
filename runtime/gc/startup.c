/* SPDX-License-Identifier: MIT */
/* Checks the configuration and starts the collector, and reads its counters. */
#include "cycle.h"
#include "exposed.h"
#include "memcheck.h"
#include "memory-limit.h"
#include "mutators.h"
#include "pages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The default heap is the memory at hand, up to this. With its tables it takes a little over twice
   as much address space. */
static const uint64_t LARGEST_DEFAULT_HEAP = sizeof(void *) == 8 ? UINT64_C(16) << 30 : 512 << 20;

/* One each for the nursery, the copies and the reserve, and one more to work with. */
enum { LEAST_REGIONS = 4 };

/* When more than this is logged, the thread that notices does the work, so that no pause has to.
   The first is high, since a card that is cleaned early may have to be logged and scanned again. */
enum { MOST_DIRTY_BYTES = 128 << 20, MOST_WAITING_VALUES = 65536 };

/* Not by strncasecmp, since a Turkish locale does not take I for i. */
static bool is_word(const char *text, size_t length, const char *word) {
  for (size_t i = 0; i < length; i++)
    if ((text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]) != word[i])
      return false;
  return !word[length];
}

static int add_debug_options(const char *text) {
  static const char *const names[] = {"stress", "poison", "verify",
                                      "log"}; /* in their bits' order */
  enum { COUNT = sizeof names / sizeof *names };
  static const char separators[] = ",:; \t\r\n";
  for (size_t length; *(text += strspn(text, separators)); text += length) {
    length = strcspn(text, separators);
    if (is_word(text, length, "0") || is_word(text, length, "off") || is_word(text, length, "none"))
      continue;
    size_t i = 0;
    while (i < COUNT && !is_word(text, length, names[i]))
      i++;
    if (i == COUNT) {
      say("G1WB_GC_DEBUG has '%.*s'; it takes stress, poison, verify and log", (int)length, text);
      return EINVAL;
    }
    config.debug |= 1U << i;
  }
  return 0;
}

static void refuse_to_trace(void *object, g1wb_gc_visitor *visit, void *data) {
  (void)visit;
  (void)data;
  die("the object at %p is from g1wb_gc_alloc, but g1wb_gc_init was given no `trace`", object);
}

/* Where address space is limited, the program keeps about half of what is left. */
static size_t default_heap_size(void) {
  uint64_t memory = memory_at_hand();
  size_t size = (size_t)MIN(memory, LARGEST_DEFAULT_HEAP),
         least = LEAST_REGIONS * g1wb_region_size();
  while (size > least && !can_reserve(2 * reservation_size_for(size)))
    size -= size / 8;
  return MAX(size, least);
}

static int configure(const struct g1wb_gc_config *given) {
  if (!given) {
    say("g1wb_gc_init needs a configuration");
    return EINVAL;
  }
  config = *given;
  is_under_memcheck = tell_memcheck(&is_under_memcheck, sizeof is_under_memcheck);
  if (!config.trace)
    config.trace = refuse_to_trace;
  if (!config.heap_size)
    config.heap_size = default_heap_size();
  if (config.heap_size / g1wb_region_size() < LEAST_REGIONS) {
    say("heap_size is %zu, and must be at least %d regions of %zu bytes", config.heap_size,
        LEAST_REGIONS, g1wb_region_size());
    return EINVAL;
  }
  const char *options = secure_getenv("G1WB_GC_DEBUG");
  return options ? add_debug_options(options) : 0;
}

/* It runs inside a barrier, whose thread may hold the lock already: `trace` can have barriers. */
static void relieve_barrier(void *unused) {
  (void)unused;
  if (try_lock_heap()) {
    catch_up_with_barriers();
    unlock_heap();
  }
}

static int check_barriers(void) {
  int error = g1wb_marking_start();
  g1wb_marking_stop();
  return error;
}

static int start(const struct g1wb_gc_config *given) {
  if (heap.size) {
    say("g1wb_gc_init was called twice");
    return EBUSY;
  }
  int error = configure(given);
  if (error)
    return error;
  error = create_heap(config.heap_size);
  if (!error && ((error = check_barriers()) || (error = admit_threads())))
    destroy_heap();
  if (error) {
    say("cannot make a heap of %zu bytes: %s", config.heap_size,
        error == ENOTSUP ? "compile with -fplugin-arg-g1wb-satb=on, as g1wb-gc.pc has it"
        : error == EBUSY ? "the program has called g1wb_init itself"
                         : strerror(error));
    return error;
  }
  g1wb_set_backlog_limit(MOST_DIRTY_BYTES / heap.card_size, relieve_barrier, NULL);
  g1wb_set_marking_limit(MOST_WAITING_VALUES, relieve_barrier, NULL);
  g1wb_set_exposure_handler(expose_object);
  reset_cycle();
  return 0;
}

int g1wb_gc_init(const struct g1wb_gc_config *given) {
  lock_heap();
  int error = start(given);
  unlock_heap();
  return error ? error : g1wb_gc_attach();
}

uint64_t g1wb_gc_read_counter(enum g1wb_gc_counter counter) {
  if (counter == G1WB_GC_USED_BYTES || counter == G1WB_GC_RESIDENT_BYTES) {
    size_t regions = counter == G1WB_GC_USED_BYTES ? heap.used_count : heap.resident_count;
    return regions ? regions << heap.region_shift : 0; /* the heap may be in the making */
  }
  return (size_t)counter < sizeof counters / sizeof *counters ? counters[counter] : 0;
}
