/* SPDX-License-Identifier: MIT */
/* Call stacks: their addresses from libunwind, and their names and lines from libbacktrace. All of
   this needs the lock. */
#ifndef G1WB_CHECK_STACKS_H
#define G1WB_CHECK_STACKS_H

#include "common.h"

/* Callers beyond these are not seen. */
enum { MOST_CALLS = 128 };

struct stack {
  size_t uses, count;
  void *returns[];
};

/* Before all else. */
void start_stacks(void);

/* The callers of this function. A loop gets the same record again and again. */
struct stack *take_stack(void);
struct stack *share_stack(struct stack *stack);
void drop_stack(struct stack *stack);

/* One call in the source. An address stands for several if functions were inlined. */
struct frame {
  const char *function; /* null if unknown */
  const char *file;     /* null if there are no lines */
  unsigned line;
  const char *module;
  uintptr_t offset;
};
typedef VECTOR(struct frame) frame_list;

/* Leaves out the frames of the checker and of descriptions. The caller frees `items`. */
frame_list frames_at(void *const *returns, size_t count);

#endif
