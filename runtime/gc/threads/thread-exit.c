/* SPDX-License-Identifier: MIT */
/* glibc stores a thread's result in its descriptor, which a pthread_t points to. Then it calls the
   keys' destructors in the order of the keys, for a few rounds while any has a value. */
#include "thread-exit.h"

#include "mutators.h"

#include <limits.h>
#include <sys/mman.h>

static pthread_key_t exit_key;
static void (*exit_hook)(void);
static _Thread_local int rounds_done __attribute__((tls_model("initial-exec")));

/* In words from the descriptor's start. 0 while it is not known. */
static _Atomic size_t result_index;

static bool has_key_with_value(void) {
  for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++)
    if (pthread_getspecific(key))
      return true;
  return false;
}

/* ThreadSanitizer forgets a thread as the last round begins, and it can take no lock after that. */
__attribute__((weak)) void __tsan_init(void);

static void end_round(void *unused) {
  (void)unused;
  int rounds = PTHREAD_DESTRUCTOR_ITERATIONS - (__tsan_init != NULL);
  if (++rounds_done >= rounds || !has_key_with_value() || arm_exit_hook() != 0)
    exit_hook();
}

/* The last round has none after it, so this key must follow the others. glibc gives the lowest free
   one, so as many as a portable program may make are held meanwhile. */
int create_exit_hook(void (*hook)(void)) {
  pthread_key_t keys[_POSIX_THREAD_KEYS_MAX + 1];
  size_t count = 0;
  int error = 0;
  while (count < sizeof keys / sizeof *keys &&
         !(error = pthread_key_create(&keys[count], end_round)))
    count++;
  if (!count)
    return error;
  exit_hook = hook;
  exit_key = keys[--count];
  while (count)
    pthread_key_delete(keys[--count]);
  return 0;
}

int arm_exit_hook(void) {
  return pthread_setspecific(exit_key, &exit_key);
}

static void *return_marker(void *unused) {
  (void)unused;
  return &result_index;
}

/* The descriptor lies at the top of a given stack, and stays there after the join. */
static void search_descriptor(pthread_attr_t *attributes, char *stack, size_t size) {
  pthread_t thread;
  if (pthread_attr_setstack(attributes, stack, size) ||
      create_own_thread(&thread, attributes, return_marker) || pthread_join(thread, NULL))
    return;
  for (void **place = (void **)thread; (char *)place >= stack && (char *)place < stack + size;
       place++)
    if (*place == &result_index) {
      result_index = (size_t)(place - (void **)thread);
      return;
    }
}

void locate_results(void) {
  pthread_attr_t attributes;
  if (result_index || pthread_attr_init(&attributes))
    return;
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  size_t size;
  pthread_attr_getstacksize(&attributes, &size);
  char *stack =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (stack != MAP_FAILED) {
    search_descriptor(&attributes, stack, size);
    munmap(stack, size);
  }
  pthread_attr_destroy(&attributes);
  pthread_setcancelstate(cancel_state, NULL);
}

void *result_of(pthread_t thread) {
  size_t index = result_index;
  return index ? ((void **)thread)[index] : NULL;
}
