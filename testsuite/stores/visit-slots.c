/* SPDX-License-Identifier: MIT */
/* G1WB_VISIT_SLOTS gives exactly the slots, in order. It has no barrier, so there is no control. */
// REQUIRES: cunit
// RUN: %each(-O0 "-O2 -g -Wpedantic -Wshadow" "-O2 -flto" "-O2 -fopenmp-simd %arg-earlyret=all") %execute $flag
#include "harness.h"

typedef struct node *G1WB_REF ref;
typedef uintptr_t G1WB_REF value;

struct node {
  char tag;
  ref next;
  void *plain;
  unsigned bits : 3;
  struct {
    value key;
    long hash;
  } entries[2][2];
  union {
    struct {
      ref left, right;
    };
    ref child[2];
  };
  union {
    long number;
    double real;
  };
  _Atomic ref shared;
  ref *G1WB_REF items;
  ref *not_a_slot;
  char text[];
};

struct visits {
  size_t count;
  void *slots[1000];
};

static void note(void **slot, void *data) {
  struct visits *visits = data;
  visits->slots[visits->count++] = slot;
}

static bool are(const struct visits *visits, const volatile void *const *slots, size_t count) {
  bool same = visits->count == count;
  for (size_t i = 0; same && i < count; i++)
    same = visits->slots[i] == slots[i];
  return same;
}

#define EXPECT_VISITS(pointer, ...)                                                                \
  do {                                                                                             \
    struct visits visits = {0};                                                                    \
    const volatile void *slots[] = {NULL, __VA_ARGS__};                                            \
    G1WB_VISIT_SLOTS(pointer, note, &visits);                                                      \
    CU_ASSERT(are(&visits, slots + 1, sizeof slots / sizeof *slots - 1));                          \
  } while (0)

TEST(each_kind_of_member) {
  const struct node *n = at(1, 0);
  EXPECT_VISITS(n, &n->next, &n->entries[0][0].key, &n->entries[0][1].key, &n->entries[1][0].key,
                &n->entries[1][1].key, &n->left, &n->right, &n->shared, &n->items);
  EXPECT_VISITS(&n->next, &n->next);
  EXPECT_VISITS(&n->child, &n->left, &n->right);
  EXPECT_VISITS(&n->entries[1][0], &n->entries[1][0].key);
  EXPECT_VISITS(&n->plain, );
}

TEST(a_vector) {
  value __attribute__((vector_size(2 * sizeof(value)))) *pair = at(1, 0);
  EXPECT_VISITS(pair, at(1, 0), at(1, sizeof(value)));
}

TEST(a_long_array) {
  static ref table[900];
  struct visits visits = {0};
  G1WB_VISIT_SLOTS(&table, note, &visits);
  CU_ASSERT(visits.count == 900 && visits.slots[899] == &table[899]);
}

TEST(each_operand_is_evaluated_once) {
  ref(*pairs)[2] = at(1, 0);
  void (*visitors[])(void **, void *) = {note};
  struct visits visits[2] = {{0}};
  int visitor = 0, data = 0;
  if (visitor == 0)
    G1WB_VISIT_SLOTS(pairs++, visitors[visitor++], &visits[data++]);
  else
    CU_FAIL("it is one statement");
  CU_ASSERT(pairs == at(1, 2 * sizeof(ref)) && visitor == 1 && data == 1 && visits[0].count == 2);
}
