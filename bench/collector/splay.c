/* SPDX-License-Identifier: MIT */
/* A splay tree of 200,000 keys, each with a payload of 3 pairs and 4 small arrays of numbers. Each
   of 400,000 steps adds a key and removes one, and so rewrites dozens of old nodes. */
#include "memory.h"

enum { KEYS = 200000, STEPS = 400000, PAYLOAD_DEPTH = 2 };

typedef struct node *REF tree;
struct node {
  tree left, right;
  reference payload;
  int64_t key;
};
USES_NODES

/* Brings the key, or a neighbour of it, to the root. */
static tree splay(tree node, int64_t key) {
  struct node sides = {0}; /* its right has the smaller keys, and its left the greater */
  tree greatest_smaller = &sides, least_greater = &sides;
  for (tree next; key != node->key; node = next)
    if (key < node->key) {
      if ((next = node->left) && key < next->key) {
        node->left = next->right;
        next->right = node;
        node = next;
      }
      if (!(next = node->left))
        break;
      least_greater = least_greater->left = node;
    } else {
      if ((next = node->right) && key > next->key) {
        node->right = next->left;
        next->left = node;
        node = next;
      }
      if (!(next = node->right))
        break;
      greatest_smaller = greatest_smaller->right = node;
    }
  greatest_smaller->right = node->left;
  least_greater->left = node->right;
  node->left = sides.right;
  node->right = sides.left;
  return node;
}

static void *new_payload(int depth, int64_t key) {
  if (!depth)
    return new_numbers(6 + key % 8, key);
  void *first = new_payload(depth - 1, key), *second = new_payload(depth - 1, key >> depth);
  reference *pair = NEW_ARRAY(2);
  pair[0] = first;
  pair[1] = second;
  return (void *)pair;
}

/* It is the payload's last use. */
static int64_t add_up(void *payload, int depth) {
  const reference *pair = payload;
  int64_t sum = depth ? add_up(pair[0], depth - 1) + add_up(pair[1], depth - 1)
                      : ((const int64_t *)payload)[1];
  FREE(payload);
  return sum;
}

static tree insert(tree root, int64_t key) {
  void *payload = new_payload(PAYLOAD_DEPTH, key >> 24);
  tree left = NULL, right = NULL;
  if (root && key < (root = splay(root, key))->key) {
    left = root->left;
    right = root;
    root->left = NULL;
  } else if (root) {
    left = root;
    right = root->right;
    root->right = NULL;
  }
  tree node = NEW_NODE();
  *node = (struct node){left, right, payload, key};
  return node;
}

int main(int argc, char **argv) {
  int keys = KEYS * argument(argc, argv, 2), steps = keys / KEYS * STEPS;
  struct watch watch = {0};
  tree root = NULL;
  int64_t sum = 0;
  for (int i = 0; i < keys + steps; i++) {
    root = insert(root, random_below(INT32_MAX) << 24 | i);
    if (i >= keys) {
      tree gone = splay(root, random_below(INT32_MAX) << 24);
      root = gone->left ? splay(gone->left, gone->key) : gone->right;
      if (gone->left)
        root->right = gone->right;
      sum += add_up(gone->payload, PAYLOAD_DEPTH);
      FREE(gone);
    }
    if (i % 128 == 0)
      read_watch(&watch);
  }
  return report(sum, watch.longest, keys + steps);
}
