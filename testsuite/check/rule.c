/* SPDX-License-Identifier: MIT */
/* Which stores are findings. Each exemption stands beside a near miss. */
// REQUIRES: checker
// RUN: %each(-O0 -O2 "-O3 -flto" "-O2 -save-temps=obj" "-O2 -g0" "-O2 -DTRACED") %check-cc $flag %s -o %t && %S/compare-findings %s %run %t
// RUN: %check-cc -O2 %arg-barrier=none %s -o %t && not %run %t 2>%t.err && not grep 'write barrier' %t.err
// NOLINT-FILE: it leaks, and calls what only --check-barriers declares
#include "Inputs/toy.h"

#include <stdatomic.h>
#include <string.h>

/* Each case gets objects that are no longer new. */
#define CASE(name)                                                                                 \
  static void name(ref a, ref b, ref v, ref w);                                                    \
  __attribute__((constructor)) static void run_##name(void) {                                      \
    ref a = new_object(), b = new_object(), v = new_object(), w = new_object();                    \
    safepoint();                                                                                   \
    name(a, b, v, w);                                                                              \
    safepoint();                                                                                   \
  }                                                                                                \
  static void name(ref a __attribute__((unused)), ref b __attribute__((unused)),                   \
                   ref v __attribute__((unused)), ref w __attribute__((unused)))

CASE(the_barrier_may_come_before_or_after) {
  a->left = v;
  barrier(a, v);
  barrier(b, w);
  b->left = w;
}

CASE(it_must_name_the_owner_and_the_value) {
  a->left = v; // FOUND
  barrier(a, w);
  barrier(b, v);
}

CASE(one_for_the_whole_owner_covers_all_values) {
  a->left = v;
  a->right = w;
  barrier_for_all(a);
  b->left = v; // FOUND
}

CASE(it_must_come_within_the_epoch) {
  barrier(a, v);
  safepoint();
  a->left = v; // FOUND
  b->left = w; // FOUND
  safepoint();
  barrier(b, w);
}

CASE(an_emergency_collection_only_ages) {
  ref young = new_object();
  young->left = v;
  a->left = v;
  emergency_collection();
  barrier(a, v);
  young->right = w; // FOUND
}

CASE(a_new_owner_needs_none) {
  ref young = new_object();
  young->left = v;
  new_object();
  young->right = w; // FOUND
}

CASE(a_value_that_is_gone_needs_none) {
  a->left = v;
  a->left = NULL;
  b->left = v;
  b->left = w; // FOUND
  v->boxed = w;
  v->real = 1.5;
}

CASE(a_value_that_the_owner_held_needs_none) {
  a->left = v, barrier(a, v);
  b->left = w, barrier(b, w);
  safepoint();
  a->right = v;
  b->left = NULL;
  b->right = w;
  safepoint();
  b->right = NULL;
  safepoint();
  b->left = w; // FOUND
}

CASE(a_value_that_came_in_this_epoch_was_not_held) {
  a->left = v;
  a->right = a->left; // FOUND
  a->left = NULL;
}

CASE(roots_and_immortals_need_none) {
  static ref variable;
  g1wb_check_root(a);
  a->left = w;
  g1wb_check_immortal(v);
  b->left = v;
  b->right = b;
  b->ignored = w;
  variable = a;
  g1wb_check_root_variable(&variable, 1);
  w->left = a;
  safepoint();
  g1wb_check_root_variable(&variable, 0);
  v->left = a; // FOUND
}

typedef unsigned long __attribute__((may_alias)) word;

CASE(every_form_of_store_counts) {
  SET(a->left, v); // FOUND
  struct object copy = {.right = w};
  *b = copy;                             // FOUND
  memcpy(&v->left, &w, sizeof w);        // FOUND
  atomic_store((_Atomic ref *)w, a);     // FOUND
  *(word *)&w->right = (unsigned long)b; // FOUND
}

CASE(a_block_belongs_to_the_object_that_points_to_it) {
  a->items = malloc(4 * sizeof(ref));
  a->items[0] = v; // FOUND
  ref *loose = malloc(sizeof(ref));
  *loose = v;
  b->links = calloc(1, sizeof(struct link));
  b->links->next = calloc(1, sizeof(struct link));
  b->links->next->item = w; // FOUND
}

