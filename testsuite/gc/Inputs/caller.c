/* SPDX-License-Identifier: MIT */
/* A library that is built without the plugin, and calls back. After each call it spins, with no
   safepoint, until it is asked for the next. */
#include "caller.h"

#include <stddef.h>

void *call_back(void *data) {
  struct caller *caller = data;
  for (int call = 0; call < caller->calls; call++) {
    caller->sum += caller->callback((struct many){{1, 2, 3, 4, call}}, 0.5F, 'a').numbers[4];
    for (caller->done = call + 1; caller->allowed <= call;) {
    }
  }
  return NULL;
}

int call_back_in_new_thread(struct caller *caller, pthread_t *thread) {
  return pthread_create(thread, NULL, call_back, caller);
}

void call_hooks(void (*idle)(void), void (*log)(const char *format, ...)) {
  idle();
  log("%d", 1);
}
