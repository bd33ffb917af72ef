/* SPDX-License-Identifier: MIT */
/* A loop whose slots advance by a fixed step or stay within a small window gets one range barrier,
   which logs what separate barriers would. But if a loop that gathers its values has stored some
   that pass the filters, it may also log the other cards that it has written. */
// REQUIRES: cunit
// RUN: %reported -O2
// RUN: %each(-O0 -O1 -O3 -Os "-O3 -flto" "-O3 -funroll-loops") %execute $flag
// RUN: %control
#include "harness.h"

#include <string.h>

typedef struct node *G1WB_REF ref;
struct entry {
  ref key, value;
};
struct counted {
  ref key;
  long count;
};

enum { MOST = 300 };
static volatile int poll;

enum values { ALL_FAR, ALL_NEAR, ALL_NULL, MIXED };

static void *value_for(enum values values, int i, int count) {
  if (values == MIXED)
    values = i == 0 || i >= count - 1 ? ALL_FAR : i < 100 ? ALL_NEAR : ALL_NULL;
  return values == ALL_FAR ? far_value() : values == ALL_NEAR ? at(1, 0) : NULL;
}

/* Expects a card for each of the slots that the loop changed to a far value. */
static void check_loop(void (*loop)(ref *to, ref *from, int count), bool is_exact) {
  static const int counts[] = {0, 1, 2, 3, 7, 8, 9, 63, 64, 65, 128, 129, MOST};
  for (size_t c = 0; c < sizeof counts / sizeof *counts; c++)
    for (enum values values = ALL_FAR; values <= MIXED; values++) {
      void *from[MOST], **to = at(1, 1024 - values % 2 * sizeof(ref));
      int count = counts[c];
      for (int i = 0; i < MOST; i++)
        from[i] = value_for(values, i, count);
      for (int i = -100; i < MOST + 100; i++)
        to[i] = at(2, 0); /* would pass the filters, if the range were too wide */
      loop((ref *)to, (ref *)from, count);

      const volatile void *expected[MOST], *written[MOST];
      size_t far = 0, changed = 0;
      for (int i = 0; i < MOST; i++) {
        if (to[i] == far_value())
          expected[far++] = &to[i];
        if (to[i] != at(2, 0))
          written[changed++] = &to[i];
      }
      CU_ASSERT(is_exact || values != MIXED ? logged_exactly(expected, far)
                                            : logged_between(expected, far, written, changed));
    }
}

