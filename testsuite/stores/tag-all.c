/* SPDX-License-Identifier: MIT */
/* tag=all and tag=words, on source with no annotation. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -O3 -Os "-O2 -flto") %reported $flag %arg-tag=all
// RUN: %execute -O2 %arg-tag=words -DWORDS
// RUN: %control %arg-tag=all
#include "harness.h"

#include <string.h>

struct node {
  struct node *next;
  const char *name;
  void (*callback)(void);
  uintptr_t bits;
};

OPAQUE static void set_pointers(struct node *n, struct node *m, void *v) {
  n->next = v; // wb: slot
  m->name = v; // wb: slot
}

OPAQUE static void set_others(struct node *n, struct node *m, void *v) {
  n->callback = (void (*)(void))v;
  m->bits = (uintptr_t)v;
}

TEST(data_pointers_are_references) {
  struct node *n = at(1, 0), *m = at(2, 0);
  set_pointers(n, m, far_value());
  EXPECT_LOGGED(n, m);
  set_others(n, m, far_value());
#ifdef WORDS
  EXPECT_LOGGED(m);
#else
  EXPECT_NOTHING_LOGGED();
#endif
}

OPAQUE static void copy(void *untyped, char *bytes, double *numbers, const void *from,
                        size_t size) {
  memcpy(untyped, from, size); // wb: range
  memmove(bytes, from, size);  // wb: range
  memcpy(numbers, from, size);
}

OPAQUE static void copy_node(struct node *to, const struct node *from) {
  *to = *from; // wb: slot slot
}

TEST(copies_to_memory_of_unknown_type) {
  struct node from = {.next = far_value()};
  copy(at(1, 1), at(2, 0), at(3, 0), &from, sizeof from);
  copy_node(at(4, 0), &from);
  EXPECT_LOGGED(at(1, 1), at(2, 0), at(4, 0));
}
