/* SPDX-License-Identifier: MIT */
/* Copies whose types do not say where the references land. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -Os "-O2 -flto" "-O2 %arg-barrier=card" "-O2 -D_FORTIFY_SOURCE=2") %execute $flag
// RUN: %control
// RUN: %cc -O2 -w %s %arg-untyped-copies=off %harness -o %t && not %run %t | FileCheck %s
// CHECK: through_a_base_type ...passed
// CHECK: to_void ...FAILED
#include "harness.h"

#include <string.h>

typedef struct node *G1WB_REF ref;
struct node {
  ref klass;
  long flags;
};
struct pair {
  struct node base;
  ref car, cdr;
};
struct tuple {
  long length;
  ref items[1];
};
struct header {
  int tag, length;
};
struct string {
  ref klass;
  long length;
  double weight;
  char bytes[32];
};
struct raw {
  void *first[3], *last;
};
struct completed_later;

/* Four words are copied across two cards, and only the last is a reference. */
enum { WORDS = 4, SIZE = WORDS * sizeof(ref) };

static void *last_word(void) {
  return at(1, g1wb_card_size());
}

static void note_last_card(void *begin, void *end, void *found) {
  (void)end;
  *(bool *)found |= begin == last_word();
}

#define COPY(name, statement)                                                                      \
  OPAQUE static void copy_##name(void *to, void *from, size_t size) {                              \
    (void)size;                                                                                    \
    statement;                                                                                     \
  }                                                                                                \
  TEST(name) {                                                                                     \
    void *from[WORDS] = {[WORDS - 1] = far_value()};                                               \
    copy_##name((void **)last_word() - (WORDS - 1), from, SIZE);                                   \
    CU_ASSERT_PTR_EQUAL(*(void **)last_word(), far_value());                                       \
    bool found = false;                                                                            \
    g1wb_drain(note_last_card, &found);                                                            \
    CU_ASSERT(found);                                                                              \
  }

static inline void copy_if_any(void *to, const void *from, size_t size) {
  if (size)
    memcpy(to, from, size);
}

OPAQUE static void swap(void *left, void *right, size_t size) {
  char saved[SIZE];
  memcpy(saved, left, size);
  memcpy(left, right, size);
  memcpy(right, saved, size);
}

OPAQUE static struct header *header_before(void *payload) {
  return (struct header *)payload - 1;
}

static void *(*volatile copier)(void *, const void *, size_t) = memmove;

COPY(through_a_base_type, memcpy((struct node *)to, from, sizeof(struct pair)))
COPY(past_a_trailing_array, memcpy((struct tuple *)to, from, SIZE))
COPY(to_void, memcpy(to, from, size))
COPY(to_void_with_a_constant_size, memcpy(to, from, SIZE))
COPY(to_bytes, char *bytes = to; memcpy(bytes, from, size))
COPY(to_plain_words, memcpy((uintptr_t *)to, from, size))
COPY(behind_a_header, memcpy(header_before(to) + 1, from, size))
COPY(to_a_member_of_bytes,
     memcpy(((struct string *)((char *)to - offsetof(struct string, bytes)))->bytes, from, size))
COPY(to_an_address_in_an_integer, uintptr_t address = (uintptr_t)to;
     memcpy((void *)address, from, size))
COPY(to_an_advanced_pointer, char *p = (char *)to - 8; memcpy(p += 8, from, size))
COPY(to_a_type_completed_later, memcpy((struct completed_later *)to, from, SIZE))
COPY(in_a_wrapper, copy_if_any(to, from, size))
COPY(in_a_generic_swap, swap(from, to, size))
COPY(through_a_function_pointer, copier(to, from, size))
COPY(to_reals, double *reals = to; memcpy(reals, (ref *)from, size))
COPY(to_a_member_of_a_raw_view, memcpy(&((struct raw *)to)->last, (ref *)from + 3, sizeof(ref)))
COPY(in_pieces, for (size_t i = 0; i < size; i += 2) memcpy((char *)to + i, (char *)from + i, 2))

struct completed_later {
  ref first;
};

/* It has memmove's type, and is no copy. */
static void *find(void *table, const void *key, size_t hash) {
  return key && hash ? table : NULL;
}
static void *(*volatile look_up)(void *, const void *, size_t) = find;

OPAQUE static void copy_what_needs_none(struct string *string, short *number, void *unknown,
                                        const void *from, size_t size) {
  char local[SIZE];
  memcpy(&string->length, from, sizeof string->length);
  memcpy(&string->weight, from, sizeof string->weight);
  memcpy(number, from, sizeof *number);
  look_up(unknown, from, SIZE_MAX);
  memcpy(unknown, "a string literal", 16);
  memset(unknown, 1, size);
  memcpy(G1WB_UNCHECKED(unknown), from, size);
  memcpy(local, from, size);
  __asm__ volatile("" : : "r"(local) : "memory");
}

TEST(what_is_proved_plain_or_opted_out_gets_none) {
  void *from[WORDS] = {far_value(), far_value(), far_value(), far_value()};
  copy_what_needs_none(at(1, 0), at(2, 0), at(3, 0), from, SIZE);
  EXPECT_NOTHING_LOGGED();
  copy_to_void(at(3, 0), from, SIZE);
  EXPECT_LOGGED(at(3, 0));
}

/* It may be a signal handler, so its barrier must not touch the queue. */
G1WB_FORBID_BARRIER OPAQUE static void handler(void *to, const void *from, size_t size) {
  memcpy(to, from, size);
}

TEST(in_a_function_that_forbids_barriers) {
  void *from[WORDS] = {far_value()};
  handler(at(1, 0), from, SIZE);
  CU_ASSERT_EQUAL(g1wb_read_counter(G1WB_CARDS_LOGGED), 0);
  EXPECT_LOGGED(at(1, 0));
}
