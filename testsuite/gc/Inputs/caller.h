/* SPDX-License-Identifier: MIT */
/* The interface of caller.c. */
#ifndef CALLER_H
#define CALLER_H

#include <pthread.h>

struct many {
  long numbers[5];
};

struct caller {
  struct many (*callback)(struct many many, float half, char letter);
  int calls;
  _Atomic int done, allowed;
  long sum;
};

void *call_back(void *caller);
int call_back_in_new_thread(struct caller *caller, pthread_t *thread);
void call_hooks(void (*idle)(void), void (*log)(const char *format, ...));

#endif
