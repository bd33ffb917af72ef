/* SPDX-License-Identifier: MIT */
/* Each of one or two threads keeps a tree of 32 MB. Together they make 117 million
   nodes in short-lived trees of depth 4 to 16, half from the root and half from the leaves. */
#include "memory.h"

enum { KEPT_DEPTH = 19, NODES_PER_DEPTH = 16 << 20, WATCHED_DEPTH = 8, DEPTHS = 7 };

typedef struct node *REF tree;
struct node {
  tree left, right;
  int64_t value;
};
USES_NODES

struct job {
  _Alignas(128) struct watch watch;
  int64_t sum;
  int nodes_per_depth, scale;
};

static inline tree new_node(tree left, tree right, int64_t value) {
  tree node = NEW_NODE();
  node->left = left;
  node->right = right;
  node->value = value;
  return node;
}

static tree from_leaves(struct watch *watch, int depth) {
  if (!depth)
    return new_node(NULL, NULL, 1);
  if (depth == WATCHED_DEPTH)
    read_watch(watch);
  tree left = from_leaves(watch, depth - 1), right = from_leaves(watch, depth - 1);
  return new_node(left, right, depth);
}

static void grow(struct watch *watch, tree node, int depth) {
  if (!depth)
    return;
  if (depth == WATCHED_DEPTH)
    read_watch(watch);
  tree left = new_node(NULL, NULL, depth), right = new_node(NULL, NULL, 2);
  node->left = left;
  node->right = right;
  grow(watch, left, depth - 1);
  grow(watch, right, depth - 1);
}

/* It is the tree's last use. */
static int64_t add_up(struct watch *watch, tree node, int depth) {
  if (depth == WATCHED_DEPTH)
    read_watch(watch);
  int64_t sum = node->value;
  if (node->left)
    sum += add_up(watch, node->left, depth - 1) + add_up(watch, node->right, depth - 1);
  FREE(node);
  return sum;
}

__attribute__((noinline)) static int64_t build_both_ways(struct watch *watch, int depth) {
  tree root = new_node(NULL, NULL, 3);
  grow(watch, root, depth);
  int64_t sum = add_up(watch, root, depth);
  return sum + add_up(watch, from_leaves(watch, depth), depth);
}

static void *work(void *data) {
  struct job *job = data;
  reference *kept = NEW_ARRAY(job->scale);
  for (int i = 0; i < job->scale; i++) {
    tree one = from_leaves(&job->watch, KEPT_DEPTH);
    kept[i] = one;
  }
  for (int depth = 4; depth <= 16; depth += 2)
    for (int i = 0; i < job->nodes_per_depth >> (depth + 2); i++) {
      job->sum += build_both_ways(&job->watch, depth);
      if (depth < WATCHED_DEPTH && i % 8 == 0)
        read_watch(&job->watch);
    }
  for (int i = 0; i < job->scale; i++)
    job->sum += add_up(&job->watch, kept[i], KEPT_DEPTH);
  FREE((void *)kept);
  return NULL;
}

static void *join(void *thread) {
  pthread_join(*(pthread_t *)thread, NULL);
  return NULL;
}

int main(int argc, char **argv) {
  int threads = argument(argc, argv, 1) == 2 ? 2 : 1, scale = argument(argc, argv, 2);
  struct job own = {.nodes_per_depth = NODES_PER_DEPTH / threads, .scale = scale}, other = own;
  pthread_t thread;
  if (threads == 2 && pthread_create(&thread, NULL, work, &other) != 0)
    return EXIT_FAILURE;
  work(&own);
  if (threads == 2)
    WAIT(join, &thread);
  return report(own.sum + other.sum,
                own.watch.longest > other.watch.longest ? own.watch.longest : other.watch.longest,
                (int64_t)DEPTHS * NODES_PER_DEPTH + ((int64_t)threads * scale << (KEPT_DEPTH + 1)));
}
