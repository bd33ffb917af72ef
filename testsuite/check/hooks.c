/* SPDX-License-Identifier: MIT */
/* The checker passes inserted barriers that are right, and finds each mistake in their description
   at the store that it leaves bare. */
// REQUIRES: checker
// RUN: build() { %check-cc --insert-barriers=%S/Inputs/toy-hooks.h "$@" %s -o %t; }
// RUN: %each(-O0 -O2) build $flag -DMISTAKE=0 && %run %t 2>&1 | diff - /dev/null
// RUN: %each(1 2 3) build -O2 -DMISTAKE=$flag && not %run %t 2>&1 | FileCheck %s --check-prefix=MISTAKE$flag
// RUN: build -O2 -DMISTAKE=0 %arg-barrier=none && not %run %t 2>&1 | FileCheck %s --check-prefix=NONE
#include "Inputs/toy.h"

/* The checker sees this allocation, which must not make the buffer's owner uncertain. */
static struct link *new_link(ref item) {
  struct link *link = calloc(1, sizeof *link);
  link->item = item;
  return link;
}

int main(void) {
  ref old = new_object(), young = new_object();
  young->left = old;
  // NONE: hooks.c:[[@LINE+1]]:{{.*}} has no write barrier
  old->left = young;

  // MISTAKE1: hooks.c:[[@LINE+1]]:{{.*}} the store to object.right {{.*}}has no write barrier
  old->right = new_object();

  // MISTAKE3: hooks.c:[[@LINE+1]]:{{.*}} the store to object.links {{.*}}has no write barrier
  old->links = new_link(new_object());

  young = new_object();
  // MISTAKE2: hooks.c:[[@LINE+1]]:{{.*}} the store to link.item {{.*}}has no write barrier
  old->links->item = young;
  safepoint();
  return 0;
}
