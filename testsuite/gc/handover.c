/* SPDX-License-Identifier: MIT */
/* A thread's argument, its result, and the destructors of its keys. */
// RUN: %each(-O0 -O2 "-O2 -flto" "-O2 -static") %gc-cc $flag %s -o %t && %run %t
#include "checks.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <threads.h>

/* As code that does not include gc.h calls them. */
extern __typeof__(pthread_create) unseen_create __asm__("pthread_create");
extern __typeof__(pthread_join) unseen_join __asm__("pthread_join");

/* The sanitizers can join neither a C11 thread nor the main one. ThreadSanitizer does not know
   pthread_clockjoin_np either, and cannot run a program's code in the last round of destructors. */
#if defined __SANITIZE_THREAD__
enum { IS_SANITIZED = true, HAS_TSAN = true };
#elif defined __SANITIZE_ADDRESS__
enum { IS_SANITIZED = true, HAS_TSAN = false };
#else
enum { IS_SANITIZED = false, HAS_TSAN = false };
#endif

static pthread_t worker;
static atomic_int stage, worker_id, finalized;

static void *wait_for_stage(void *wanted) {
  while (stage < (intptr_t)wanted)
    sched_yield();
  return NULL;
}

static void count_finalized(void *object) {
  (void)object;
  finalized++;
}

OPAQUE static ref new_pair(void) {
  ref pair = new_node(1, new_node(2, NULL));
  CHECK(g1wb_gc_finalize(pair, count_finalized) == 0);
  return pair;
}

static void check_pair(const struct node *pair) {
  CHECK(finalized == 0 && pair->value == 1 && pair->next->value == 2);
}

static void collect_both_ways(void) {
  collect_young();
  g1wb_gc_collect();
}

static void *return_pair(void *unused) {
  (void)unused;
  CHECK(g1wb_gc_attach() == 0);
  worker_id = gettid();
  return new_pair();
}

static void *exit_with_pair(void *unused) {
  pthread_exit(return_pair(unused));
}

static void *wait_until_gone(void *unused) {
  while (!worker_id || syscall(SYS_tgkill, getpid(), worker_id, 0) == 0)
    sched_yield();
  worker_id = 0;
  return unused;
}

/* glibc uses its own stacks again, with the addresses that earlier threads have left on them. */
static void give_new_stack(pthread_attr_t *attributes) {
  enum { SIZE = 4 << 20 };
  void *stack = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(stack != MAP_FAILED && pthread_attr_init(attributes) == 0);
  CHECK(pthread_attr_setstack(attributes, stack, SIZE) == 0);
}

/* All workers have one stack, and so one id. */
static void start_worker(__typeof__(pthread_create) *create, void *(*function)(void *), int state) {
  static pthread_attr_t attributes;
  if (!worker)
    give_new_stack(&attributes);
  CHECK(pthread_attr_setdetachstate(&attributes, state) == 0);
  CHECK(create(&worker, &attributes, function, NULL) == 0);
}

static void run_worker(__typeof__(pthread_create) *create, void *(*function)(void *), int state) {
  start_worker(create, function, state);
  g1wb_gc_blocking(wait_until_gone, NULL);
}

static enum { JOIN, TRY_JOIN, TIMED_JOIN, CLOCK_JOIN, WAYS } way;

static void *join_worker(void *unused) {
  const struct timespec never = {INT_MAX, 0};
  void *result = unused;
  CHECK((way == JOIN       ? pthread_join(worker, &result)
         : way == TRY_JOIN ? pthread_tryjoin_np(worker, &result)
         : way == TIMED_JOIN
             ? pthread_timedjoin_np(worker, &result, &never)
             : pthread_clockjoin_np(worker, &result, CLOCK_MONOTONIC, &never)) == 0);
  return result;
}

static void join_and_check(void) {
  check_pair(join_worker(NULL));
}

