/* SPDX-License-Identifier: MIT */
/* The kernels themselves, which are compiled once for each barrier that is compared. */
#include "kernels.h"

G1WB_YOUNG_ALLOC static inline struct node *allocate(long key) {
  struct node *node = (struct node *)young_free;
  if (young_free + sizeof *node <= young_limit)
    young_free += sizeof *node;
  else
    node = allocate_slowly();
  *node = (struct node){.key = key};
  return node;
}

static ref build_tree(size_t first, size_t end) {
  if (first == end)
    return NULL;
  size_t middle = first + (end - first) / 2;
  ref left = build_tree(first, middle);
  ref right = build_tree(middle + 1, end);
  struct node *node = allocate((long)middle);
  node->left = left;
  node->right = right;
  return node;
}

void kernel_young_tree(struct world *world) {
  world->result = build_tree(0, world->count);
}

void kernel_random_stores(struct world *world) {
  struct node **old = world->old;
  const uint32_t *order = world->order;
  size_t count = world->count;
  for (size_t pass = 0; pass < 4; pass++)
    for (size_t i = 0; i < count; i++)
      STORE(old[order[i]]->left, old[i]);
}

/* The old nodes are a ring. Each chosen one changes places with its successor. */
void kernel_relink(struct world *world) {
  for (size_t i = 0; i < world->count; i++) {
    struct node *node = world->old[world->order[i]];
    struct node *before = node->left, *next = node->right, *after = next->right;
    LINK(before, next);
    LINK(next, node);
    LINK(node, after);
  }
}

/* The arrays have 1 to 64 slots, so short ones count too. */
static size_t array_length(const struct world *world, size_t number, size_t first) {
  size_t length = world->order[number] % 64 + 1;
  return length < world->count - first ? length : world->count - first;
}

__attribute__((noinline)) static void copy(ref *to, const ref *from, size_t length) {
  for (size_t i = 0; i < length; i++)
    to[i] = from[i];
  WRITTEN(to, length);
}

void kernel_copy(struct world *world) {
  for (size_t number = 0, first = 0, length; first < world->count; first += length) {
    length = array_length(world, number++, first);
    copy(world->target + first, world->source + first, length);
  }
}

__attribute__((noinline)) static void fill(ref *to, ref value, size_t length) {
  for (size_t i = 0; i < length; i++)
    to[i] = value;
  WRITTEN(to, length);
}

void kernel_fill(struct world *world) {
  for (size_t number = 0, first = 0, length; first < world->count; first += length) {
    length = array_length(world, number++, first);
    fill(world->target + first, world->old[0], length);
  }
}

/* Young leaves are added below an old root. */
void kernel_search_tree(struct world *world) {
  for (size_t i = 0; i < world->count; i++) {
    struct node *leaf = allocate(world->order[i]);
    ref *slot = world->target;
    while (*slot)
      slot = leaf->key < (*slot)->key ? &(*slot)->left : &(*slot)->right;
    STORE(*slot, leaf);
  }
  world->result = *world->target;
}

/* Young entries go into the chains of an old table: left is the value, and right the next entry. */
void kernel_hash_table(struct world *world) {
  for (size_t i = 0; i < world->count; i++) {
    struct node *entry = allocate(world->order[i]);
    ref *bucket = &world->target[world->order[i] % (world->count / 4)];
    entry->left = world->old[entry->key];
    entry->right = *bucket;
    STORE(*bucket, entry);
  }
}

/* Insertion sort of runs of 16: short loops with two exits. */
void kernel_sort(struct world *world) {
  for (ref *run = world->source; run < world->source + world->count; run += 16) {
    for (size_t i = 1; i < 16; i++) {
      ref moved = run[i];
      size_t place = i;
      for (; place > 0 && run[place - 1]->key > moved->key; place--)
        run[place] = run[place - 1];
      run[place] = moved;
    }
    WRITTEN(run, 16);
  }
}
