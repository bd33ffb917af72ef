/* SPDX-License-Identifier: MIT */
/* Defines the threads' records and the lock, and finds out where a thread's stack is. */
#include "mutators.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* An unlimited stack would seem to reach down to other memory, such as a coroutine's stack. */
enum { LARGEST_ASSUMED_MAIN_STACK = 1 << 30 };

__thread struct g1wb_gc_buffer_ g1wb_gc_buffer_[STREAM_COUNT];
G1WB_THREAD_LOCAL unsigned char g1wb_gc_is_inside_;
_Thread_local struct mutator self;
struct mutator *mutators;
size_t mutator_count;
atomic_bool stops_by_signal, has_started;

static pthread_mutex_t mutex = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;

__attribute__((cold)) void raise_deferred_signal(void) {
  int saved_errno = errno;
  siginfo_t details = self.deferred_details;
  int number = atomic_exchange(&self.deferred_signal, 0);
  if (number)
    own_syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, &details);
  errno = saved_errno;
}

void lock_heap(void) {
  set_busy(true);
  pthread_mutex_lock(&mutex);
}

bool try_to_lock_heap(void) {
  set_busy(true);
  return pthread_mutex_trylock(&mutex) == 0;
}

void unlock_heap_and_stay_busy(void) {
  pthread_mutex_unlock(&mutex);
}

void unlock_heap(void) {
  pthread_mutex_unlock(&mutex);
  set_busy(false);
}

/* On SPARC this flushes the register windows of all callers, which is why it is a function. */
__attribute__((noipa, no_sanitize("address"))) char *stack_pointer(void) {
  __builtin_unwind_init();
  volatile char here = 0;
  return (char *)((uintptr_t)&here & -sizeof(void *));
}

__attribute__((weak)) void *__asan_get_current_fake_stack(void);

__attribute__((noipa)) void *with_registers_saved(void *(*function)(void *), void *argument) {
  __builtin_unwind_init();
  char *outer = self.position; /* a finalizer or a signal handler may come here again */
  self.position = stack_pointer();
  self.fake_stack = __asan_get_current_fake_stack ? __asan_get_current_fake_stack() : NULL;
  void *result = function(argument);
  self.position = outer;
  return result;
}

int create_own_thread(pthread_t *thread, pthread_attr_t *attributes, void *(*function)(void *)) {
  sigset_t all;
  sigfillset(&all);
  int error = pthread_attr_setsigmask_np(attributes, &all);
  self.is_making_own_thread = true;
  error = error ? error : pthread_create(thread, attributes, function, NULL);
  self.is_making_own_thread = false;
  return error;
}

/* glibc cannot tell the main thread's stack without /proc, nor in a static program on sparc64. The
   kernel puts AT_RANDOM's bytes above that thread's first frame, and they would only keep garbage.
 */
int find_own_stack(void) {
  void *low;
  size_t size;
  struct rlimit limit;
  pthread_attr_t attributes;
  bool is_main = gettid() == getpid();
  char *random_bytes = (char *)(getauxval(AT_RANDOM) & -sizeof(void *));
  int error = pthread_getattr_np(pthread_self(), &attributes);
  if (!error) {
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    size = MIN(size, (uintptr_t)random_bytes - (uintptr_t)low);
    self.stack.high = (char *)low + size;
  } else if (is_main && getrlimit(RLIMIT_STACK, &limit) == 0) {
    self.stack.high = random_bytes;
    size = (size_t)MIN(limit.rlim_cur, (uintptr_t)self.stack.high);
  } else {
    return error;
  }
  self.stack.low = self.stack.high - (is_main ? MIN(size, LARGEST_ASSUMED_MAIN_STACK) : size);
  return 0;
}
