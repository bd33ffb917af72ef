/* SPDX-License-Identifier: MIT */
/* A shared library with a variable of each kind. Without the plugin it is a foreign one. */
#include <pthread.h>
#include <time.h>

static void *global;
static _Thread_local void *own;

void exchange(void **global_value, void **own_value) {
  void *values[] = {global, own};
  global = *global_value;
  own = *own_value;
  *global_value = values[0];
  *own_value = values[1];
}

static void *sleep_and_call(void *function) {
  for (int i = 0; i < 10; i++)
    if (nanosleep(&(struct timespec){0, 5000000}, NULL) != 0)
      return NULL;
  ((void (*)(void))function)();
  return function;
}

int start_sleeper(pthread_t *thread, void (*function)(void)) {
  return pthread_create(thread, NULL, sleep_and_call, (void *)function);
}

void write_through(void **place, void *value) {
  *place = value;
}

#ifdef G1WB_NEW
struct box {
  long number;
  void *G1WB_REF content;
};

void *new_box(void *content) {
  struct box *box = G1WB_NEW(struct box);
  box->content = content;
  return box;
}
#endif
