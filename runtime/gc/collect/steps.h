/* SPDX-License-Identifier: MIT */
/* Between pauses, marking and sweeping are done in small *steps*: by the collector's own threads,
   and as far as those fall behind, by the threads that allocate. All of this needs the heap's lock.
 */
#ifndef G1WB_GC_STEPS_H
#define G1WB_GC_STEPS_H

#include "pacing.h"

/* Set when the markers have run out of work, so that a young pause could end it. It needs no lock.
 */
extern INTERNAL atomic_bool may_end_marking;

/* A thread has taken BYTES for new objects. */
void count_allocation(size_t bytes);

/* Whether a thread that allocates owes a step, and what that does, for the log. */
bool is_step_due(void);
const char *name_of_step(void);

/* Whether that step must be taken in a pause, by the second. */
bool does_step_need_pause(void);
void take_step_in_pause(void);

/* Both let go of the lock meanwhile. The second is for the collector's own threads, and says
   whether there was one to take. */
void take_step(void);
bool take_helpers_step(void);

/* In each pause: sweeping is left to the helpers only until the next. */
void leave_sweeping_to_helpers(bool leaves);

/* The kernel takes up to milliseconds to give a huge page, and all threads that want one wait. So
   the second asks for it ahead, and lets go of the lock meanwhile. The first says whether a thread
   that allocates must do that, for want of a helper. */
bool must_prepare_memory(void);
bool prepare_memory(void);

/* No step is under way from the second call until the third. The first only hurries them. The
   second lets go of the lock meanwhile. */
void hold_steps(void);
void await_steps(void);
void release_steps(void);

/* In the child of a fork, in the place of release_steps. */
void forget_steps(void);

#endif
