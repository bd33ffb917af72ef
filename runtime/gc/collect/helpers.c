/* SPDX-License-Identifier: MIT */
/* They are made by a thread that allocates, and follow the main thread's affinity, since that is
   what `taskset` changes and what a thread-per-core program leaves alone. */
#include "helpers.h"

#include "gc/common/allowance.h"
#include "gc/common/crew.h"
#include "gc/common/environment.h"
#include "gc/threads/stopping.h"
#include "steps.h"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

/* There is one for each so many bytes of old objects: fewer are marked in a few steps. With
   `threads=`, so many nurseries are enough too. */
enum { OLD_BYTES_PER_HELPER = 16 << 20, NURSERIES_PER_HELPER = 8 };

/* In nanoseconds. Reading the quota takes a fraction of a millisecond. */
enum { REVIEW_INTERVAL = 1000000000 };

enum { MOST_PROCESSORS = 8192 };

atomic_bool is_review_due;
static uint64_t reviewed_at;
static unsigned reviewed_need;

/* For these, and for changing helper_count, which also needs the heap's lock. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_t threads[MOST_WORKERS];
static atomic_bool are_dismissed;

static bool take_a_step(void) {
  lock_heap();
  bool goes_on = is_pause_wanted || take_helpers_step();
  unlock_heap();
  return goes_on;
}

/* Under SCHED_BATCH it does not push a thread of the program off its processor as it wakes. */
static void *serve(void *unused) {
  self.is_collecting = true;
  set_inside(true); /* it may call `is_reference` */
  prctl(PR_SET_NAME, "g1wb-gc");
  if (sched_getscheduler(0) == SCHED_OTHER)
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
  for (unsigned seen; seen = helper_calls, !are_dismissed;) {
    if (is_pause_wanted)
      stand_by(&is_pause_wanted, 1);
    if (is_pause_wanted || !take_a_step())
      await_call(seen);
  }
  return unused;
}

static unsigned needed_count(void) {
  size_t bytes = OLD_BYTES_PER_HELPER;
  if (given_threads > 0 && is_stressed())
    return MOST_WORKERS;
  if (given_threads > 0 && config.nursery_size &&
      config.nursery_size < bytes / NURSERIES_PER_HELPER)
    bytes = config.nursery_size * NURSERIES_PER_HELPER;
  return (unsigned)MIN(heap.old_bytes / bytes, MOST_WORKERS);
}

void consider_review(void) {
  unsigned need = needed_count();
  uint64_t now = nanoseconds();
  if (!given_threads || (!need && running_count == 1))
    return;
  if (reviewed_at && now - reviewed_at < REVIEW_INTERVAL &&
      MIN(need, crew_size - 1) <= reviewed_need)
    return;
  reviewed_at = now;
  reviewed_need = need;
  is_review_due = true;
}

static bool start_helper(pthread_t *thread) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes))
    return false;
  int error = create_own_thread(thread, &attributes, serve);
  pthread_attr_destroy(&attributes);
  return !error;
}

static void adjust_crew(cpu_set_t *processors, size_t set_size) {
  bool has_set = sched_getaffinity(getpid(), set_size, processors) == 0;
  uint64_t size = given_threads > 0 ? (uint64_t)given_threads + 1
                  : has_set         ? (uint64_t)CPU_COUNT_S(set_size, processors)
                                    : 1;
  if (given_threads < 0 && size > 1) {
    uint64_t quota = processors_in_quota();
    size = MIN(MIN(size, MAX(quota, 1)), MOST_WORKERS);
  }
  lock_heap();
  crew_size = (unsigned)size;
  unsigned count = helper_count, wanted = MIN(needed_count(), crew_size - 1);
  unlock_heap();
  while (count < wanted && start_helper(&threads[count]))
    count++;
  cpu_set_t *own = (cpu_set_t *)((char *)processors + set_size);
  for (unsigned i = 0; i < count && has_set; i++)
    if (pthread_getaffinity_np(threads[i], set_size, own) == 0 &&
        !CPU_EQUAL_S(set_size, own, processors))
      pthread_setaffinity_np(threads[i], set_size, processors);
  lock_heap();
  helper_count = count;
  unlock_heap();
}

/* A handler that left by longjmp would keep the mutex. */
void review_helpers(void) {
  if (!atomic_exchange(&is_review_due, false))
    return;
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  sigset_t mask = block_signals();
  cpu_set_t *processors = CPU_ALLOC(2 * MOST_PROCESSORS); /* two sets */
  if (processors && pthread_mutex_trylock(&mutex) == 0) {
    adjust_crew(processors, CPU_ALLOC_SIZE(MOST_PROCESSORS));
    pthread_mutex_unlock(&mutex);
  }
  CPU_FREE(processors);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  pthread_setcancelstate(cancel_state, NULL);
}

void dismiss_helpers(void) {
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  pthread_mutex_lock(&mutex);
  lock_heap();
  unsigned count = helper_count;
  helper_count = reviewed_need = 0;
  unlock_heap();
  are_dismissed = true;
  call_helpers(count);
  while (count)
    pthread_join(threads[--count], NULL);
  are_dismissed = false;
  pthread_mutex_unlock(&mutex);
  pthread_setcancelstate(cancel_state, NULL);
}

void forget_helpers(void) {
  pthread_mutex_init(&mutex, NULL);
  helper_count = reviewed_need = 0;
  are_dismissed = false;
}
