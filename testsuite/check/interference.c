/* SPDX-License-Identifier: MIT */
/* A program that closes all descriptors, and one that jumps out of the checker. */
// REQUIRES: checker
// RUN: %check-cc -O2 %s -o %t && echo input > %t.in && : > %t.out
// RUN: %run %t %t.in %t.out && test ! -s %t.out
// RUN: %run %t 2>&1 | grep 'checking stopped early: a signal handler or a callback jumped out'
// NOLINT-FILE: it calls what only --check-barriers declares
#define _GNU_SOURCE
#include "Inputs/toy.h"

#include <fcntl.h>
#include <setjmp.h>
#include <unistd.h>

TOY_FUNCTION void store(ref owner, ref value) {
  owner->left = value;
  barrier(owner, value);
}

/* The unwinder has not yet seen the page of the stack that has the return address of `store`. */
TOY_FUNCTION void store_far_down(ref owner, ref value) {
  volatile char padding[100000];
  padding[0] = 0;
  store(owner, padding[0] ? NULL : value);
}

static jmp_buf way_out;

static int trace_and_jump(void *object, const char *kind) {
  (void)object, (void)kind;
  longjmp(way_out, 1);
}

int main(int argc, char **argv) {
  ref volatile owner = new_object(), value = new_object();
  if (argc == 3) {
    owner->right = owner->boxed = new_object(); /* the unwinder starts, and opens its pipe */
    barrier_for_all(owner);
    safepoint();
    closefrom(3);
    int input = open(argv[1], O_RDONLY);
    open(argv[2], O_WRONLY);
    store_far_down(owner, value);
    return lseek(input, 0, SEEK_CUR) != 0;
  }
  g1wb_check_start(&(struct g1wb_check_runtime){.trace = trace_and_jump});
  owner->left = value;
  if (!setjmp(way_out))
    safepoint();
  return 0;
}
