/* SPDX-License-Identifier: MIT */
/* An ordinary libgc program. It keeps a large table of trees alive, and replaces random ones while
   it makes short-lived garbage. It prints: seconds, the longest pause in ms, the heap in MB, the
   number of collections, and how libgc finds dirty pages. */
#include <gc/gc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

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

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static const char *dirty_pages(void) {
  struct sigaction fault;
  sigaction(SIGSEGV, NULL, &fault);
  if (!GC_is_incremental_mode())
    return "none";
  if (fault.sa_handler != SIG_DFL)
    return "mprotect";
  return GC_get_manual_vdb_allowed() ? "manual" : "soft-dirty";
}

int main(void) {
  GC_INIT();
  struct tree **table = GC_MALLOC(TREES * sizeof *table);
  for (long key = 0; key < TREES; key++)
    table[key] = grow(KEPT_DEPTH, key);

  double step_began = now();
  double longest_pause = 0;
  for (long step = 0; step < STEPS; step++) {
    check(grow(GARBAGE_DEPTH, -1), GARBAGE_DEPTH, -1);
    long key = random() % TREES;
    table[key] = grow(KEPT_DEPTH, key);
    if (step % 64 == 0) { /* reading this clock is a system call */
      double time = now();
      if (time - step_began > longest_pause)
        longest_pause = time - step_began;
      step_began = time;
    }
  }
  for (long key = 0; key < TREES; key++)
    check(table[key], KEPT_DEPTH, key);
  printf("%.3f %.1f %.0f %lu %s\n", now(), 1e3 * longest_pause, (double)GC_get_heap_size() / 1e6,
         (unsigned long)GC_get_gc_no(), dirty_pages());
  return EXIT_SUCCESS;
}
