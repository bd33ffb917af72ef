/* SPDX-License-Identifier: MIT */
/* The work for a store does not grow with its container. */
// REQUIRES: checker
// There each store needs the unwinder, which takes minutes under qemu.
// UNSUPPORTED: sparc
// RUN: %check-cc -O2 -DTRACED %s -o %t
// RUN: %run %t careful 2>&1 | FileCheck %s --match-full-lines --check-prefix=CAREFUL --implicit-check-not=g1wb
// CAREFUL: 0 traces
// RUN: not %run %t careless 2>&1 | FileCheck %s --check-prefix=CARELESS
// CARELESS: 1 traces
// RUN: %run %t cached 2>&1 | FileCheck %s --check-prefix=CACHED
// CACHED-DAG: stores to object.cache at {{.*}}containers.c:{{[0-9]+}} had no barrier and went unchecked
// CACHED-DAG: traces
#include "Inputs/toy.h"

#include <stdio.h>
#include <string.h>

enum { COUNT = 100000 };

int main(int argc, char **argv) {
  ref owner = new_object();
  struct link **end = &owner->links;
  barrier_for_all(owner);
  for (int i = 0; argc == 2 && i < COUNT; i++, end = &(*end)->next) {
    ref item = new_object();
    *end = calloc(1, sizeof **end);
    (*end)->item = item;
    if (strcmp(argv[1], "careless") != 0)
      barrier(owner, item);
    if (strcmp(argv[1], "cached") == 0)
      owner->cache = new_object();
  }
  printf("%zu traces\n", traces);
  return traced_slots > 1000 * (size_t)COUNT;
}
