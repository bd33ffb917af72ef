/* SPDX-License-Identifier: MIT */
/* services FILE: times a snapshot of 10 million objects, and then chains of ephemerons. */
#include "memory.h"

#include <sys/resource.h>

typedef struct node *G1WB_REF node_ref;
struct node {
  node_ref next, other;
};
static node_ref first;
static reference *G1WB_REF links;

static long resident_mib(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss >> 10;
}

__attribute__((noinline)) static void make_chain(int64_t length) {
  node_ref *keys = G1WB_NEW_ARRAY(node_ref, (size_t)length + 1);
  links = g1wb_gc_alloc_slots((size_t)length);
  for (int64_t i = 0; i <= length; i++) {
    node_ref key = G1WB_NEW(struct node);
    keys[i] = key;
  }
  for (int64_t i = 0; i < length; i++) {
    void *link = g1wb_gc_ephemeron_new(keys[i * 7919 % length], keys[i * 7919 % length + 1]);
    links[i] = link;
  }
  first = keys[0];
  for (int64_t i = 0; i <= length; i++)
    ((node_ref volatile *)keys)[i] = NULL;
}

static double collection_ms(int64_t length) {
  struct watch watch = {0};
  make_chain(length);
  g1wb_gc_collect();
  read_watch(&watch);
  g1wb_gc_collect();
  read_watch(&watch);
  return g1wb_gc_ephemeron_value(links[length - 1]) ? watch.longest : -1;
}

int main(int argc, char **argv) {
  for (int i = 0; i < 10000000; i++) {
    node_ref node = G1WB_NEW(struct node);
    node->next = node->other = first;
    first = node;
  }
  struct watch watch = {0};
  long before = resident_mib();
  read_watch(&watch);
  if (argc != 2 || g1wb_gc_write_snapshot(argv[1]) != 0)
    return EXIT_FAILURE;
  read_watch(&watch);
  printf("A snapshot of 10 million objects with two edges each takes %.1f s, and raises the %ld "
         "MiB that are resident to %ld.\n",
         watch.longest / 1e3, before, resident_mib());
  double shorter = collection_ms(100000), longer = collection_ms(1000000);
  printf("A full collection of a shuffled chain of ephemerons takes %.0f ms for 100,000, and %.0f "
         "ms for a million.\n",
         shorter, longer);
}
