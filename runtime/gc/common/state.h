/* SPDX-License-Identifier: MIT */
/* What all of the collector shares: the configuration, the counters, and its messages.

   A thread that a signal has stopped may hold any lock of the C library. So nothing calls malloc or
   stdio in a pause, or under the heap's lock; memory.h has what takes their place. */
#ifndef G1WB_GC_STATE_H
#define G1WB_GC_STATE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The library is compiled with hidden visibility, so these headers decide what is exported. */
#define G1WB_WITHOUT_PLUGIN 1
#include "abi/entry-points.h"
#pragma GCC visibility push(default)
#include <g1wb/gc.h>
#pragma GCC visibility pop
#define EXPORTED __attribute__((visibility("default")))

/* For variables, so that they are not reached through the GOT. */
#define INTERNAL __attribute__((visibility("hidden")))

#define ALWAYS_INLINE __attribute__((always_inline)) static inline
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* A part of a string, for "%.*s". */
struct text {
  const char *begin;
  int length;
};

static inline struct text text_of(const char *string) {
  return (struct text){string, (int)__builtin_strlen(string)};
}

/* The program has its own types for slots. */
typedef uintptr_t __attribute__((may_alias)) word;
enum { WORD_BITS = 8 * sizeof(word) };

extern INTERNAL struct g1wb_gc_config config;
extern INTERNAL bool is_under_memcheck;

/* Whether the program was built with gc=plain. */
extern INTERNAL bool is_plain;

/* Changed under the heap's lock. A signal handler may read one at any time, so each is written
   whole, also where that is two words. */
extern INTERNAL _Atomic uint64_t counters[G1WB_GC_USED_BYTES];

static inline void add_to_counter(enum g1wb_gc_counter counter, uint64_t amount) {
  atomic_store_explicit(&counters[counter], counters[counter] + amount, memory_order_relaxed);
}

/* The C library's `syscall`, and not the stand-in for it. */
extern INTERNAL long (*own_syscall)(long number, ...);

uint64_t nanoseconds(void);

/* See inspect/stalls.h. In nanoseconds. */
struct stall {
  uint64_t start; /* 0 if there is none */
  uint64_t counted_until;
  const char *cause;
};
extern INTERNAL _Thread_local struct stall stall __attribute__((tls_model("initial-exec")));

/* This thread is about to do something that takes time. Unless that is a pause, CAUSE names it. */
void begin_stall(const char *cause);

/* Each writes a line to stderr. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);
__attribute__((format(printf, 1, 2), cold)) _Noreturn void die(const char *format, ...);

/* The line begins with FILE:LINE, if there is a file. */
__attribute__((format(printf, 3, 4), cold)) _Noreturn void die_at(const char *file, unsigned line,
                                                                  const char *format, ...);

#endif
