/* SPDX-License-Identifier: MIT */
/* Stores of one reference, in every way that C can spell them. NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -O3 -Os "-O2 -flto") %reported $flag
// RUN: %control
#include "harness.h"

typedef struct node *G1WB_REF ref;
typedef uintptr_t G1WB_REF word;

struct node {
  long plain;
  struct node *G1WB_REF direct;
  ref next;
  struct node *unannotated;
  word tagged;
  struct {
    ref inner[3];
  } nested;
  struct node *trailing[2] G1WB_REF;
  uintptr_t G1WB_REF words[2];
  ref volatile shared;
  ref flexible[];
};

#define STORE(name, statement)                                                                     \
  OPAQUE static void store_##name(struct node *n, ref v, int i) {                                  \
    (void)i, (void)v;                                                                              \
    statement;                                                                                     \
  }

/* The statement, run with i == 1, must log the card of the slot and no other. */
#define FORM(name, slot, statement)                                                                \
  STORE(name, statement)                                                                           \
  TEST(name) {                                                                                     \
    size_t offset = offsetof(struct node, slot);                                                   \
    for (size_t place = 1024 - sizeof(ref); place <= 1024; place += sizeof(ref)) {                 \
      store_##name(at(1, place - offset), far_value(), 1);                                         \
      EXPECT_LOGGED(at(1, place));                                                                 \
    }                                                                                              \
  }

#define FIELD(object, index) (((word *)(object))[index])

FORM(annotated_member, direct, n->direct = v)                       // wb: slot
FORM(typedef_member, next, n->next = v)                             // wb: slot
FORM(nested_array, nested.inner[1], n->nested.inner[i] = v)         // wb: slot
FORM(annotation_after_array, trailing[1], n->trailing[i] = v)       // wb: slot
FORM(array_of_words, words[1], n->words[i] = (word)v)               // wb: slot
FORM(flexible_member, flexible[1], n->flexible[i] = v)              // wb: slot
FORM(volatile_member, shared, n->shared = v)                        // wb: slot
FORM(through_pointer, next, ref *slot = &n->next; *slot = v)        // wb: slot
FORM(through_typeof, next, typeof(n->next) *s = &n->next; *s = v)   // wb: slot
FORM(cast_of_object, direct, ((ref *)n)[i] = v)                     // wb: slot
FORM(cast_of_bytes, direct, *(ref *)((char *)n + sizeof(long)) = v) // wb: slot
FORM(cast_of_integer, direct, FIELD((uintptr_t)n, i) = (word)v)     // wb: slot
FORM(cast_of_plain_slot, unannotated, *(ref *)&n->unannotated = v)  // wb: slot
FORM(tagged_word, tagged, n->tagged = (word)v | 1)                  // wb: slot
FORM(compound_assignment, tagged, n->tagged |= (word)v)             // wb: slot
FORM(chained, next, n->unannotated = n->next = v)                   // wb: slot
FORM(conditional_slot, next, *(i ? &n->next : &n->direct) = v)      // wb: slot
FORM(in_condition, next, if ((n->next = v)) n->plain++)             // wb: slot
FORM(row_of_vla, flexible[1], ((ref(*)[i])n->flexible)[1][0] = v)   // wb: slot
FORM(asm_register, next, __asm__("" : "=r"(n->next) : "0"(v)))      // wb: slot

STORE(increment, n->tagged++)                           // wb: slot
STORE(asm_memory, __asm__ volatile("" : "+m"(n->next))) // wb: slot

TEST(read_modify_write) {
  struct node *n = at(1, 0);
  G1WB_RAW_STORE(n->tagged, (word)far_value()); // wb: raw-store
  G1WB_RAW_STORE(n->next, far_value());         // wb: raw-store
  EXPECT_NOTHING_LOGGED();
  store_increment(n, NULL, 0);
  EXPECT_LOGGED(&n->tagged);
  store_asm_memory(n, NULL, 0);
  EXPECT_LOGGED(&n->next);
}

