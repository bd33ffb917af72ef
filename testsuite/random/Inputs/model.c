/* SPDX-License-Identifier: MIT */
/* Records each write, and compares each collection's cards with those records. */
#include "model.h"

#include <assert.h>
#include <g1wb/cards.h>
#include <g1wb/marking.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  CARDS = HEAP_SIZE / CARD_SIZE,
  MOST_EXPECTATIONS = 1 << 20,
  MOST_LINES = 1 << 20,
  MOST_SHOWN = 10
};

struct verdicts verdicts;
bool checks_values;
static bool recording;
static bool is_warned[MOST_LINES];

static char known[HEAP_SIZE];
static int slot_line[HEAP_SIZE]; /* where the slot that starts at this byte was written, or 0 */
static unsigned slot_run[HEAP_SIZE], run_number; /* equal where a slot starts in this run */
static bool is_written[CARDS];
static size_t written[CARDS], written_count;

struct expectation {
  size_t card;
  unsigned collection;
  int required_by; /* a line, or 0 if the card is only allowed */
};
static struct expectation expectations[MOST_EXPECTATIONS];
static size_t expectation_count, expectations_checked;
static unsigned collection;

/* A heap address that must be logged as overwritten. */
static struct lost_value {
  size_t target;
  unsigned collection;
  int line;
} lost_values[MOST_EXPECTATIONS];
static size_t lost_count, lost_checked;
static int card_line[CARDS]; /* of the latest write */

void read_warned_lines(const char *path) {
  FILE *file = fopen(path, "r");
  assert(file);
  for (char digits[16]; fgets(digits, sizeof digits, file);)
    is_warned[strtoul(digits, NULL, 10) % MOST_LINES] = true;
  fclose(file);
}

void declare_slot(char *slot) {
  slot_run[slot - heap] = run_number;
}

void expect_slot(const void *address) {
  size_t offset = (uintptr_t)address - (uintptr_t)heap;
  if (offset < OLD_SIZE && slot_run[offset] != run_number && verdicts.stray++ < MOST_SHOWN)
    printf("a hook is called for byte %zu, which is no slot, before collection %u\n", offset,
           collection);
}

void start_recording(void) {
  recording = true;
  run_number++;
  collection = expectation_count = lost_count = 0;
}

void start_checking(void) {
  recording = false;
  collection = expectations_checked = lost_checked = 0;
}

void make_known(const char *begin, size_t size) {
  memcpy(&known[begin - heap], begin, size);
}

void visit_slots(char *object, const struct layout *layout, slot_visitor *visit, int line) {
  if (layout->is_slot)
    visit(object, line);
  for (size_t offset = 0; layout->element && offset < layout->size; offset += layout->element->size)
    visit_slots(object + offset, layout->element, visit, line);
  for (size_t i = 0; layout->members[i].layout; i++)
    visit_slots(object + layout->members[i].offset, layout->members[i].layout, visit, line);
}

static void note_slot(char *slot, int line) {
  slot_line[slot - heap] = line;
  declare_slot(slot);
}

void wrote(const volatile void *first, size_t count, const struct layout *layout, int line) {
  size_t begin = (uintptr_t)first - (uintptr_t)heap;
  size_t end = begin + count * layout->size;
  if (begin >= HEAP_SIZE || !count)
    return;
  /* In a union, this may spoil a slot of another member. */
  for (size_t byte = begin - (sizeof(void *) - 1); byte < end; byte++)
    slot_line[byte] = 0;
  for (size_t object = begin; object < end; object += layout->size)
    visit_slots(&heap[object], layout, note_slot, line);
  for (size_t card = begin / CARD_SIZE; card <= (end - 1) / CARD_SIZE; card++) {
    if (!is_written[card])
      written[written_count++] = card;
    is_written[card] = true;
    card_line[card] = line;
  }
}

