/* SPDX-License-Identifier: MIT */
/* A stale pointer is no error until it is used. So the verifier puts a *trap* in its place: an
   address that cannot be read, and that tells the handler of the fault what to report. */
#ifndef G1WB_GC_TRAPS_H
#define G1WB_GC_TRAPS_H

#include "sites.h"

/* Why a store did not keep its object. */
enum cause { OUTSIDE_HEAP, IN_BYTES, IN_NUMBER, NOT_VISITED, NO_BARRIER };

struct stale_pointer {
  uint32_t store, allocation; /* sites */
  uint32_t layout;
  size_t size;
  enum cause cause;
  bool has_moved;
};

/* ENOMEM, or 0. */
int prepare_traps(void);

/* What is to replace VALUE. It keeps its tags. The world is stopped. */
word trap_for(const struct stale_pointer *stale, word value);

/* Reports it and aborts, if REFERENCE is a trap. */
void check_for_trap(const void *reference);

#endif
