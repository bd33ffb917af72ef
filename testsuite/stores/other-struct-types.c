/* SPDX-License-Identifier: MIT */
/* satb=on: a store through another struct type logs the reference that it overwrites. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 "-O2 -flto" "-O2 %arg-tune=fast") %execute $flag %arg-satb=on -fno-strict-aliasing
// RUN: %control %arg-satb=on -fno-strict-aliasing
#include "harness.h"

#include <string.h>

typedef struct pair *G1WB_REF ref;
struct pair {
  long tag;
  ref car, cdr;
};
struct number {
  long tag;
  float value;
};
struct symbol {
  long tag, hash;
  ref name;
};
struct string {
  long tag;
  char text[];
};
struct flags {
  long tag;
  unsigned is_open : 1;
};
struct sample {
  long time, level, spare;
};

static void note_value(void *value, void *found) {
  *(int *)found += value == far_value();
}

static int logged_by(void (*store)(void *, size_t)) {
  struct pair *pair = at(1, 0);
  int found = 0;
  G1WB_RAW_STORE(pair->car, far_value());
  CU_ASSERT_FATAL(g1wb_marking_start() == 0);
  store(pair, 0);
  g1wb_marking_drain(note_value, &found);
  g1wb_marking_stop();
  return found;
}

OPAQUE static struct number one(void) {
  return (struct number){1, 1.5F};
}

OPAQUE static void set(float *value) {
  *value = 1.5F;
}

#define STORE(name, statement)                                                                     \
  OPAQUE static void store_##name(void *object, size_t i) {                                        \
    struct pair *pair = object;                                                                    \
    (void)pair, (void)i;                                                                           \
    statement;                                                                                     \
  }
#define OVERWRITES(name, statement)                                                                \
  STORE(name, statement)                                                                           \
  TEST(name) {                                                                                     \
    CU_ASSERT(logged_by(store_##name) > 0);                                                        \
  }

OVERWRITES(by_way_of_void, struct number *number = object; number->value = 1.5F)
OVERWRITES(a_whole_struct, *(struct number *)object = ((struct number){1, 1.5F}))
OVERWRITES(beside_a_slot_of_its_own, ((struct symbol *)object)->hash = 3)
OVERWRITES(a_whole_struct_with_a_slot, *(struct symbol *)object = ((struct symbol){1, 3, NULL}))
OVERWRITES(a_bit_field, ((struct flags *)object)->is_open = 1)
OVERWRITES(an_element_after_a_cast, ((struct string *)pair)->text[i] = 'a')
OVERWRITES(a_result, *(struct number *)object = one())
OVERWRITES(by_a_pointer_to_the_member, float *value = &((struct number *)object)->value; *value = 2)
OVERWRITES(by_a_function, set(&((struct number *)object)->value))
OVERWRITES(by_strcpy, strcpy(((struct string *)pair)->text, i ? "one" : "none"))
OVERWRITES(atomically, __atomic_store_n(&((struct symbol *)object)->hash, 3, __ATOMIC_RELAXED))

/* An array of structs that nothing is cast to gets no barriers, so that its loops are fast. */
STORE(array, struct sample *samples = object; samples[i].level = 3)
STORE(own_member, pair->tag = 3)

TEST(near_misses) {
  CU_ASSERT(logged_by(store_array) == 0 && logged_by(store_own_member) == 0);
  CU_ASSERT(logged_by(store_by_way_of_void) == 1);
}
