/* SPDX-License-Identifier: MIT */
/* Attaches and detaches threads, and brings them to safepoints. */
#include "mutators.h"

#include "parcels.h"
#include "thread-exit.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

__thread struct g1wb_gc_buffer_ g1wb_gc_buffer_;
_Thread_local struct mutator self;
struct mutator *mutators;
size_t mutator_count;
bool barriers_are_in_doubt;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static atomic_bool admits_threads, stop_requested;
static size_t running_count; /* the threads that a pause must wait for, with its own */
static size_t waiting_count; /* those that wait for its end */
static uint64_t pauses_ended;

void lock_heap(void) {
  self.is_at_lock = true;
  pthread_mutex_lock(&mutex);
}

bool try_lock_heap(void) {
  bool was_at_lock = atomic_exchange(&self.is_at_lock, true);
  bool has_lock = pthread_mutex_trylock(&mutex) == 0;
  self.is_at_lock = has_lock || was_at_lock;
  return has_lock;
}

void unlock_heap(void) {
  pthread_mutex_unlock(&mutex);
  self.is_at_lock = false;
}

static void wait_for_change(void) {
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  pthread_cond_wait(&changed, &mutex);
  pthread_setcancelstate(cancel_state, NULL);
}

bool may_call(const char *function) {
  if (self.state == RUNNING)
    return true;
  say("%s was called %s", function,
      !admits_threads          ? "before g1wb_gc_init"
      : self.state == DETACHED ? "from a thread that is not attached; call g1wb_gc_attach first"
      : self.state == BLOCKED  ? "inside g1wb_gc_blocking"
                               : "from `trace` or `roots`");
  return false;
}

void check_may_call(const char *function) {
  if (!may_call(function))
    die("cannot go on");
}

bool is_stop_requested(void) {
  return atomic_load_explicit(&stop_requested, memory_order_relaxed);
}

static void stop_running(void) {
  running_count--;
  if (is_stop_requested())
    pthread_cond_broadcast(&changed);
}

/* The end of a pause counts its waiters as running before they wake. So the next pause waits for
   them, and a thread that collects all the time cannot starve them. */
static void start_running(void) {
  if (!is_stop_requested()) {
    running_count++;
    return;
  }
  waiting_count++;
  for (uint64_t earlier = pauses_ended; pauses_ended == earlier;)
    wait_for_change();
}

bool sit_out_pause(void) {
  if (!is_stop_requested())
    return false;
  stop_running();
  start_running();
  return true;
}

void stop_the_world(void) {
  stop_requested = true;
  for (const struct mutator *thread = mutators; thread; thread = thread->next)
    __atomic_store_n(&thread->buffer->limit, 0, __ATOMIC_RELAXED);
  while (running_count > 1)
    wait_for_change();
  for (const struct mutator *thread = mutators; thread; thread = thread->next)
    *thread->buffer = (struct g1wb_gc_buffer_){0};
  self.state = COLLECTING;
}

void restart_the_world(void) {
  self.state = RUNNING;
  stop_requested = false;
  running_count += waiting_count;
  waiting_count = 0;
  pauses_ended++;
  pthread_cond_broadcast(&changed);
}

/* glibc cannot tell the main thread's stack without /proc, nor in a static program on sparc64. The
   kernel puts AT_RANDOM's bytes above that thread's first frame. */
static int find_stack(void **low, size_t *size) {
  pthread_attr_t attributes;
  int error = pthread_getattr_np(pthread_self(), &attributes);
  if (!error) {
    pthread_attr_getstack(&attributes, low, size);
    return pthread_attr_destroy(&attributes);
  }
  struct rlimit limit;
  if (gettid() != getpid() || getrlimit(RLIMIT_STACK, &limit))
    return error;
  uintptr_t high = getauxval(AT_RANDOM) & -sizeof(void *);
  *size = (size_t)MIN(limit.rlim_cur, high);
  *low = (void *)(high - *size);
  return 0;
}

/* The main thread's stack can outgrow its first bounds, if the program raises the limit. */
static bool is_on_own_stack(const char *address) {
  void *low;
  size_t size;
  if (address < self.stack_low && find_stack(&low, &size) == 0)
    self.stack_low = low;
  return address >= self.stack_low && address < self.stack_high;
}

/* On SPARC this flushes the register windows of all callers, which is why it is a function. */
__attribute__((noipa, no_sanitize("address"))) static void note_stack_top(void) {
  __builtin_unwind_init();
  volatile char here = 0;
  self.stack_top = (char *)((uintptr_t)&here & -sizeof(void *));
  self.fake_stack = __asan_get_current_fake_stack ? __asan_get_current_fake_stack() : NULL;
  if (!is_on_own_stack(self.stack_top))
    die("called on a stack that is not the thread's own; coroutines are not supported");
}

__attribute__((noipa)) void *with_registers_saved(void *(*function)(void *), void *argument) {
  __builtin_unwind_init();
  char *outer_top = self.stack_top; /* a finalizer may come here again */
  note_stack_top();
  void *result = function(argument);
  self.stack_top = outer_top;
  return result;
}

static void *stop_here(void *unused) {
  lock_heap();
  sit_out_pause();
  unlock_heap();
  return unused;
}

void g1wb_gc_safepoint(void) {
  if (self.state != RUNNING || is_stop_requested()) {
    check_may_call(__func__);
    with_registers_saved(stop_here, NULL);
  }
}

