/* SPDX-License-Identifier: MIT */
/* Threads, fork, longjmp, and a shared object in a host that was built without the checker. */
// REQUIRES: checker
// RUN: %check-cc -O2 %s -o %t && %S/compare-findings %s %run %t
// RUN: %check-cc -O2 -shared -fPIC -Dmain=run %s -o %t.so && %plain-cc %dynamic %S/Inputs/host.c -o %t.host
// RUN: %S/compare-findings %s %run %t.host %t.so
#include "Inputs/toy.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __sparc__ /* there each store needs the unwinder */
enum { THREADS = 4, ROUNDS = 1000 };
#else
enum { THREADS = 4, ROUNDS = 20000 };
#endif

/* Other threads reach their safepoints between its stores and its barriers, and reuse its memory.
 */
static void *work(void *is_careless) {
  ref owner = new_object(), spare = new_object();
  for (size_t i = 0; i < ROUNDS; i++) {
    ref value = new_object(), old = owner->left;
    owner->items = realloc(owner->items, (i % 100 + 1) * sizeof(ref));
    owner->items[i % 100] = owner->left = value;
    barrier(owner, value);
    free(old);
  }
  if (is_careless)
    owner->right = spare; // FOUND
  return NULL;
}

static int status_of_child(void (*run)(ref)) {
  int status;
  if (fork() == 0) {
    run(new_object());
    _exit(0);
  }
  wait(&status);
  return WEXITSTATUS(status);
}

static void careful_child(ref owner) {
  barrier(owner, owner->left = new_object());
}

static void careless_child(ref owner) {
  owner->left = new_object(); // FOUND
}

static jmp_buf way_out;

TOY_FUNCTION void raise_error(void) {
  longjmp(way_out, 1);
}

TOY_FUNCTION void store_and_raise(ref owner, ref value) {
  owner->left = value; // FOUND
  raise_error();
  barrier(owner, value);
}

int main(void) {
  static ref owner;
  owner = new_object();
  if (!setjmp(way_out))
    store_and_raise(owner, new_object());
  safepoint();

  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, work, i ? NULL : threads);
  /* A child answers for its own findings, and not for its parent's. */
  for (int i = 0; i < 20; i++)
    if (status_of_child(careful_child) != 0)
      abort();
  if (status_of_child(careless_child) != 66)
    abort();
  for (size_t i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  return 0;
}