void wrote_unless_warned(const volatile void *object, const struct layout *layout, int line) {
  wrote(object, 1, layout, line);
  if (is_warned[line] && (uintptr_t)object - (uintptr_t)heap < HEAP_SIZE) {
    make_known((const char *)object, layout->size);
    verdicts.excused++;
  }
}

static void record_lost_value(size_t slot) {
  uintptr_t old;
  memcpy(&old, &known[slot], sizeof old);
  size_t target = old - (uintptr_t)heap;
  if (target >= HEAP_SIZE || memcmp(&heap[slot], &old, sizeof old) == 0)
    return;
  assert(lost_count < MOST_EXPECTATIONS);
  lost_values[lost_count++] = (struct lost_value){target, collection, card_line[slot / CARD_SIZE]};
}

static bool holds_news(size_t slot) {
  uintptr_t value;
  memcpy(&value, &heap[slot], sizeof value);
  size_t target = value - (uintptr_t)heap;
  return target < HEAP_SIZE && target / REGION_SIZE != slot / REGION_SIZE &&
         memcmp(&heap[slot], &known[slot], sizeof value) != 0;
}

static void record_expectations(const char *young) {
  for (size_t i = 0; i < written_count; i++) {
    struct expectation expected = {written[i], collection, 0};
    size_t begin = written[i] * CARD_SIZE;
    for (size_t slot = begin; slot < begin + CARD_SIZE; slot++) {
      if (slot_line[slot] && holds_news(slot))
        expected.required_by = slot_line[slot];
      slot_line[slot] = 0;
      if (checks_values && slot_run[slot] == run_number && &heap[slot] < young)
        record_lost_value(slot);
    }
    assert(expectation_count < MOST_EXPECTATIONS);
    if (&heap[begin] < young)
      expectations[expectation_count++] = expected;
  }
  while (written_count) {
    size_t card = written[--written_count];
    is_written[card] = false;
    make_known(&heap[card * CARD_SIZE], CARD_SIZE);
  }
}

static bool is_logged[CARDS];

static void note_logged(void *begin, void *end, void *data) {
  (void)end, (void)data;
  is_logged[((char *)begin - heap) / CARD_SIZE] = true;
}

static void check_expectations(void) {
  size_t unexplained = g1wb_drain(note_logged, NULL);
  for (; expectations_checked < expectation_count; expectations_checked++) {
    struct expectation expected = expectations[expectations_checked];
    if (expected.collection != collection)
      break;
    verdicts.required += expected.required_by != 0;
    if (is_logged[expected.card])
      unexplained--;
    else if (expected.required_by && verdicts.missed++ < MOST_SHOWN)
      printf("programs.c:%d: card %zu is missing at collection %u\n", expected.required_by,
             expected.card, collection);
    is_logged[expected.card] = false;
  }
  if (unexplained) {
    if (verdicts.stray < MOST_SHOWN)
      printf("%zu cards are logged but not written at collection %u\n", unexplained, collection);
    verdicts.stray += unexplained;
    memset(is_logged, 0, sizeof is_logged);
  }
}

static unsigned logged_in_drain[HEAP_SIZE], drain_number;

static void note_value(void *value, void *data) {
  (void)data;
  size_t target = (uintptr_t)value - (uintptr_t)heap;
  if (target < HEAP_SIZE)
    logged_in_drain[target] = drain_number;
}

static void check_lost_values(void) {
  drain_number++;
  g1wb_marking_drain(note_value, NULL);
  for (; lost_checked < lost_count && lost_values[lost_checked].collection == collection;
       lost_checked++) {
    struct lost_value lost = lost_values[lost_checked];
    verdicts.required++;
    if (logged_in_drain[lost.target] != drain_number && verdicts.missed++ < MOST_SHOWN)
      printf("programs.c:%d: overwritten value %zu is missing at collection %u\n", lost.line,
             lost.target, collection);
  }
}

void settle_cards(const char *young) {
  if (recording) {
    record_expectations(young);
  } else {
    check_expectations();
    check_lost_values();
  }
  collection++;
}
