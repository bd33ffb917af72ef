/* SPDX-License-Identifier: MIT */
/* Unusual but valid code means the same with the plugin. NOLINT-FILE: GNU extensions. */
// RUN: %each(-O2 -Os "-O2 %arg-tag=all" "-O2 -flto -g") %cc $flag %s -o %t && %run %t
// RUN: %each(-O0 -O2) %cc $flag -fopenmp -w -DONLY_COMPILED -c %s -o %t.o
#include <g1wb.h>

typedef struct node *G1WB_REF ref;
struct node {
  long key;
  ref next;
};

#ifdef ONLY_COMPILED
G1WB_YOUNG_ALLOC ref allocate();

double allocator_through_a_cast(void) {
  return ((double (*)(void))allocate)();
}

#if __GNUC__ >= 12
void triangular_loop(long *begin, long *end) {
#pragma omp parallel for collapse(2)
  for (long *i = begin; i < end; i++)
    for (long *j = i; j < end; j++)
      *j = *i;
}
#endif

void loop_with_casts(char *bytes, long size) {
#pragma omp for
  for (ref *slot = (ref *)bytes; slot < (ref *)(bytes + size); slot = (ref *)((char *)slot + 16))
    *slot = 0;
}
#endif

static struct node pool[4];

__attribute__((noipa)) static void chain_of_variable_size(int length, void *memory) {
  struct {
    ref slots[length];
  } *rows = memory;
  rows[1] = rows[2] = rows[0];
}

void wrapping_stride(char *base, ref value, size_t count) {
  for (size_t i = 0; i < count; i++)
    *(ref *)(base + i * (SIZE_MAX / 2 + 1)) = value;
}

__attribute__((noipa)) static long cast_in_both_arms(void *object, int which) {
  return (which ? 1 : 2) + ((struct node *)object)->key;
}

int main(void) {
  static struct node *constant = (struct node *)((char *)pool + sizeof *pool);
  char buffer[100];
  void *untyped = buffer;
  ref slots[3] = {constant};
  chain_of_variable_size(1, slots);
  pool[1].key = 10;
  return !(__builtin_object_size((struct node *)untyped, 0) == 100 && slots[1] == &pool[1] &&
           slots[2] == &pool[1] && cast_in_both_arms(constant, 0) == 12);
}
