/* SPDX-License-Identifier: MIT */
/* kernels NAME COUNT ROUNDS: runs a kernel, checks it, and prints the nanoseconds of its best
   round. */
#include "kernels.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The regions: old nodes, the two arrays, and the nursery. */
enum { REGION = 1 << 20, NODE_REGIONS = 4, SOURCE = 4, TARGET = 5, NURSERY = 6, REGIONS = 8 };
enum { LARGEST_COUNT = 1 << 16 };

static char *heap;
char *young_free, *young_limit;

void *allocate_slowly(void) {
  abort(); /* a round fits in the nursery */
}

static char *region(size_t number) {
  return heap + number * REGION;
}

static bool in_order(const struct node *tree, long *next_key) {
  return !tree || (in_order(tree->left, next_key) && tree->key == (*next_key)++ &&
                   in_order(tree->right, next_key));
}

static bool check_tree(const struct world *world) {
  long keys = 0;
  return in_order(world->result, &keys) && keys == (long)world->count;
}

static bool check_ring(const struct world *world) {
  size_t length = 0;
  const struct node *node = world->old[0];
  do {
    if (node->right->left != node)
      return false;
    node = node->right;
  } while (++length <= world->count && node != world->old[0]);
  return length == world->count;
}

static bool check_random(const struct world *world, size_t i) {
  return world->old[world->order[i]]->left == world->old[i];
}

static bool check_copy(const struct world *world, size_t i) {
  return world->target[i] == world->old[world->order[i]];
}

static bool check_fill(const struct world *world, size_t i) {
  return world->target[i] == world->old[0];
}

static bool check_hash(const struct world *world, size_t i) {
  const struct node *entry = world->target[i % (world->count / 4)];
  while (entry && entry->key != (long)i)
    entry = entry->right;
  return entry && entry->left == world->old[i];
}

static bool check_sort(const struct world *world, size_t i) {
  return i % 16 == 0 || world->source[i - 1]->key < world->source[i]->key;
}

static const struct kernel {
  const char *name;
  void (*run)(struct world *);
  bool (*check_whole)(const struct world *);
  bool (*check_each)(const struct world *, size_t);
} kernels[] = {{"young-tree", kernel_young_tree, check_tree, NULL},
               {"random-stores", kernel_random_stores, NULL, check_random},
               {"relink", kernel_relink, check_ring, NULL},
               {"copy", kernel_copy, NULL, check_copy},
               {"fill", kernel_fill, NULL, check_fill},
               {"search-tree", kernel_search_tree, check_tree, NULL},
               {"hash-table", kernel_hash_table, NULL, check_hash},
               {"sort", kernel_sort, NULL, check_sort}};

static struct world make_world(size_t count) {
  static struct node *old[LARGEST_COUNT];
  static uint32_t order[LARGEST_COUNT];
  uint32_t random = 1;
  for (size_t i = 0, run = count / NODE_REGIONS; i < count; i++) {
    old[i] = (struct node *)region(i / run) + i % run;
    random = random * 1664525 + 1013904223;
    size_t other = (random >> 8) % (i + 1);
    order[i] = order[other];
    order[other] = (uint32_t)i;
  }
  return (struct world){count, old, order, (ref *)region(SOURCE), (ref *)region(TARGET), NULL};
}

/* Leaves every card clean, as a collection would. */
G1WB_NO_BARRIER static void reset(struct world *world) {
  size_t count = world->count;
  for (size_t i = 0; i < count; i++) {
    *world->old[i] =
        (struct node){(long)i, world->old[(i - 1) % count], world->old[(i + 1) % count]};
    world->source[i] = world->old[world->order[i]];
    world->target[i] = NULL;
  }
  young_free = region(NURSERY);
  young_limit = region(REGIONS);
  g1wb_drain(NULL, NULL);
}

/* Applies g1wb_verify_accept or g1wb_verify to the part of each old region that is in use. */
static bool verify(const struct world *world, bool accept) {
  int errors = 0;
  for (size_t i = 0; i < NURSERY; i++) {
    size_t size =
        world->count * (i < NODE_REGIONS ? sizeof(struct node) / NODE_REGIONS : sizeof(ref));
    errors |= accept ? g1wb_verify_accept(region(i), size) : g1wb_verify(region(i), size, NULL);
  }
  return !errors;
}

/* An instruction trace is counted between these two. */
__attribute__((noipa)) static void measure_begin(void) {}
__attribute__((noipa)) static void measure_end(void) {}

static long long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static bool is_correct(const struct kernel *kernel, const struct world *world) {
  bool correct = !kernel->check_whole || kernel->check_whole(world);
  for (size_t i = 0; kernel->check_each && i < world->count; i++)
    correct = correct && kernel->check_each(world, i);
#ifndef NO_BARRIER
  correct = correct && verify(world, false);
#endif
  return correct;
}

int main(int argc, char **argv) {
  const struct kernel *kernel = NULL;
  for (size_t i = 0; argc == 4 && i < sizeof kernels / sizeof *kernels; i++)
    if (strcmp(argv[1], kernels[i].name) == 0)
      kernel = &kernels[i];
  size_t count = kernel ? strtoul(argv[2], NULL, 10) : 0;
  if (count < 64 || count > LARGEST_COUNT || count & (count - 1))
    return fputs("usage: kernels NAME COUNT ROUNDS\n", stderr), 2;

  heap = aligned_alloc(REGION, REGIONS * REGION);
  if (g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = REGIONS * REGION}))
    abort();
  g1wb_set_young(region(NURSERY), (REGIONS - NURSERY) * REGION);
  struct world world = make_world(count);
  g1wb_post_range(heap, 1); /* the thread's one-time registration is not measured */

  long long best = 0;
  for (long round = strtol(argv[3], NULL, 10); round > 0; round--) {
    reset(&world);
    if (round == 1)
      verify(&world, true);
    long long time = -nanoseconds();
    measure_begin();
    kernel->run(&world);
    measure_end();
    time += nanoseconds();
    best = best && best < time ? best : time;
  }
  printf("%lld\n", best);
  return is_correct(kernel, &world) ? EXIT_SUCCESS
                                    : (fputs("wrong result\n", stderr), EXIT_FAILURE);
}
