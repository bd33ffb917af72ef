/* SPDX-License-Identifier: MIT */
/* What g1wb-boehm adds to a program is valid wherever the program's own code is, and it stays
   incremental. NOLINT-FILE: GNU extensions. */
// REQUIRES: main, libgc
// RUN: build() { pkg-config --cflags --libs g1wb-boehm | xargs %plain-cc -D_GNU_SOURCE -Wall -Werror -pthread "$@" %s -o %t; }
// RUN: %each(-O1 -O2) build $flag && timeout 60 %t 2>&1 | diff - <(echo incremental 1)
#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/time.h>

enum { COUNT = 100000 };

static struct sample {
  const char *name;
  struct rlimit limit;
} * samples[COUNT];

static void measure(int index) {
  getrlimit(RLIMIT_NOFILE, &samples[index]->limit);
}

static void with_libgcs_lock(GC_EventType event) {
  measure(event);
}

static void *on_unknown_thread(void *unused) {
  for (int i = 0; i < COUNT; i++)
    measure(i);
  return unused;
}

#ifdef __x86_64__
__attribute__((target("arch=haswell")))
#endif
void copy(void **slot, const unsigned char *from) {
  for (unsigned i = 0; i < sizeof *slot; i++)
    ((unsigned char *)slot)[i] = from[i];
}

/* Neither of these is code that was not rebuilt. */
int atexit(void (*)(void));
void defined_nowhere(void);

static int is_tracing(void) {
  return 0;
}

static void report(void) {
  printf("incremental %d\n", GC_is_incremental_mode());
}

int main(void) {
  GC_INIT();
  GC_allow_register_threads();
  if (is_tracing())
    defined_nowhere();
  for (int i = 0; i < COUNT; i++)
    samples[i] = GC_NEW(struct sample);
  pthread_t thread;
  if (pthread_create(&thread, NULL, on_unknown_thread, NULL) || pthread_join(thread, NULL))
    return 1;

  GC_set_on_collection_event(with_libgcs_lock);
  signal(SIGALRM, measure);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
  for (int i = 0; i < 20 * COUNT; i++)
    samples[COUNT - 1] = GC_NEW(struct sample);
  return atexit(report);
}
