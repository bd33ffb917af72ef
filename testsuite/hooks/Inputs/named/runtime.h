/* SPDX-License-Identifier: MIT */
/* The header of a runtime that knows nothing of g1wb. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include <stdint.h>

typedef uintptr_t value;

struct shape {
  long kind;
};

typedef struct {
  value accumulator;
  value *stack;
} vm;

struct list {
  struct shape *shape;
  void *cache;
  union {
    value small[2];
    struct {
      long size;
      value *items;
    } large;
  } as;
  value first;
  uintptr_t hash;
};

struct list *new_list(vm *);
void fetch(vm *, value *, value *);

#endif
