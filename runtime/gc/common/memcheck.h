/* SPDX-License-Identifier: MIT */
/* Conservative scans read words that were never initialised. These tell Valgrind's memcheck that
   this is meant. They do nothing if its header is not there when the library is built. */
#ifndef G1WB_GC_MEMCHECK_H
#define G1WB_GC_MEMCHECK_H

#include "state.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(begin, size) 0
#define VALGRIND_DISABLE_ERROR_REPORTING
#define VALGRIND_ENABLE_ERROR_REPORTING
#endif

/* False if memcheck is not there to hear it, as under Valgrind's other tools. */
__attribute__((cold, noinline, unused)) static bool tell_memcheck(const void *begin, size_t size) {
  (void)begin, (void)size; /* unused on a target that Valgrind does not know */
  return VALGRIND_MAKE_MEM_DEFINED(begin, size);
}

static inline void count_as_initialised(const void *begin, size_t size) {
  if (is_under_memcheck)
    tell_memcheck(begin, size);
}

#endif