/* The asm changes the pointer that its other output is reached through. */
OPAQUE static struct node *store_and_advance(struct node *n, ref v, struct node *other) {
  __asm__("" : "=r"(n->next), "=r"(n) : "0"(v), "1"(other)); // wb: slot
  return n;
}

TEST(asm_with_two_outputs) {
  struct node *n = at(1, 0), *other = at(2, 0);
  store_and_advance(n, far_value(), other);
  EXPECT_LOGGED(n->next ? &n->next : &other->next);
}

OPAQUE static ref drain_and_return(ref v) {
  g1wb_drain(NULL, NULL);
  return v;
}

FORM(result_of_call_that_drains, next, n->next = drain_and_return(v)) // wb: slot

OPAQUE static void set_out_parameter(ref *out, ref v) {
  *out = v; // wb: slot
}

FORM(out_parameter, next, set_out_parameter(&n->next, v))

OPAQUE static void store_what_needs_none(struct node *n, ref v, int length) {
  struct node local;
  ref variable_length[length];
  n->unannotated = v;
  n->plain = (long)v;
  n->next = NULL;         // wb: null
  n->tagged = 0;          // wb: null
  local.next = v;         // wb: automatic
  variable_length[0] = v; // wb: automatic
  __asm__ volatile("" : : "r"(&local), "r"(variable_length));
}

G1WB_NO_BARRIER static inline void collector_store(struct node *n, ref v) {
  n->next = v; // wb: no-barrier
}

static inline void mutator_store(struct node *n, ref v) {
  n->next = v; // wb: slot
}

OPAQUE static void store_both_inlined(struct node *quiet, struct node *logged, ref v) {
  collector_store(quiet, v);
  mutator_store(logged, v);
}

OPAQUE G1WB_NO_BARRIER static void collector_calling_mutator(struct node *a, struct node *b,
                                                             ref v) {
  a->next = v; // wb: no-barrier
  mutator_store(b, v);
}

OPAQUE static void raw_store_with_a_store_inside(struct node *quiet, struct node *logged, ref v) {
  G1WB_RAW_STORE(quiet->next, logged->next = v); // wb: slot raw-store
}

TEST(only_what_is_excused_has_no_barrier) {
  struct node *quiet = at(1, 0), *logged = at(2, 0);
  store_what_needs_none(quiet, far_value(), 2);
  EXPECT_NOTHING_LOGGED();
  store_both_inlined(quiet, logged, far_value());
  EXPECT_LOGGED(&logged->next);
  collector_calling_mutator(quiet, logged, far_value());
  EXPECT_LOGGED(&logged->next);
  raw_store_with_a_store_inside(quiet, logged, at(3, 0));
  CU_ASSERT_PTR_EQUAL(quiet->next, at(3, 0));
  EXPECT_LOGGED(&logged->next);
}

static _Alignas(1 << 20) ref static_heap[(2 << 20) / sizeof(ref)];

OPAQUE static void store_into_static_array(ref v) {
  static_heap[100] = v; // wb: slot
}

TEST(the_heap_may_be_a_static_array) {
  g1wb_shutdown();
  CU_ASSERT_FATAL(!g1wb_init(&(struct g1wb_config){.heap = static_heap, .heap_size = 2 << 20}));
  store_into_static_array(far_value());
  CU_ASSERT_EQUAL(g1wb_drain(NULL, NULL), 1);
}

typedef uintptr_t G1WB_REF any_word;
typedef any_word __attribute__((mode(pointer))) moded_word;

OPAQUE static void store_moded(moded_word *slot, uintptr_t v) {
  *slot = v; // wb: slot
}

TEST(a_mode_keeps_the_annotation_of_its_typedef) {
  store_moded(at(1, 0), (uintptr_t)far_value());
  EXPECT_LOGGED(at(1, 0));
}
