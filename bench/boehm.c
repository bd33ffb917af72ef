/* SPDX-License-Identifier: MIT */
/* boehm [GARBAGE]: an ordinary libgc program. It keeps a large table of trees alive, and replaces a
   random one after every GARBAGE short-lived ones. */
#include <gc/gc.h>
#include <stdio.h>
#include <stdlib.h>

enum { TREES = 1 << 16, KEPT_DEPTH = 3, GARBAGE_DEPTH = 4, STEPS = 400000 };

struct tree {
  struct tree *left, *right;
  long key;
};

static struct tree *grow(int depth, long key) {
  struct tree *tree = GC_NEW(struct tree);
  tree->key = key;
  if (depth) {
    tree->left = grow(depth - 1, key);
    tree->right = grow(depth - 1, key);
  }
  return tree;
}

static void check(const struct tree *tree, int depth, long key) {
  if (!tree || tree->key != key) {
    fputs("a live tree was collected\n", stderr);
    exit(EXIT_FAILURE);
  }
  if (depth) {
    check(tree->left, depth - 1, key);
    check(tree->right, depth - 1, key);
  }
}

int main(int argc, char **argv) {
  long garbage = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  GC_INIT();
  struct tree **table = GC_MALLOC(TREES * sizeof *table);
  for (long key = 0; key < TREES; key++)
    table[key] = grow(KEPT_DEPTH, key);

  for (long step = 0; step < STEPS; step++) {
    check(grow(GARBAGE_DEPTH, -1), GARBAGE_DEPTH, -1);
    long key = random() % TREES;
    if (step % garbage == 0)
      table[key] = grow(KEPT_DEPTH, key);
  }
  for (long key = 0; key < TREES; key++)
    check(table[key], KEPT_DEPTH, key);
  return EXIT_SUCCESS;
}
