/* SPDX-License-Identifier: MIT */
/* Snapshot-at-the-beginning marking. It begins in a pause that left no young object, and marks all
   that was reachable then. A mutator can cut a path before the marker has followed it, but the
   pre-write barrier logs the reference that it overwrote. Newer objects count as live. */
#include "collector.h"

#include <semaphore.h>

static pthread_t marker;
static sem_t wake_up;
static atomic_bool quitting;

static bool marking;
static bool live_mark; /* flipping it unmarks every object */
static struct stack untraced;

/* The slots of marked objects. It replaces the slot map in the end, so that no card scan follows a
   dead object's reference into a reclaimed region. */
static unsigned char *marked_slots;

void set_mark(struct gc_header *object) {
  object->mark = live_mark;
  region_of(object)->has_marked_object = true;
  add_to_slot_map(marked_slots, object);
}

static void mark_value(void *value, void *unused) {
  (void)unused;
  struct gc_header *object = value;
  if (kind_at(object) == OLD && object->mark != live_mark) {
    set_mark(object);
    push(&untraced, object);
  }
}

static void mark_slot(void **slot, void *unused) {
  mark_value(load_slot(slot), unused);
}

static void trace_one(void) {
  struct gc_header *object = untraced.items[--untraced.length];
  for (size_t i = 0; i < object->references; i++)
    mark_slot(&slots_of(object)[i], NULL);
}

static void trace_concurrently(void) {
  gc_enter();
  while (marking && !quitting) {
    if (!untraced.length)
      g1wb_marking_poll(mark_value, NULL);
    if (!untraced.length)
      break;
    trace_one();
    counts.traced_concurrently++;
    gc_safepoint();
  }
  gc_leave();
}

static void *run_marker(void *unused) {
  while (!quitting)
    if (sem_wait(&wake_up) == 0)
      trace_concurrently();
  return unused;
}

bool is_marking(void) {
  return marking;
}

bool marker_is_idle(void) {
  return !untraced.length;
}

void begin_marking(void) {
  int error = g1wb_marking_start();
  if (error == ENOTSUP)
    fail("compile with -fplugin-arg-g1wb-satb=on");
  require(error);
  marking = true;
  live_mark = !live_mark;
  memset(marked_slots, 0, heap.slot_map_size);
  for (size_t i = 0; i < heap.region_count; i++)
    heap.regions[i].has_marked_object = false;
  visit_roots(mark_slot);
  sem_post(&wake_up);
}

void take_overwritten_values(void) {
  g1wb_marking_drain(mark_value, NULL);
}

void finish_marking(void) {
  for (; untraced.length; counts.traced_in_pauses++)
    trace_one();
  require(g1wb_marking_stop());
  marking = false;
  counts.markings++;

  memcpy(heap.slot_map, marked_slots, heap.slot_map_size);
  for (struct region *region = heap.regions; region < heap.regions + heap.region_count; region++)
    if (region->kind == OLD && !region->has_marked_object) {
      stop_promoting_into(region);
      free_region(region);
      counts.regions_reclaimed++;
    }
}

void start_marker(void) {
  marked_slots = allocate_zeros(heap.slot_map_size, 1);
  sem_init(&wake_up, 0, 0);
  require(pthread_create(&marker, NULL, run_marker, NULL));
}

void stop_marker(void) {
  quitting = true;
  sem_post(&wake_up);
  require(pthread_join(marker, NULL));
}
