/* SPDX-License-Identifier: MIT */
/* earlyret=all, in source with no annotation. */
// RUN: %each(-O0 -O2) %cc $flag %arg-earlyret=all %s -o %t && %run %t
// RUN: %cc -O2 %s -o %t && ! %run %t
#include <g1wb.h>

#include <stdlib.h>

struct pair {
  int a, b;
};
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* Its return type is not supported, so it gets no check, and the request waits for its caller. */
static struct pair request(void) {
  g1wb_force_return_int(g1wb_thread_self(), 42);
  return (struct pair){1, 2};
}

static int locked(void) {
  G1WB_SCOPED_LOCK(&mutex);
  return 0;
}

G1WB_NO_EARLYRET static int exempt(void) {
  return request().a + locked();
}

G1WB_NO_EARLYRET int main(void) {
  return exempt() == 43 && pthread_mutex_trylock(&mutex) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
