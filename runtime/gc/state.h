/* SPDX-License-Identifier: MIT */
/* What all of the collector shares: the configuration, the counters, and its messages. */
#ifndef G1WB_GC_STATE_H
#define G1WB_GC_STATE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The library is compiled with hidden visibility, so the public header decides what is exported. */
#define G1WB_WITHOUT_PLUGIN 1
#define G1WB_GC_LIBRARY_ 1
#pragma GCC visibility push(default)
#include <g1wb/gc.h>
#pragma GCC visibility pop

/* For variables, so that they are not reached through the GOT. */
#define INTERNAL __attribute__((visibility("hidden")))

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

extern INTERNAL struct g1wb_gc_config config;
extern INTERNAL bool is_under_memcheck;

/* Changed under the heap's lock. A signal handler may read one at any time, so each is written
   whole, also where that is two words. */
extern INTERNAL _Atomic uint64_t counters[G1WB_GC_USED_BYTES];

static inline void add_to_counter(enum g1wb_gc_counter counter, uint64_t amount) {
  atomic_store_explicit(&counters[counter], counters[counter] + amount, memory_order_relaxed);
}

/* Each writes a line to stderr. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);
__attribute__((format(printf, 1, 2), cold)) _Noreturn void die(const char *format, ...);

#endif