#define LOOP(name, statement) ANY_LOOP(name, statement, true)
#define GATHERING_LOOP(name, statement) ANY_LOOP(name, statement, false)
#define ANY_LOOP(name, statement, is_exact)                                                        \
  OPAQUE static void loop_##name(ref *restrict to, ref *restrict from, int count) {                \
    struct entry *entries = (struct entry *)to;                                                    \
    struct counted *counters = (struct counted *)to;                                               \
    int i = 0;                                                                                     \
    (void)entries, (void)counters, (void)i, (void)count;                                           \
    statement;                                                                                     \
  }                                                                                                \
  TEST(name) {                                                                                     \
    check_loop(loop_##name, is_exact);                                                             \
  }

/* clang-format off */
LOOP(copy, for (; i < count; i++) to[i] = from[i])                  // wb: loop-range
LOOP(fill, for (; i < count; i++) to[i] = from[0])                  // wb: loop-range
LOOP(downwards, while (count--) to[count] = from[count])            // wb: loop-range
LOOP(with_pointers, for (ref *end = to + count; to < end;) *to++ = *from++) // wb: loop-range
LOOP(fixed_length, for (; i < 200; i++) to[i] = from[i])            // wb: loop-range
LOOP(pairs, for (; i < count / 2; i++) entries[i].value = entries[i].key = from[i]) // wb: loop-range loop-range
GATHERING_LOOP(with_gaps, for (; i < count / 2; i++) counters[i].key = from[i]) // wb: loop-range
GATHERING_LOOP(every_third, for (; i < count; i += 3) to[i] = from[i])        // wb: loop-range
GATHERING_LOOP(every_fifth_downwards, for (i = count - 1; i >= 0; i -= 5) to[i] = from[i]) // wb: loop-range
GATHERING_LOOP(two_of_three, for (; i < count / 3; i++) to[3L * i] = to[3L * i + 2] = from[i]) // wb: loop-range loop-range
GATHERING_LOOP(with_two_exits, for (; i < count && from[i]; i++) to[i] = from[i]) // wb: loop-range
GATHERING_LOOP(with_an_exit_after_the_store, for (; i < count && (to[i] = from[i]); i++)) // wb: loop-range
GATHERING_LOOP(downwards_with_gaps_and_two_exits, for (i = count - 1; i >= 0 && from[i]; i -= 3) to[i] = from[i]) // wb: loop-range
LOOP(copied, memcpy(to, from, count * sizeof *to))                  // wb: range

LOOP(far_apart, for (; i < count; i += 70) to[i] = from[i])         // wb: slot
LOOP(with_an_index_that_wraps, for (signed char k = 100; i < count; i++) to[128 + k++] = from[0]) // wb: slot
LOOP(conditional, for (; i < count; i++) if (from[i]) to[i] = from[i]) // wb: slot
LOOP(with_poll, for (; i < count; i++, (void)poll) to[i] = from[i]) // wb: slot
/* clang-format on */

OPAQUE static void collect(ref *latest) {
  EXPECT_LOGGED(latest);
}

OPAQUE static void fill_and_collect(ref *to, ref v, int count) {
  for (int i = 0; i < count; i++) {
    to[i] = v; // wb: slot
    collect(&to[i]);
  }
}

TEST(a_collection_inside_sees_each_store) {
  fill_and_collect(at(1, 0), far_value(), 100);
}

/* The range's own code goes down from its end, and leaves the rest of a long one to the runtime. */
OPAQUE static void copy_each(ref *to, const ref *from, size_t count) {
  for (size_t i = 0; i < count; i++)
    to[i] = from[i]; // wb: loop-range
}

TEST(one_far_value_anywhere_in_a_long_range) {
  enum { COUNT = 1500 };
  static void *from[COUNT];
  void **to = at(1, 8);
  for (size_t far = 0; far < COUNT; far += 3 * (1 + far / 16))
    for (int mix = 0; mix < 4; mix++) {
      for (size_t i = 0; i < COUNT; i++) {
        from[i] = i == far ? far_value() : mix & 2 && i % 3 ? at(1, 0) : NULL;
        to[i] = at(2, 0);
      }
      const volatile void *expected[COUNT] = {&to[far]};
      size_t count = 1;
      if (mix & 1) /* all later cards are dirty already */
        for (size_t i = far + g1wb_card_size() / sizeof *to; i < COUNT; i++)
          g1wb_post_range((void *)(expected[count++] = &to[i]), 1);
      copy_each((ref *)to, (ref *)from, COUNT);
      CU_ASSERT_FATAL(logged_exactly(expected, count));
    }
}

OPAQUE static void scatter(ref *to, const ref *from, size_t rows, size_t columns) {
  for (size_t i = 0; i < rows; i++) {
    to[i * 5 % 16] = from[i]; // wb: loop-range
    for (size_t j = 0; j < columns; j++)
      to[(i + j * 3) % 16] = from[j]; // wb: loop-range
  }
}

OPAQUE static void scatter_widely(ref *to, const ref *from, size_t rows, size_t columns) {
  for (size_t i = 0; i < rows; i++) {
    to[i * 5 % 256] = from[i]; // wb: slot
    for (size_t j = 0; j < columns; j++)
      to[(i + j * 3) % 256] = from[j]; // wb: slot
  }
}

TEST(a_window_across_two_cards) {
  for (size_t split = 1; split < 16; split++)
    for (enum values values = ALL_FAR; values < MIXED; values++) {
      void *from[16], **to = (void **)at(1, g1wb_card_size()) - split;
      for (int i = 0; i < 16; i++)
        from[i] = value_for(values, i, 16);
      scatter((ref *)to, (ref *)from, 0, 2);
      EXPECT_NOTHING_LOGGED();
      scatter((ref *)to, (ref *)from, 16, 2);
      CU_ASSERT(logged_exactly((const volatile void *[]){to, to + 15}, values == ALL_FAR ? 2 : 0));
    }
  ref far[] = {far_value()};
  scatter_widely(at(1, 0), far, 1, 1);
  EXPECT_LOGGED(at(1, 0));
}

OPAQUE static void store_at_offsets(char *frame, const size_t *offsets, ref value, int rows,
                                    int columns) {
  for (int i = 0; i < rows; i++) {
    *(ref *)(frame + *offsets++ % 64) = value; // wb: loop-range
    for (int j = 0; j < columns; j++)
      *(ref *)(frame + *offsets++ % 64) = value; // wb: loop-range
  }
}

TEST(a_window_whose_bounds_are_no_words) {
  for (size_t offset = 0; offset < 64; offset += sizeof(ref)) {
    char *slot = at(1, (offset + 1) * g1wb_card_size());
    store_at_offsets(slot - offset, (size_t[]){offset, offset, offset}, far_value(), 1, 2);
    EXPECT_LOGGED(slot);
  }
}

TEST(across_the_ends_of_the_heap) {
  ref from[] = {at(3, 0), at(3, 0), at(3, 0)}, *first = at(0, 0), *end = at(HEAP_REGIONS, 0);
  copy_each(first - 1, from, 2);
  copy_each(end - 1, from, 2);
  EXPECT_LOGGED(first, end - 1);
}
