/* SPDX-License-Identifier: MIT */
/* Call stacks, as return addresses. All of this needs the lock. */
#ifndef G1WB_CHECK_STACKS_H
#define G1WB_CHECK_STACKS_H

#include "common.h"

/* Callers beyond these are not seen. */
enum { MOST_CALLS = 128 };

struct stack {
  size_t uses, count;
  uintptr_t last_frame; /* which has the last of the returns; 0 if the stack is whole */
  void *returns[];
};

/* The callers of this function, up to the first that is not checked code. */
struct stack *take_stack(void);

/* A copy with the callers beyond that too, if they have not returned since. This is slow. */
struct stack *whole_stack(const struct stack *stack);
struct stack *take_whole_stack(void);

static inline struct stack *share_stack(struct stack *stack) {
  stack->uses++;
  return stack;
}
void drop_stack(struct stack *stack);

#endif
