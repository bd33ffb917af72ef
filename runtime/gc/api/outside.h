/* SPDX-License-Identifier: MIT */
/* Roots and stacks that the program has in memory of its own. */
#ifndef G1WB_GC_OUTSIDE_H
#define G1WB_GC_OUTSIDE_H

/* Returns `function(argument)`, which may go on on another stack, and come back on another thread
   or never. */
void *leave_stack(void *(*function)(void *), void *argument);

/* Before any jump, since one may leave a signal handler. */
void prepare_for_jump(void);

#endif
