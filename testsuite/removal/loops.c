/* SPDX-License-Identifier: MIT */
/* Loops over consecutive slots get one range barrier, which logs what separate barriers would. A
   loop of unknown length also keeps a copy with a barrier for each slot, for short trips. */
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

/* Expects a card for each of the slots that the loop changed to a far value. */
static void check_loop(void (*loop)(ref *to, ref *from, int count)) {
  static const int counts[] = {0, 1, 7, 8, 9, 63, 64, 65, 128, 129, MOST};
  for (size_t c = 0; c < sizeof counts / sizeof *counts; c++)
    for (int sparse = 0; sparse <= 1; sparse++) {
      void *from[MOST], **to = at(1, 1024 - sparse * sizeof(ref));
      int count = counts[c];
      for (int i = 0; i < MOST; i++)
        from[i] = !sparse || i == 0 || i >= count - 1 ? far_value() : i < 100 ? at(1, 0) : NULL;
      for (int i = -100; i < MOST + 100; i++)
        to[i] = at(2, 0); /* would pass the filters, if the range were too wide */
      loop((ref *)to, (ref *)from, count);

      const volatile void *expected[MOST];
      size_t far = 0;
      for (int i = 0; i < MOST; i++)
        if (to[i] == far_value())
          expected[far++] = &to[i];
      CU_ASSERT(logged_exactly(expected, far));
    }
}

#define LOOP(name, statement)                                                                      \
  OPAQUE static void loop_##name(ref *restrict to, ref *restrict from, int count) {                \
    struct entry *entries = (struct entry *)to;                                                    \
    struct counted *counters = (struct counted *)to;                                               \
    int i = 0;                                                                                     \
    (void)entries, (void)counters, (void)i, (void)count;                                           \
    statement;                                                                                     \
  }                                                                                                \
  TEST(name) {                                                                                     \
    check_loop(loop_##name);                                                                       \
  }

/* clang-format off */
LOOP(copy, for (; i < count; i++) to[i] = from[i])                  // wb: loop-range slot
LOOP(fill, for (; i < count; i++) to[i] = from[0])                  // wb: loop-range slot
LOOP(downwards, while (count--) to[count] = from[count])            // wb: loop-range slot
LOOP(with_pointers, for (ref *end = to + count; to < end;) *to++ = *from++) // wb: loop-range slot
LOOP(fixed_length, for (; i < 200; i++) to[i] = from[i])            // wb: loop-range
LOOP(pairs, for (; i < count / 2; i++) entries[i].value = entries[i].key = from[i]) // wb: loop-range slot loop-range slot

LOOP(with_gaps, for (; i < count / 2; i++) counters[i].key = from[i]) // wb: slot
LOOP(conditional, for (; i < count; i++) if (from[i]) to[i] = from[i]) // wb: slot
LOOP(with_two_exits, for (; i < count && from[i]; i++) to[i] = from[i]) // wb: slot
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
