/* SPDX-License-Identifier: MIT */
/* Runs each model and then its subject, with the same inputs at the same addresses.
   The heap is old objects, then promoted ones, then the nursery; nothing is freed during a run. */
#include "model.h"

#include <assert.h>
#include <g1wb/cards.h>
#include <g1wb/marking.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  RUNS = 12, /* of each program */
  NURSERY_SIZE = 4 * REGION_SIZE,
  WORD = sizeof(void *),
};

char *nursery_next, *nursery_limit;
static char *nursery, *nursery_first, *old_next;

static size_t below(size_t bound) {
  return random() % bound;
}

/* It is null, or can be read. */
static void *any_value(void) {
  size_t kind = below(12);
  return kind == 0 ? NULL : kind == 1 ? outside : &heap[WORD * below(24 * REGION_SIZE / WORD)];
}

static void fill_slot(char *slot, int line) {
  (void)line;
  declare_slot(slot);
  void *value = any_value();
  memcpy(slot, &value, sizeof value);
}

void *old_object(const struct layout *layout) {
  size_t gap = WORD * below(2 * CARD_SIZE / WORD);
  if (below(2)) { /* across the end of a region */
    size_t before_end = WORD * below(layout->size / WORD + 1);
    gap = -(size_t)(old_next - heap + before_end) % REGION_SIZE;
  }
  char *object = old_next + gap;
  old_next = object + layout->size;
  assert(old_next <= heap + OLD_SIZE);
  visit_slots(object, layout, fill_slot, 0);
  make_known(object, layout->size);
  return object;
}

/* The limit is often close, so that the inline allocator takes both of its paths. */
static void open_nursery(char *region) {
  nursery = region;
  assert(nursery + NURSERY_SIZE <= heap + HEAP_SIZE);
  memset(nursery, 0, NURSERY_SIZE);
  make_known(nursery, NURSERY_SIZE);
  g1wb_set_young(nursery, NURSERY_SIZE);
  nursery_next = nursery_first = nursery + WORD * below(REGION_SIZE / WORD);
  nursery_limit = below(3) ? nursery + NURSERY_SIZE : nursery_next + below(CARD_SIZE);
}

void collect(void) {
  settle_cards(nursery);
  if (nursery_next != nursery_first) {
    g1wb_set_old(nursery, NURSERY_SIZE);
    open_nursery(nursery_next + -(size_t)(nursery_next - heap) % REGION_SIZE);
  }
}

void *allocate_young(size_t size) {
  if (size > (size_t)(nursery_limit - nursery_next) || below(3) == 0) {
    collect();
    nursery_limit = nursery + NURSERY_SIZE;
  }
  nursery_next += size;
  assert(nursery_next <= nursery_limit);
  return nursery_next - size;
}

/* Hashes the bytes with FNV-1a, and clears them for the next run. */
static uint32_t take_hash(char *begin, const char *end) {
  uint32_t hash = 2166136261;
  for (; begin < end; *begin++ = 0)
    hash = (hash ^ (unsigned char)*begin) * 16777619;
  return hash;
}

/* Returns a hash of the heap that it leaves. */
static uint32_t run(const struct program *program, unsigned number) {
  srandom(program->seed * RUNS + number);
  /* With short buffers, the slow path is taken often. */
  struct g1wb_config config = {
      .heap = heap, .heap_size = HEAP_SIZE, .buffer_entries = 1 + below(8)};
  if (g1wb_init(&config))
    abort();
  checks_values = g1wb_marking_start() == 0;
  old_next = heap + CARD_SIZE;
  open_nursery(heap + OLD_SIZE);

  void *v[4];
  unsigned n[4];
  for (int i = 0; i < 4; i++) {
    v[i] = any_value();
    n[i] = below(1 << 20);
  }
  program->run(v[0], v[1], v[2], v[3], n[0], n[1], n[2], n[3]);
  collect();
  g1wb_shutdown();
  return take_hash(heap, old_next) ^ take_hash(heap + OLD_SIZE, nursery);
}

static bool agrees(const struct program *model, const struct program *subject) {
  unsigned long faults = verdicts.missed + verdicts.stray;
  for (unsigned number = 0; number < RUNS; number++) {
    start_recording();
    uint32_t expected = run(model, number);
    start_checking();
    if (run(subject, number) != expected) {
      puts("the heap differs from the model's");
      return false;
    }
  }
  return verdicts.missed + verdicts.stray == faults;
}

int main(void) {
  setlinebuf(stdout);
  read_warned_lines("warned-lines");
  unsigned count, failed = 0;
  for (count = 0; models[count].run; count++)
    if (!agrees(&models[count], &subjects[count])) {
      printf("seed %u fails\n", models[count].seed);
      failed++;
    }
  printf("%u programs, %u failed: %lu cards%s required, %lu missed, %lu stray; %lu writes warned "
         "about\n",
         count, failed, verdicts.required, checks_values ? " and values" : "", verdicts.missed,
         verdicts.stray, verdicts.excused);
  return failed || !verdicts.required ? EXIT_FAILURE : EXIT_SUCCESS;
}
