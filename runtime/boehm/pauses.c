/* SPDX-License-Identifier: MIT */
/* With no time limit, which is how Debian builds it, libgc marks everything in one pause even in
   its incremental mode. */
#include "start.h"

#include <gc/gc.h>
#include <stdlib.h>

enum {
  PAUSE_MS = 3,
  PAGES_IN_A_STEP = 30,   /* so that marking ends before the heap has to grow */
  TIMED_ATTEMPTS = 3,     /* to finish marking within PAUSE_MS, before a pause with no limit */
  PARTIAL_COLLECTIONS = 3 /* between full ones; each leaves dead objects marked */
};

/* libgc's own defaults. */
enum { DEFAULT_PAGES_IN_A_STEP = 10, DEFAULT_TIMED_ATTEMPTS = 1, DEFAULT_PARTIAL_COLLECTIONS = 19 };

void g1wb_boehm_shorten_pauses(void) {
  if (GC_get_time_limit() == GC_TIME_UNLIMITED && !getenv("GC_PAUSE_TIME_TARGET"))
    GC_set_time_limit(PAUSE_MS);
  if (GC_get_full_freq() == DEFAULT_PARTIAL_COLLECTIONS && !getenv("GC_FULL_FREQUENCY"))
    GC_set_full_freq(PARTIAL_COLLECTIONS);
  if (GC_get_rate() == DEFAULT_PAGES_IN_A_STEP)
    GC_set_rate(PAGES_IN_A_STEP);
  if (GC_get_max_prior_attempts() == DEFAULT_TIMED_ATTEMPTS)
    GC_set_max_prior_attempts(TIMED_ATTEMPTS);
}
