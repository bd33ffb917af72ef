/* SPDX-License-Identifier: MIT */
/* What is known of a value or of a later store, each with its near miss. */
// REQUIRES: cunit
// RUN: %each(-O2 -O3) export EXACT=1 && %reported $flag
// RUN: %control
#include "harness.h"

typedef struct node *G1WB_REF ref;
typedef uintptr_t G1WB_REF word;
struct node {
  ref next;
  word tagged;
  long key;
};

static struct node sentinel;
static struct node could_be_the_heap[(1 << 20) / sizeof(struct node) + 1];

OPAQUE static void collect(void) {
  EXPECT_LOGGED(at(1, 0));
}

static inline void set_next(struct node *n, ref v) {
  n->next = v; // wb: automatic null
}

/* The statements must log the node's card, or must not. */
#define CASE(name, logs, statements)                                                               \
  OPAQUE static void store_##name(struct node *n, ref v, ref maybe) {                              \
    (void)v, (void)maybe;                                                                          \
    statements;                                                                                    \
  }                                                                                                \
  TEST(name) {                                                                                     \
    store_##name(at(1, 0), far_value(), NULL);                                                     \
    CU_ASSERT(logged_range(at(1, 0), logs));                                                       \
    g1wb_drain(NULL, NULL);                                                                        \
    reference_store(at(1, 0), far_value());                                                        \
    EXPECT_LOGGED(at(1, 0));                                                                       \
  }

OPAQUE static void reference_store(struct node *n, ref v) {
  n->next = v; // wb: inline
}

/* clang-format off */
CASE(tested, true, if (v) n->next = v)                             // wb: non-null
CASE(used_before, true, v->key++; n->next = v)                     // wb: non-null
CASE(used_after, true, n->next = v; v->key++)                      // wb: non-null
CASE(other_one_tested, false, if (v) n->next = maybe)              // wb: inline
CASE(used_only_sometimes, false, n->next = maybe; if (!v) maybe->key++) /* NOLINT: v is not null */ // wb: inline

CASE(small_static, false, n->next = &sentinel)                     // wb: outside-heap
CASE(string, false, n->tagged = (word) "text")                     // wb: outside-heap
CASE(small_integer, false, n->tagged = 1)                          // wb: outside-heap
CASE(large_static, true, n->next = could_be_the_heap)              // wb: non-null
CASE(large_integer, true, n->tagged = 1 << 20)                     // wb: non-null

CASE(known_after_inlining, false, struct node local; set_next(&local, v); set_next(n, NULL))

CASE(overwritten, false, n->next = v; n->key++; n->next = maybe)   // wb: overwritten inline
CASE(cleared, false, n->next = v; n->next = NULL)                  // wb: overwritten null
CASE(overwritten_sometimes, true, n->next = v; if (maybe) n->next = maybe) // wb: inline non-null
CASE(overwritten_raw, true, n->next = v; G1WB_RAW_STORE(n->next, v)) // wb: inline raw-store
CASE(neighbour_written, true, n->next = v; n->tagged = (word)maybe) // wb: shared shared
/* clang-format on */

OPAQUE static void overwrite_after_collection(struct node *n, ref v, ref later) {
  n->next = v; // wb: inline
  collect();
  n->next = later; // wb: inline
}

TEST(a_collection_sees_the_first_store) {
  overwrite_after_collection(at(1, 0), far_value(), NULL);
  EXPECT_NOTHING_LOGGED();
}