CASE(giving_a_filled_block_is_a_store) {
  ref *first = malloc(sizeof(ref)), *second = malloc(sizeof(ref));
  *first = *second = v;
  safepoint();
  a->items = first;
  barrier(a, v);
  b->items = second; // FOUND
}

CASE(a_shared_block_needs_a_barrier_for_each_owner) {
  a->items = b->items = calloc(1, sizeof(ref));
  a->items[0] = v; // FOUND
  barrier(a, v);
  safepoint();
  b->items = NULL;
  safepoint();
  a->items[0] = w;
  barrier(a, w);
}

CASE(sharing_a_block_takes_nothing_from_its_first_owner) {
  a->items = malloc(sizeof(ref));
  a->items[0] = v, barrier(a, v);
  safepoint();
  b->items = a->items;
  a->left = a->items[0];
  a->items[0] = NULL;
}

CASE(a_block_that_comes_back_is_given_anew) {
  a->items = malloc(sizeof(ref));
  a->items = realloc(a->items, 1 << 20);
  a->links = calloc(1, sizeof(struct link));
  a->links->next = calloc(1, sizeof(struct link));
  a->items[0] = v, a->links->next->item = w, barrier_for_all(a);
  safepoint();
  b->items = a->items, b->links = a->links, barrier_for_all(b);
  a->items = NULL, a->links = NULL;
  safepoint();
  a->items = b->items; // FOUND
  a->links = b->links; // FOUND
}

CASE(a_second_pointer_to_a_block_gives_nothing) {
  a->right = malloc(sizeof(struct object));
  free(a->right);
  a->items = malloc(sizeof(struct object)); /* `right` dangles into it */
  a->items[0] = v, barrier(a, v);
  a->right = NULL;
  for (int i = 0; i < 3; i++) {
    safepoint();
    a->links = (struct link *)a->items;
    a->links = NULL;
  }
  safepoint();
  a->items[0] = w; // FOUND
}

CASE(leftovers_in_new_memory_are_no_references) {
  ref *old = malloc(8 * sizeof(ref));
  *(ref volatile *)&old[4] = v;
  free(old);
  a->items = malloc(8 * sizeof(ref));
  a->items[0] = NULL;
  safepoint();
  a->left = v; // FOUND
}

CASE(an_obligation_follows_realloc) {
  a->items = malloc(sizeof(ref));
  a->items[0] = v; // FOUND
  a->items = realloc(a->items, 1 << 20);
}

CASE(a_rehash_needs_none) {
  a->items = malloc(2 * sizeof(ref));
  a->items[0] = v, a->items[1] = w, barrier_for_all(a);
  safepoint();
  ref *old = a->items;
  a->items = malloc(4 * sizeof(ref));
  a->items[0] = old[1], a->items[3] = old[0];
  free(old);
  safepoint();
  a->left = a->items[3];
  a->items = realloc(a->items, sizeof(ref));
}

CASE(a_dead_owner_needs_none) {
  a->left = v;
  free(a);
}

static void *swapped[2];

static void *new_address(void *object) {
  return object == swapped[0] ? swapped[1] : object == swapped[1] ? swapped[0] : object;
}

CASE(what_is_known_of_an_object_moves_with_it) {
  g1wb_check_root(a);
  swapped[0] = a, swapped[1] = b;
  g1wb_check_moved(new_address);
  a->left = v; // FOUND
  b->left = v;
}

CASE(a_long_epoch_keeps_what_is_open) {
  b->left = w; // FOUND
  for (int i = 0; i < 10000; i++)
    a->left = i % 2 ? v : w;
  a->left = NULL;
}

CASE(a_loop_is_one_finding) {
  for (int i = 0; i < 100; i++)
    a->left = new_object(); // FOUND
}

#ifdef TRACED
CASE(a_slot_that_is_not_traced_needs_none) {
  a->cache = v;
  b->left = w, barrier(b, w);
  safepoint();
  b->cache = w;
}
#endif

int main(void) {
  return 0;
}
