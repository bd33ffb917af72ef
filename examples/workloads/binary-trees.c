/* SPDX-License-Identifier: MIT */
/* Builds many short-lived trees beside one that lives long. This source has no barrier and no root.
 */
#include "workload.h"

typedef struct tree *G1WB_REF tree_ref;

struct tree {
  tree_ref left, right;
  long depth;
};

static void trace(void *object, g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS((struct tree *)object, visit, data);
}

/* The plugin drops these barriers: the node is young, and nothing can collect before the stores. */
static tree_ref build_from_leaves(long depth) {
  tree_ref left = depth ? build_from_leaves(depth - 1) : NULL;
  tree_ref right = depth ? build_from_leaves(depth - 1) : NULL;
  tree_ref node = or_exit(g1wb_gc_alloc(sizeof *node));
  node->left = left;
  node->right = right;
  node->depth = depth;
  return node;
}

/* Here a node may have become old while its children were built, so the barriers stay. */
static tree_ref build_from_root(long depth) {
  tree_ref node = or_exit(g1wb_gc_alloc(sizeof *node));
  node->depth = depth;
  if (depth) {
    node->left = build_from_root(depth - 1);
    node->right = build_from_root(depth - 1);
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
  long depth = start_workload(argc, argv, 16, 24, (struct g1wb_gc_config){.trace = trace});
  tree_ref long_lived = build_from_root(depth);

  bool correct = true;
  for (long small = depth % 4; small <= depth; small += 4)
    for (long i = 0; i < 1L << (depth - small); i++)
      correct &= is_complete(build_from_leaves(small), small);
  return finish_workload("binary trees", correct && is_complete(long_lived, depth));
}
