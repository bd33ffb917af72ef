/* SPDX-License-Identifier: MIT */
/* Records the calls of hooks as text, such as "after(@10 12 5)": the owner, the slot, and the value
   or the number of words. An address is in words from the start of the heap, or -1 outside it. */
#ifndef TRACE_H
#define TRACE_H

#include "harness.h"

#include <stdio.h>
#include <string.h>

static char trace[1024];

static inline int word_number(const void *address) {
  uintptr_t offset = (uintptr_t)address - (uintptr_t)at(0, 0);
  return offset < heap_size() ? (int)(offset / sizeof(void *)) : -1;
}

static inline void *word_at(size_t number) {
  return at(0, number * sizeof(void *));
}

static void record(const char *role, const void *owner, const void *slot, uintptr_t operand) {
  char *end = trace + strlen(trace);
  end += sprintf(end, "%s(", role);
  if (owner)
    end += sprintf(end, "@%d ", word_number(owner));
  sprintf(end, "%d %d)", word_number(slot), (int)operand);
}

#define EXPECT_CALLS(expected)                                                                     \
  do {                                                                                             \
    if (strcmp(trace, expected) != 0)                                                              \
      printf("line %d: %s\n", __LINE__, trace);                                                    \
    CU_ASSERT_STRING_EQUAL(trace, expected);                                                       \
    *trace = 0;                                                                                    \
  } while (0)

/* Where a removal rule applies only if GCC optimises. */
#if defined __OPTIMIZE__ && !defined NO_REMOVAL
#define IF_OPTIMISED(calls, otherwise) (1 ? (calls) : (otherwise))
#else
#define IF_OPTIMISED(calls, otherwise) (otherwise)
#endif

#endif
