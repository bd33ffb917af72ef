/* SPDX-License-Identifier: MIT */
/* A header that the tests include as a system header. */
#include <g1wb.h>

struct node {
  struct node *G1WB_REF next;
};

static inline void assign(struct node **slot, struct node *value) {
  *slot = value;
}

static inline void set_plainly(struct node *node, struct node *value) {
  assign(&node->next, value);
}

static inline void copy(struct node *to, const void *from) {
  __builtin_memcpy(to, from, sizeof *to);
}
