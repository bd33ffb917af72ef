/* SPDX-License-Identifier: MIT */
/* Inserts and removes keys in a splay tree, whose rotations rewrite old objects all the time. A
   plain array of flags says which keys the tree should hold. */
#include "workload.h"

typedef struct node *G1WB_REF node_ref;
typedef struct payload *G1WB_REF payload_ref;

struct payload {
  long square;
};

enum { LEFT, RIGHT };

struct node {
  node_ref child[2];
  payload_ref payload;
  long key;
};

static void trace(void *object, g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS((struct node *)object, visit, data);
}

/* Brings the key, or a neighbour of it, to the root. */
static node_ref splay(node_ref root, long key) {
  /* The trees of smaller and larger keys grow at these slots, which begin on the stack. */
  node_ref side_tree[2] = {NULL, NULL};
  node_ref *end[2] = {&side_tree[LEFT], &side_tree[RIGHT]};
  while (key != root->key) {
    int way = key > root->key;
    node_ref next = root->child[way];
    if (next && key != next->key && (key > next->key) == way) {
      root->child[way] = next->child[!way];
      next->child[!way] = root;
      root = next;
      next = root->child[way];
    }
    if (!next)
      break;
    *end[!way] = root;
    end[!way] = &root->child[way];
    root = next;
  }
  for (int side = LEFT; side <= RIGHT; side++) {
    *end[side] = root->child[side];
    root->child[side] = side_tree[side];
  }
  return root;
}

static node_ref insert(node_ref root, long key) {
  payload_ref payload = or_exit(g1wb_gc_alloc_bytes(sizeof *payload));
  payload->square = key % 1000 * (key % 1000);
  node_ref node = or_exit(g1wb_gc_alloc(sizeof *node));
  node->payload = payload;
  node->key = key;
  if (root) {
    int way = key > root->key;
    node->child[way] = root->child[way];
    node->child[!way] = root;
    root->child[way] = NULL;
  }
  return node;
}

static node_ref remove_root(node_ref root) {
  if (!root->child[LEFT])
    return root->child[RIGHT];
  node_ref left = splay(root->child[LEFT], root->key);
  left->child[RIGHT] = root->child[RIGHT];
  return left;
}

/* Inserts the key if it is absent, and else removes it. Says whether it was there. */
static bool toggle(node_ref *root, long key) {
  node_ref top = *root ? splay(*root, key) : NULL;
  bool found = top && top->key == key;
  if (found && top->payload->square != key % 1000 * (key % 1000))
    return false;
  top = found ? remove_root(top) : insert(top, key);
  *root = top;
  return found;
}

int main(int argc, char **argv) {
  long keys = start_workload(argc, argv, 50000, 5000000, (struct g1wb_gc_config){.trace = trace});
  bool *present = calloc((size_t)keys, sizeof *present);
  node_ref root = NULL;

  bool correct = present;
  uint32_t random = 1;
  for (long step = 0; correct && step < 10 * keys; step++) {
    long key = (long)next_random(&random) % keys;
    correct = toggle(&root, key) == present[key];
    present[key] = !present[key];
  }
  for (long key = 0; correct && key < keys; key++)
    correct = toggle(&root, key) == present[key];
  free(present);
  return finish_workload("splay tree", correct);
}