static void *collect_on_new_stack(void *unused) {
  pthread_t thread;
  pthread_attr_t attributes;
  give_new_stack(&attributes);
  CHECK(pthread_create(&thread, &attributes, attach_and_call, (void *)g1wb_gc_collect) == 0);
  CHECK(pthread_join(thread, NULL) == 0 && pthread_attr_destroy(&attributes) == 0);
  return unused;
}

static void check_released(int count) {
  g1wb_gc_blocking(collect_on_new_stack, NULL);
  CHECK(finalized == count);
  finalized = 0;
}

SCENARIO(a_result_lives_until_any_kind_of_join, PASSES) {
  start((struct g1wb_gc_config){0});
  for (way = JOIN; way < WAYS - HAS_TSAN; way++) {
    run_worker(way % 2 ? unseen_create : pthread_create, way / 2 ? exit_with_pair : return_pair,
               PTHREAD_CREATE_JOINABLE);
    apart(collect_both_ways);
    apart(join_and_check);
    check_released(1);
  }
}

static void *join_and_linger(void *unused) {
  void *result = join_worker(unused);
  call_in_new_thread((void *)collect_both_ways);
  return result;
}

static void join_while_blocked(void) {
  check_pair(g1wb_gc_blocking(join_and_linger, NULL));
}

SCENARIO(a_result_lives_until_the_blocking_call_returns, PASSES) {
  start((struct g1wb_gc_config){0});
  run_worker(pthread_create, return_pair, PTHREAD_CREATE_JOINABLE);
  apart(join_while_blocked);
  check_released(1);
}

SCENARIO(a_detached_thread_leaves_nothing, PASSES) {
  start((struct g1wb_gc_config){0});
  run_worker(pthread_create, return_pair, PTHREAD_CREATE_DETACHED);
  check_released(1);
  run_worker(pthread_create, return_pair, PTHREAD_CREATE_JOINABLE);
  check_released(0);
  CHECK(pthread_detach(worker) == 0);
  check_released(1);
}

static void *note_id_and_wait(void *unused) {
  wait_for_stage((void *)1);
  CHECK(g1wb_gc_attach() == 0);
  worker_id = gettid();
  return unused;
}

/* The first worker's id is used again, while its result is in a frame that is not scanned. */
static void *join_and_reuse_id(void *unused) {
  void *result = unused;
  CHECK(unseen_join(worker, &result) == 0);
  start_worker(pthread_create, note_id_and_wait, PTHREAD_CREATE_JOINABLE);
  CHECK(pthread_detach(worker) == 0);
  collect_on_new_stack(NULL);
  stage = 1;
  wait_until_gone(NULL);
  collect_on_new_stack(NULL);
  return result;
}

static void join_while_id_is_reused(void) {
  check_pair(g1wb_gc_blocking(join_and_reuse_id, NULL));
}

SCENARIO(a_later_thread_with_the_same_id_does_not_take_the_result, PASSES) {
  start((struct g1wb_gc_config){0});
  run_worker(pthread_create, return_pair, PTHREAD_CREATE_JOINABLE);
  apart(join_while_id_is_reused);
  check_released(1);
}

SCENARIO(results_do_not_pile_up_when_the_joins_are_unseen, PASSES) {
  start((struct g1wb_gc_config){0});
  for (int i = 0; i < 10; i++) {
    run_worker(unseen_create, return_pair, PTHREAD_CREATE_JOINABLE);
    CHECK(unseen_join(worker, NULL) == 0);
  }
  g1wb_gc_blocking(collect_on_new_stack, NULL);
  CHECK(finalized >= 9); /* libg1wb-gc.so sees even these joins */
}

static void *wait_for_main_thread(void *unused) {
  CHECK(g1wb_gc_attach() == 0);
  stage = 1;
  g1wb_gc_blocking(wait_for_stage, (void *)2);
  check_pair(g1wb_gc_blocking(join_and_linger, unused));
  _exit(EXIT_SUCCESS);
}

static void collect_while_exiting(void *unused) {
  (void)unused;
  collect_both_ways();
  stage = 2;
}

