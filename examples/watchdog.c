/* SPDX-License-Identifier: MIT */
/* A tiny script interpreter. Its function never ends and holds a lock, until a watchdog thread
   forces it to return an error object. Build it with:

     gcc -O2 $(pkg-config --cflags g1wb-gc) watchdog.c $(pkg-config --libs g1wb-gc) */
#include <g1wb/gc.h>

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct number *G1WB_REF number_ref;
struct number {
  long value;
};

enum opcode { ADD, JUMP_IF_BELOW, JUMP, RETURN };
struct instruction {
  enum opcode opcode;
  long operand;
  int target;
};

enum { TIMED_OUT = -1 };
static pthread_mutex_t interpreter_lock = PTHREAD_MUTEX_INITIALIZER;

static number_ref box(long value) {
  number_ref number = g1wb_gc_alloc_bytes(sizeof *number);
  if (!number)
    abort();
  number->value = value;
  return number;
}

/* The object that a forced return is carrying is a root, so a cleanup handler may collect. */
static void tidy_up(const int *unused) {
  (void)unused;
  g1wb_gc_collect();
}

G1WB_EARLYRET static number_ref call_script(const struct instruction *code, number_ref *result) {
  G1WB_SCOPED_LOCK(&interpreter_lock);
  __attribute__((cleanup(tidy_up), unused)) const int frame = 0;
  long accumulator = 0;
  for (const struct instruction *next = code;;) {
    const struct instruction *now = next++;
    if (now->opcode == ADD)
      accumulator = (accumulator + now->operand) % 1000000;
    else if (now->opcode == JUMP || (now->opcode == JUMP_IF_BELOW && accumulator < now->operand))
      next = code + now->target;
    else if (now->opcode == RETURN)
      break;
  }
  *result = box(accumulator);
  return NULL;
}

struct watch {
  g1wb_thread_id interpreter;
  number_ref error; /* this struct is on the interpreter's stack, which pins it */
  sem_t finished;
};

static void *watchdog(void *data) {
  struct watch *watch = data;
  struct timespec deadline;
  timespec_get(&deadline, TIME_UTC);
  deadline.tv_sec++;
  if (sem_timedwait(&watch->finished, &deadline) != 0)
    g1wb_force_return_ref(watch->interpreter, watch->error);
  return NULL;
}

static long run(const struct instruction *code) {
  number_ref result = NULL;
  struct watch watch = {.interpreter = g1wb_thread_self(), .error = box(TIMED_OUT)};
  sem_init(&watch.finished, 0, 0);
  pthread_t thread;
  if (pthread_create(&thread, NULL, watchdog, &watch) != 0)
    abort();

  number_ref error = call_script(code, &result);
  sem_post(&watch.finished);
  pthread_join(thread, NULL);
  g1wb_earlyret_cancel(watch.interpreter); /* in case the request came just too late */
  sem_destroy(&watch.finished);
  return error ? error->value : result->value;
}

int main(void) {
  if (g1wb_gc_init(&(struct g1wb_gc_config){0}) != 0)
    return EXIT_FAILURE;
  static const struct instruction runaway[] = {{ADD, 1, 0}, {JUMP, 0, 0}};
  static const struct instruction count[] = {{ADD, 7, 0}, {JUMP_IF_BELOW, 100, 0}, {RETURN, 0, 0}};

  long first = run(runaway);
  printf("the runaway script %s\n", first == TIMED_OUT ? "was forced to return" : "went wrong");
  long second = run(count); /* this would hang if the lock were still held */
  printf("the next script returned %ld\n", second);
  return first == TIMED_OUT && second == 105 ? EXIT_SUCCESS : EXIT_FAILURE;
}
