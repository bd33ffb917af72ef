/* SPDX-License-Identifier: MIT */
/* Builds many short-lived trees beside one that lives long. There is no barrier in this source. */
#include "workload.h"

typedef struct tree *G1WB_REF tree_ref;

struct tree {
  struct gc_header header;
  tree_ref left, right;
  long depth;
};

/* The plugin drops these barriers: the node is young, and nothing can collect before the stores. */
static tree_ref build_from_leaves(long depth) {
  tree_ref left = depth ? build_from_leaves(depth - 1) : NULL;
  GC_ROOT(left);
  tree_ref right = depth ? build_from_leaves(depth - 1) : NULL;
  GC_ROOT(right);
  tree_ref node = gc_allocate(sizeof *node, 2);
  node->left = left;
  node->right = right;
  node->depth = depth;
  return node;
}

/* Here a node may have become old while its children were built, so the barriers stay. */
static tree_ref build_from_root(long depth) {
  tree_ref node = gc_allocate(sizeof *node, 2);
  GC_ROOT(node);
  node->depth = depth;
  if (depth) {
    tree_ref child = build_from_root(depth - 1); /* first, since it may move the node */
    node->left = child;
    child = build_from_root(depth - 1);
    node->right = child;
  }
  return node;
}

static bool is_complete(const struct tree *node, long depth) {
  if (!node || node->depth != depth)
    return false;
  if (!depth)
    return !node->left && !node->right;
  return is_complete(node->left, depth - 1) && is_complete(node->right, depth - 1);
}

int main(int argc, char **argv) {
  long depth = start_workload(argc, argv, 16, 19);
  tree_ref long_lived = build_from_root(depth);
  GC_ROOT(long_lived);

  bool correct = true;
  for (long small = depth % 4; small <= depth; small += 4)
    for (long i = 0; i < 1L << (depth - small); i++)
      correct &= is_complete(build_from_leaves(small), small);
  gc_collect(true);
  return finish_workload("binary trees", correct && is_complete(long_lived, depth));
}