SCENARIO(the_main_thread_has_a_result_too, IS_SANITIZED ? ONLY_BY_NAME : PASSES) {
  start((struct g1wb_gc_config){0});
  worker = pthread_self();
  pthread_t other;
  pthread_key_t key;
  CHECK(pthread_key_create(&key, collect_while_exiting) == 0 &&
        pthread_setspecific(key, &stage) == 0);
  CHECK(pthread_create(&other, NULL, wait_for_main_thread, NULL) == 0);
  g1wb_gc_blocking(wait_for_stage, (void *)1);
  pthread_exit(new_pair());
}

static void *attach_late(void *pair) {
  wait_for_stage((void *)1);
  CHECK(g1wb_gc_attach() == 0);
  check_pair(pair);
  return NULL;
}

static int attach_late_in_c11(void *pair) {
  return attach_late(pair) != NULL;
}

static void *never_attach(void *pair) {
  (void)pair;
  return wait_for_stage((void *)1);
}

static void *(*worker_function)(void *);

static void give_pair(void) {
  CHECK(worker_function ? pthread_create(&worker, NULL, worker_function, new_pair()) == 0
                        : thrd_create(&worker, attach_late_in_c11, new_pair()) == thrd_success);
}

static void hand_over_argument(void *(*function)(void *)) {
  start((struct g1wb_gc_config){0});
  worker_function = function;
  apart(give_pair);
  apart(collect_both_ways);
  stage = 1;
  g1wb_gc_blocking(join_worker, NULL);
  check_released(1);
}

SCENARIO(an_argument_lives_until_its_thread_attaches, PASSES) {
  hand_over_argument(attach_late);
}

SCENARIO(an_argument_goes_with_a_thread_that_never_attaches, PASSES) {
  hand_over_argument(never_attach);
}

SCENARIO(so_does_the_argument_of_a_c11_thread, IS_SANITIZED ? ONLY_BY_NAME : PASSES) {
  hand_over_argument(NULL);
}

enum { ROUNDS = PTHREAD_DESTRUCTOR_ITERATIONS - HAS_TSAN };

static struct farewell {
  pthread_key_t key;
  int rounds;
} farewells[50];
enum { KEYS = sizeof farewells / sizeof *farewells };

static void say_farewell(void *data) {
  struct farewell *farewell = data;
  ref node = new_node(1, new_node(2, NULL));
  g1wb_gc_collect();
  check_pair(node);
  if (++farewell->rounds < ROUNDS)
    CHECK(pthread_setspecific(farewell->key, farewell) == 0);
}

static void set_keys(void) {
  for (size_t i = 0; i < KEYS; i++)
    CHECK(pthread_setspecific(farewells[i].key, &farewells[i]) == 0);
}

SCENARIO(destructors_may_use_the_heap_in_every_round, PASSES) {
  for (size_t i = 0; i < KEYS; i++) {
    CHECK(pthread_key_create(&farewells[i].key, say_farewell) == 0);
    if (i == 0)
      start((struct g1wb_gc_config){0});
  }
  apart(set_keys);
  for (size_t i = 0; i < KEYS; i++)
    CHECK(farewells[i].rounds == ROUNDS);
  collect_both_ways(); /* the thread has been detached */
}

OPAQUE static void attach_in_second_round(void *data) {
  struct farewell *farewell = data;
  if (++farewell->rounds == 1)
    CHECK(pthread_setspecific(farewell->key, farewell) == 0);
  else
    CHECK(g1wb_gc_attach() == 0 && new_node(1, NULL));
}

OPAQUE static void *set_key_unattached(void *unused) {
  CHECK(pthread_setspecific(farewells[0].key, farewells) == 0);
  return unused;
}

SCENARIO(a_destructor_may_be_the_first_to_attach, HAS_TSAN ? ONLY_BY_NAME : PASSES) {
  start((struct g1wb_gc_config){0});
  CHECK(pthread_key_create(&farewells[0].key, attach_in_second_round) == 0);
  CHECK(pthread_create(&worker, NULL, set_key_unattached, NULL) == 0);
  g1wb_gc_blocking(join_worker, NULL);
  collect_both_ways();
}
