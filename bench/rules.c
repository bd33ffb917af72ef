/* SPDX-License-Identifier: MIT */
/* rules [RULE old|young same|other|null ROUNDS]: runs the code that one removal rule is for, on old
   or young objects, with values from their own region, from another, or with every fourth one NULL.
   It prints the nanoseconds of its best round, or with no arguments the rules. */
#include <g1wb.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { REGION = 1 << 20, REGIONS = 2, COUNT = 8192, SHORT = 4 };

typedef struct node *G1WB_REF ref;
struct node {
  ref left, right;
  long key, mark;
};

#define RULE(name)                                                                                 \
  __attribute__((noipa)) static void rule_##name(struct node *nodes __attribute__((unused)),       \
                                                 ref *slots __attribute__((unused)),               \
                                                 const ref *values)
#define EACH(step) for (size_t i = 0; i + (step) <= COUNT; i += (step))

__attribute__((noipa)) static void set_both(struct node *node, ref left, ref right) {
  node->left = left;
  node->right = right;
}

__attribute__((noipa)) static void link_both(struct node *left, struct node *right) {
  left->right = right;
  right->left = left;
}

__attribute__((noipa)) static void mark_and_set(struct node *node, ref value) {
  value->mark = 1;
  node->left = value;
}

__attribute__((noipa)) static void set_twice(ref *slot, ref first, ref second, long *count) {
  *slot = first;
  *count += (*slot != NULL);
  *slot = second;
}

__attribute__((noipa)) static void copy(ref *to, const ref *from, size_t count) {
  for (size_t i = 0; i < count; i++)
    to[i] = from[i];
}

__attribute__((noipa)) static void copy_until(ref *to, const ref *from, size_t count, ref end) {
  for (size_t i = 0; i < count && from[i] != end; i++)
    to[i] = from[i];
}

__attribute__((noipa)) static void fill(ref *to, ref value, size_t count) {
  for (size_t i = 0; i < count; i++)
    to[i] = value;
}

__attribute__((noipa)) static void scatter(ref *to, const ref *from, size_t rows, size_t columns) {
  for (size_t i = 0; i < rows; i++) {
    to[i * 5 % 16] = from[i];
    for (size_t j = 0; j < columns; j++)
      to[(i + j * 3) % 16] = from[j];
  }
}

RULE(shared) {
  EACH(2) set_both(nodes + i, values[i], values[i + 1]);
}

RULE(mutual) {
  EACH(1) link_both(nodes + i, values[i] ? values[i] : nodes);
}

RULE(non_null) {
  EACH(1) mark_and_set(nodes + i, values[i] ? values[i] : nodes);
}

RULE(overwritten) {
  EACH(2) set_twice(slots + i, values[i], values[i + 1], &nodes->key);
}

RULE(long_copy) {
  copy(slots, values, COUNT);
}

RULE(short_copies) {
  EACH(SHORT) copy(slots + i, values + i, SHORT);
}

RULE(long_fill) {
  fill(slots, values[0], COUNT);
}

RULE(short_fills) {
  EACH(SHORT) fill(slots + i, values[i], SHORT);
}

RULE(long_search) {
  copy_until(slots, values, COUNT, nodes + COUNT);
}

RULE(short_searches) {
  EACH(SHORT) copy_until(slots + i, values + i, SHORT, nodes + COUNT);
}

RULE(one_member) {
  EACH(1) nodes[i].left = values[i];
}

RULE(two_members) {
  EACH(1) nodes[i].left = values[i], nodes[i].right = values[COUNT - 1 - i];
}

RULE(window) {
  EACH(16) scatter(slots + i, values + i, 16, 2);
}

static const struct rule {
  const char *name;
  void (*run)(struct node *nodes, ref *slots, const ref *values);
} rules[] = {{"shared", rule_shared},
             {"mutual", rule_mutual},
             {"non-null", rule_non_null},
             {"overwritten", rule_overwritten},
             {"long-copy", rule_long_copy},
             {"short-copies", rule_short_copies},
             {"long-fill", rule_long_fill},
             {"short-fills", rule_short_fills},
             {"long-search", rule_long_search},
             {"short-searches", rule_short_searches},
             {"one-member", rule_one_member},
             {"two-members", rule_two_members},
             {"window", rule_window}};

static long long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int argc, char **argv) {
  const struct rule *rule = NULL;
  for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
    if (argc == 1)
      puts(rules[i].name);
    else if (argc == 5 && strcmp(argv[1], rules[i].name) == 0)
      rule = &rules[i];
  if (!rule)
    return argc != 1;

  char *heap = memset(aligned_alloc(REGION, REGIONS * REGION), 0, REGIONS * REGION);
  if (g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = REGIONS * REGION}))
    abort();
  if (strcmp(argv[2], "young") == 0)
    g1wb_set_young(heap, REGION);
  struct node *nodes = (struct node *)heap;
  struct node *targets = strcmp(argv[3], "other") == 0 ? (struct node *)(heap + REGION) : nodes;
  static ref values[COUNT];
  for (size_t i = 0; i < COUNT; i++)
    values[i] = strcmp(argv[3], "null") == 0 && i % 4 == 0 ? NULL : targets + i * 37 % COUNT;
  g1wb_post_range(heap + REGION, 1); /* the thread's one-time registration is not measured */

  long long best = 0;
  for (long round = strtol(argv[4], NULL, 10); round > 0; round--) {
    g1wb_drain(NULL, NULL);
    long long time = -nanoseconds();
    rule->run(nodes, (ref *)(nodes + COUNT + 1), values);
    time += nanoseconds();
    best = best && best < time ? best : time;
  }
  return printf("%lld\n", best) < 0;
}
