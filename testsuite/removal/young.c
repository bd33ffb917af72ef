/* SPDX-License-Identifier: MIT */
/* Stores into an object that is known to be young, and the near misses that must keep their
   barrier. The allocators break their promise and return old memory, so that every barrier shows.
 */
// REQUIRES: cunit
// RUN: %each(-O1 -O2 -O3 "-O2 -flto") %reported $flag
// RUN: %each(-O0 "-O2 %arg-elide=off") %execute $flag -DKEPT
// RUN: %control
#include "harness.h"

#include <string.h>

typedef struct node *G1WB_REF ref;
struct node {
  ref next;
  ref items[20];
};

static char *next_free;
static volatile int poll;
static int flag;

G1WB_YOUNG_ALLOC OPAQUE static ref allocate(void) {
  return at(1, 0);
}

G1WB_YOUNG_ALLOC static inline ref allocate_inline(void) {
  if (!next_free)
    next_free = at(1, 0);
  next_free += 4096;
  return (ref)(next_free - 4096);
}

static inline ref allocate_with_no_promise(void) {
  next_free += 4096;
  return (ref)(next_free - 4096);
}

OPAQUE static void promote(void) {}

static inline void set_next(ref n, ref v) {
  n->next = v; // wb: young
}

#define BUILD(name, statements)                                                                    \
  OPAQUE static ref name(ref v, int count) {                                                       \
    ref n;                                                                                         \
    (void)count;                                                                                   \
    statements;                                                                                    \
    return n;                                                                                      \
  }

/* clang-format off */
BUILD(plain, n = allocate(); n->next = v)                                      // wb: young
BUILD(inlined, n = allocate_inline(); n->next = v)                             // wb: young
BUILD(through_setter, n = allocate(); set_next(n, v))
BUILD(in_a_branch, n = allocate(); if (count) n->items[count] = v)             // wb: young
BUILD(in_a_loop, n = allocate(); while (count--) n->items[count] = v)          // wb: young
BUILD(either, n = count ? allocate() : allocate_inline(); n->next = v)         // wb: young
BUILD(copied, n = allocate(); memcpy(n->items, &v, count * sizeof v))          // wb: young

BUILD(after_call, n = allocate(); promote(); n->next = v)                      // wb: slot
BUILD(after_rare_call, n = allocate(); if (!count) promote(); n->next = v)     // wb: slot
BUILD(after_allocation, n = allocate(); allocate_inline(); n->next = v)        // wb: slot
BUILD(after_poll, n = allocate(); (void)poll; n->next = v)                     // wb: slot
BUILD(after_asm, n = allocate(); __asm__ volatile(""); n->next = v)            // wb: slot
BUILD(after_atomic, n = allocate(); __atomic_load_n(&flag, __ATOMIC_RELAXED); n->next = v) // wb: slot
BUILD(call_later_in_loop, n = allocate(); for (; count--; promote()) n->items[count] = v) // wb: slot
BUILD(only_maybe, n = count ? allocate() : v; flag++; n->next = v)             // wb: slot
BUILD(no_promise, allocate_inline(); n = allocate_with_no_promise(); n->next = v) // wb: slot
/* clang-format on */

TEST(only_stores_with_no_collection_since_the_allocation_lose_their_barrier) {
  ref (*removed[])(ref, int) = {plain,     inlined, through_setter, in_a_branch,
                                in_a_loop, either,  copied};
  for (size_t i = 0; i < sizeof removed / sizeof *removed; i++) {
    ref n = removed[i](far_value(), 1);
#ifdef KEPT
    EXPECT_LOGGED(n);
#else
    CU_ASSERT_PTR_NOT_NULL(n);
    EXPECT_NOTHING_LOGGED();
#endif
  }

  ref (*kept[])(ref, int) = {after_call,         after_rare_call, after_allocation,
                             after_poll,         after_asm,       after_atomic,
                             call_later_in_loop, only_maybe,      no_promise};
  for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
    ref n = kept[i](far_value(), 1);
    EXPECT_LOGGED(n);
  }
}