struct blocking_call {
  void *(*function)(void *);
  void *argument;
  void *result;
};

static void unblock(void *unused) {
  (void)unused;
  int saved_errno = errno;
  lock_heap();
  start_running();
  self.state = RUNNING;
  drop_parcels(RECEIVED, self.id);
  unlock_heap();
  g1wb_set_buffering(true);
  errno = saved_errno;
}

static void *block(void *data) {
  struct blocking_call *call = data;
  /* `read(file, object, size)` has a barrier, which must not use a queue that a pause takes. */
  g1wb_set_buffering(false);
  lock_heap();
  self.state = BLOCKED;
  __atomic_store_n(&g1wb_gc_buffer_.limit, 0, __ATOMIC_RELAXED);
  stop_running();
  unlock_heap();
  pthread_cleanup_push(unblock, NULL);
  call->result = call->function(call->argument);
  pthread_cleanup_pop(true);
  return NULL;
}

void *g1wb_gc_blocking(void *(*function)(void *), void *argument) {
  if (self.state == BLOCKED)
    return function(argument);
  check_may_call(__func__);
  struct blocking_call call = {function, argument, NULL};
  with_registers_saved(block, &call);
  return call.result;
}

/* Under the lock. The thread is counted as running, or is gone. */
static void forget(struct mutator *thread) {
  struct mutator **link = &mutators;
  while (*link != thread)
    link = &(*link)->next;
  *link = thread->next;
  mutator_count--;
  /* It has ended inside a finalizer. Those that it did not run will be found again. */
  for (struct watch *watch; (watch = thread->due);) {
    remove_watch(watch);
    add_watch(&region_at(watch->object)->finalizers, watch);
  }
}

/* Under the lock. */
static void detach(void) {
  forget(&self);
  stop_running();
  g1wb_gc_buffer_ = (struct g1wb_gc_buffer_){0};
  self = (struct mutator){0};
}

int g1wb_gc_detach(void) {
  if (!may_call(__func__))
    return EPERM;
  lock_heap();
  detach();
  unlock_heap();
  return 0;
}

static bool is_joinable(void) {
  int state = PTHREAD_CREATE_JOINABLE;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getdetachstate(&attributes, &state);
    pthread_attr_destroy(&attributes);
  }
  return state == PTHREAD_CREATE_JOINABLE;
}

static void keep_result(enum parcel_state state, pthread_t thread, void *value) {
  struct parcel parcel = {
      .state = state, .thread = thread, .sender = pthread_self(), .value = value};
  pthread_getcpuclockid(pthread_self(), &parcel.clock);
  if (!add_parcel(parcel))
    die("no memory to keep the result of a thread");
}

/* An earlier thread with this id has only just been joined, or by code that does not include gc.h.
   If that was in a blocking call, the result may not have come out of it yet. */
static void release_earlier_result(void) {
  struct parcel *earlier = find_parcel(UNJOINED, pthread_self());
  if (!earlier)
    return;
  for (const struct mutator *thread = mutators; thread; thread = thread->next)
    if (thread->state == BLOCKED)
      keep_result(RECEIVED, thread->id, earlier->value);
  drop_parcel(earlier);
}

static void end_thread(void) {
  locate_results();
  void *result = result_of(pthread_self());
  lock_heap();
  drop_parcels(RECEIVED, pthread_self());
  release_earlier_result();
  if (needs_parcel(result) && is_joinable())
    keep_result(UNJOINED, pthread_self(), result);
  if (self.state != DETACHED)
    detach();
  unlock_heap();
}

int g1wb_gc_attach(void) {
  if (self.state != DETACHED || !admits_threads)
    return may_call(__func__) ? 0 : EPERM;
  void *stack;
  size_t size;
  int error = find_stack(&stack, &size);
  if (error || (error = arm_exit_hook())) {
    say("cannot attach this thread: %s", strerror(error));
    return error;
  }
  if (gettid() != getpid()) /* a program with one thread stays so */
    locate_results();

  lock_heap();
  start_running();
  self = (struct mutator){.next = mutators,
                          .id = pthread_self(),
                          .state = RUNNING,
                          .buffer = &g1wb_gc_buffer_,
                          .stack_low = stack,
                          .stack_high = (char *)stack + size};
  mutators = &self;
  mutator_count++;
  drop_parcels(RECEIVED, self.id);
  unlock_heap();
  return 0;
}

static void restart_in_child(void) {
  for (struct mutator *thread = mutators, *next; thread; thread = next) {
    next = thread->next;
    if (thread != &self) {
      if (thread->dirt_size)
        memset(thread->dirt, 0, thread->dirt_size);
      forget(thread);
      barriers_are_in_doubt = true;
    }
  }
  for (struct parcel *parcel = parcels, *next; parcel; parcel = next) {
    next = parcel->next;
    if (parcel->state != RECEIVED || !pthread_equal(parcel->thread, pthread_self()))
      drop_parcel(parcel);
  }
  running_count = self.state == RUNNING;
  waiting_count = 0;
  stop_requested = false;
  pthread_cond_init(&changed, NULL);
  unlock_heap();
}

int admit_threads(void) {
  if (create_exit_hook(end_thread) || pthread_atfork(lock_heap, unlock_heap, restart_in_child))
    return ENOMEM;
  admits_threads = true;
  return 0;
}
