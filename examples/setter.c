/* SPDX-License-Identifier: MIT */
/* See the barrier with: g1wb-diff setter.c */
#include <g1wb.h>

typedef struct node *G1WB_REF node_ref;

struct node {
  node_ref next;
  long value;
};

void set_next(struct node *n, node_ref v) {
  n->next = v;
}
