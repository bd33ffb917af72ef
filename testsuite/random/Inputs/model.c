/* SPDX-License-Identifier: MIT */
#include "model.h"

#include <assert.h>
#include <g1wb/cards.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { CARDS = HEAP_SIZE / CARD_SIZE, MOST_EXPECTATIONS = 1 << 20, MOST_SHOWN = 10 };

struct verdicts verdicts;
static bool recording;

static char known[HEAP_SIZE];
static int slot_line[HEAP_SIZE]; /* where the slot that starts at this byte was written, or 0 */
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

void start_recording(void) {
  recording = true;
  collection = expectation_count = 0;
}

void start_checking(void) {
  recording = false;
  collection = expectations_checked = 0;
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
  for (size_t card = begin / CARD_SIZE; card <= (end - 1) / CARD_SIZE; card++)
    if (!is_written[card]) {
      is_written[card] = true;
      written[written_count++] = card;
    }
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

void settle_cards(const char *young) {
  if (recording)
    record_expectations(young);
  else
    check_expectations();
  collection++;
}
