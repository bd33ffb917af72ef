/* SPDX-License-Identifier: MIT */
/* satb=on: every form of store logs what it overwrites. NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -O3 -Os "-O2 -flto" "-O2 -fPIC") %execute $flag %arg-satb=on -latomic
// RUN: %each(%arg-slow-path=call %arg-heap-check=off %arg-barrier=card) %execute -O2 $flag %arg-satb=on -latomic
// RUN: %control %arg-satb=on -latomic
#include "harness.h"

#include <stdlib.h>
#include <string.h>

typedef struct node *G1WB_REF ref;
struct pair {
  ref first;
  long plain;
  ref second;
};
struct large {
  ref slots[40];
};
union value {
  ref reference;
  float real;
};
struct __attribute__((packed)) packed {
  char tag;
  ref slot;
};

/* Slot i begins with the value old_value(i). */
enum { SLOTS = 63 };

static void *old_value(size_t i) {
  return (void **)far_value() + i;
}

static void note_value(void *value, void *seen) {
  size_t i = (size_t)((void **)value - (void **)far_value());
  *(uint64_t *)seen |= UINT64_C(1) << (i < SLOTS ? i : SLOTS);
}

static uint64_t logged_by(void (*store)(ref *s, ref v, size_t count), size_t count) {
  void **slots = at(1, 0);
  for (size_t i = 0; i < SLOTS; i++)
    slots[i] = old_value(i);
  store(at(1, 0), old_value(0), count);
  uint64_t seen = 0;
  g1wb_marking_drain(note_value, &seen);
  return seen;
}

/* With count == 20, the statement logs the old values of the slots in the mask, and only while
   marking. A small buffer makes it take the slow path too. */
#define FORM(name, mask, statement)                                                                \
  OPAQUE static void store_##name(ref *s, ref v, size_t count) {                                   \
    (void)v, (void)count;                                                                          \
    statement;                                                                                     \
  }                                                                                                \
  TEST(name) {                                                                                     \
    restart_heap(3);                                                                               \
    CU_ASSERT_EQUAL(logged_by(store_##name, 20), 0);                                               \
    CU_ASSERT_EQUAL(g1wb_marking_start(), 0);                                                      \
    CU_ASSERT_EQUAL(logged_by(store_##name, 20), mask);                                            \
    CU_ASSERT_EQUAL(g1wb_marking_stop(), 0);                                                       \
    CU_ASSERT_EQUAL(logged_by(store_##name, 20), 0);                                               \
  }

OPAQUE static struct pair make_pair(ref v) {
  g1wb_marking_drain(NULL, NULL); /* as if marking began only now */
  return (struct pair){v, 0, v};
}

static int by_address(const void *left, const void *right) {
  return *(const ref *)left < *(const ref *)right ? 1 : -1;
}

FORM(scalar, 0x2, s[1] = v)
FORM(null, 0x2, s[1] = NULL)
FORM(overwritten_twice, 0x3, s[1] = v; s[1] = NULL)
FORM(old_null_is_not_logged, 0x2, s[1] = NULL; s[1] = v)
/* The plain member of the pair lands on a slot of the array too. */
FORM(small_struct, 0x7, *(struct pair *)s = *(struct pair *)(s + 8))
FORM(cleared_struct, 0x7, *(struct pair *)s = (struct pair){0})
FORM(large_struct, 0xffffffffff, *(struct large *)s = (struct large){0})
FORM(call_result, 0x7, *(struct pair *)s = make_pair(v))
FORM(other_union_member, 0x2, ((union value *)s)[1].real = 1)
FORM(packed_member, 0x2, ((struct packed *)((char *)(s + 1) - 1))->slot = v)
FORM(asm_output, 0x4, __asm__("" : "=r"(s[2]) : "0"(v)))
FORM(with_memset, 0xfffff, memset(s, 0, count * sizeof *s))
FORM(with_small_memset, 0x6, memset(s + 1, 0, 2 * sizeof *s))
FORM(with_memmove, 0x1ffffe, memmove(s + 1, s, count * sizeof *s))
FORM(with_qsort, 0xfffff, qsort(s, count, sizeof *s, by_address))
FORM(fill_loop, 0xfffff, for (size_t i = 0; i < count; i++) s[i] = v)
FORM(shift_loop, 0x1ffffe, for (size_t i = count; i > 0; i--) s[i] = s[i - 1])
FORM(atomic_store, 0x2, __atomic_store_n(s + 1, NULL, __ATOMIC_RELEASE))
FORM(atomic_exchange, 0x2, (void)!__atomic_exchange_n(s + 1, v, __ATOMIC_SEQ_CST))
FORM(atomic_swap, 0x1, __sync_bool_compare_and_swap(s, v, NULL))
FORM(lock_release, 0x8, __sync_lock_release(s + 3))
FORM(raw_store, 0x4, G1WB_RAW_STORE(s[1], v); s[2] = v)
FORM(weak_read, 0x24, g1wb_keep_alive(s[5]); s[2] = v)
FORM(announced_range, 0x34, g1wb_pre_range(s + 4, 2 * sizeof *s); s[2] = v)
