/* SPDX-License-Identifier: MIT */
/* What may happen to a thread in or around the barrier's slow path. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 "-O2 -fexceptions" "-O2 -fPIC") %execute $flag -Wl,--wrap=malloc,--wrap=calloc,--wrap=free -static
// RUN: %control -Wl,--wrap=malloc,--wrap=calloc,--wrap=free -static
#include "threading.h"

#include <ucontext.h>
#include <unistd.h>

enum { CARDS = 600 };

/* GCC stores all of these first, and logs them afterwards. */
OPAQUE static void fill(ref *slots, size_t count, ref value) {
  for (size_t i = 0; i < count; i++)
    slots[i] = value;
}

static void reach_a_cancellation_point(void *unused) {
  (void)unused;
  pthread_testcancel();
}

static void *fill_while_cancelled(void *unused) {
  pthread_cancel(pthread_self());
  fill(slot_on(0), CARDS * g1wb_card_size() / sizeof(ref), far_value());
  pthread_testcancel();
  return unused;
}

TEST(cancellation_waits_until_the_backlog_callback_has_returned) {
  restart_heap(4);
  g1wb_set_backlog_limit(8, reach_a_cancellation_point, NULL);
  CU_ASSERT_EQUAL(join(start(fill_while_cancelled, 0)), (intptr_t)PTHREAD_CANCELED);
  EXPECT_CARDS_LOGGED(0, CARDS);
}

/* An allocator's fork handler may hold its locks while ours waits for the runtime's. So here each
   allocation takes the runtime's lock, and hangs if that is held already. */
static _Thread_local bool watched;
static size_t allocator_calls;

static void note_allocator_call(void) {
  if (!watched)
    return;
  watched = false;
  allocator_calls++;
  g1wb_read_counter(G1WB_BACKLOG);
  watched = true;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void __real_free(void *block);

void *__wrap_malloc(size_t size) {
  note_allocator_call();
  return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
  note_allocator_call();
  return __real_calloc(count, size);
}

void __wrap_free(void *block) {
  note_allocator_call();
  __real_free(block);
}

static void *store_and_drain(void *unused) {
  (void)unused;
  watched = true;
  store_cards(0, 10000);
  return (void *)g1wb_drain(NULL, NULL);
}

TEST(nothing_is_allocated_or_freed_under_the_lock) {
  restart_heap(1);
  alarm(100);
  CU_ASSERT_EQUAL(join(start(store_and_drain, 0)), 10000);
  alarm(0);
  CU_ASSERT(allocator_calls > 10000);
}

/* On sparc32, glibc's swapcontext takes the thread pointer along, so no fibre can change threads.
 */
#if !defined __sparc__ || defined __arch64__
static ucontext_t fibre, carrier;
static char fibre_stack[1 << 16];
enum { CARRIERS = 6, CARDS_EACH = 100 };

OPAQUE static void yield(void) {
  swapcontext(&fibre, &carrier);
}

OPAQUE static void store_and_yield(char *slot, size_t stride, ref value) {
  for (;;) {
    for (int i = 0; i < CARDS_EACH; i++, slot += stride)
      *(ref *)slot = value;
    yield();
  }
}

static void run_fibre(void) {
  store_and_yield(at(0, 0), g1wb_card_size(), far_value());
}

/* It stays alive, so that the next one has its thread-local storage elsewhere. */
static void *carry(void *unused) {
  swapcontext(&carrier, &fibre);
  g1wb_flush();
  park();
  return unused;
}

TEST(a_fibre_uses_the_queue_of_the_thread_that_it_is_on) {
  getcontext(&fibre);
  fibre.uc_stack = (stack_t){.ss_sp = fibre_stack, .ss_size = sizeof fibre_stack};
  makecontext(&fibre, run_fibre, 0);
  pthread_t threads[CARRIERS];
  for (size_t i = 0; i < CARRIERS; i++) {
    threads[i] = start(carry, 0);
    await_parked();
    EXPECT_COUNTER(G1WB_BACKLOG, (i + 1) * CARDS_EACH);
  }
  EXPECT_COUNTER(G1WB_SLOW_CALLS, CARRIERS);
  for (size_t i = 0; i < CARRIERS; i++)
    release();
  for (size_t i = 0; i < CARRIERS; i++)
    join(threads[i]);
}
#endif
