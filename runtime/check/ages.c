/* SPDX-License-Identifier: MIT */
/* The clock goes on wherever the collector could have run. An entry stays until its address is used
 * again. */
#include "ages.h"

#include <stdlib.h>

struct age {
  uintptr_t value;
  uint64_t made;     /* at this time or before */
  uint64_t filled;   /* the same for what it holds, unless that has an entry of its own */
  bool is_new;       /* it was made just then */
  uint64_t attached; /* the epoch in which an old object got it. The next collection ages it */
};

bool has_ages;
static struct age *entries;
static size_t entry_count, capacity;
static uint64_t now, end_of_last_call;

struct call {
  const void *frame;
  uint64_t start;
};
static VECTOR(struct call) calls;

/* That is how the calls go that were left by longjmp, too. */
static void drop_calls_from(const void *frame) {
  for (; calls.count && calls.items[calls.count - 1].frame <= frame; calls.count--)
    end_of_last_call = now++;
}

void begin_call(const void *frame) {
  drop_calls_from(frame);
  PUSH(calls) = (struct call){frame, now++};
}

void end_call(const void *frame) {
  drop_calls_from(frame);
}

static struct age *place_of(uintptr_t value) {
  size_t index = (size_t)(value * UINT64_C(0x9e3779b97f4a7c15) >> 32);
  while (entries[index & (capacity - 1)].value && entries[index & (capacity - 1)].value != value)
    index++;
  return &entries[index & (capacity - 1)];
}

uint64_t start_of_call(void) {
  return calls.count ? calls.items[calls.count - 1].start : end_of_last_call;
}

/* Null for what is older than the present call. */
static struct age *age_of(uintptr_t value) {
  struct age *age = capacity ? place_of(value) : NULL;
  return age && age->made > start_of_call() ? age : NULL;
}

static void enlarge(void) {
  struct age *old = entries, *old_end = old + capacity;
  capacity = capacity ? 2 * capacity : 1024;
  entries = or_die(calloc(capacity, sizeof *entries));
  for (const struct age *age = old; age < old_end; age++)
    if (age->value)
      *place_of(age->value) = *age;
  free(old);
}

static void set_age(struct age age) {
  if (!age.value)
    return;
  if (entry_count >= capacity / 4 * 3)
    enlarge();
  struct age *place = place_of(age.value);
  entry_count += !place->value;
  *place = age;
  has_ages = true;
}

static uint64_t filled_time(uintptr_t object) {
  const struct age *age = age_of(object);
  return age ? age->filled : 0;
}

static void read_clock(uint64_t stamp) {
  static uint64_t last_stamp;
  drop_calls_from(__builtin_frame_address(0));
  now += stamp != last_stamp;
  last_stamp = stamp;
}

void note_made(uintptr_t value, uint64_t stamp) {
  read_clock(stamp);
  set_age((struct age){value, now, .filled = now});
}

void note_allocated(uintptr_t object, uintptr_t contents, uint64_t stamp) {
  read_clock(stamp);
  set_age(
      (struct age){object, now, contents == object ? now : filled_time(contents), .is_new = true});
}

void note_taken(uintptr_t value, uintptr_t from) {
  uint64_t time = filled_time(from);
  if (time && !age_of(value))
    set_age((struct age){value, time, .filled = time});
}

void note_all_taken(uintptr_t object, const word *slots, size_t count) {
  if (!filled_time(object))
    return;
  for (size_t i = 0; i < count; i++)
    note_taken(slots[i], object);
  age_of(object)->filled = 0;
}

void note_attached(uintptr_t value, uintptr_t owner, uint64_t stamp) {
  struct age *age = age_of(value);
  if (age && !age->attached && !age_of(owner))
    age->attached = stamp;
}

bool is_no_younger(uintptr_t value, uintptr_t owner, uint64_t stamp) {
  const struct age *of_owner = age_of(owner), *of_value = age_of(value);
  return of_owner && of_owner->is_new && (!of_owner->attached || of_owner->attached == stamp) &&
         (!of_value || of_value->made <= of_owner->made);
}
