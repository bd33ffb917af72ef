/* SPDX-License-Identifier: MIT */
/* How one thread stops the others. A thread that touches no object for a while is *parked*: at a
   safepoint, in a wait, or in the handler of STOP_SIGNAL. A pause sends that signal only to threads
   that are not parked and do not park soon, so it never ends a wait with EINTR. */
#ifndef G1WB_GC_STOPPING_H
#define G1WB_GC_STOPPING_H

#include "mutators.h"

/* Debuggers pass it on in silence, and it is harmless where it has no handler. */
enum { STOP_SIGNAL = SIGURG };

/* A thread's state. */
enum {
  PARKED = 1,
  HELD = 2,     /* by a pause, until whose end it must not leave PARKED */
  WAITING = 4,  /* for that end, which takes it out of PARKED, so endless pauses cannot starve it */
  SIGNALLED = 8 /* STOP_SIGNAL is on its way */
};

/* Both need with_registers_saved, and must not have the lock. The second waits for a pause's end.
 */
void park(void);
void unpark(void);

bool is_parked(void);

/* All but STOP_SIGNAL, and those that a fault raises. Returns the mask from before. */
sigset_t block_signals(void);
void unblock_signal(int number);

/* Whether a pause is waiting for this thread. */
static inline bool is_asked_to_stop(void) {
  return self.state & HELD;
}

/* Whether a pause has been asked for and is not over. It changes under the lock. */
extern INTERNAL atomic_uint is_pause_wanted;

/* The rest needs the lock. */

/* How many of the program's threads were running, and not waiting, as the latest pause began. */
extern INTERNAL unsigned running_count;

/* Waits out a pause that another thread has asked for, and says whether there was one. It needs
   with_registers_saved. */
bool sit_out_pause(void);

/* Changes whether this thread takes part in pauses. Then it lets go of the lock, and waits for a
   pause that has begun without it. That needs with_registers_saved. */
void set_membership_and_unlock(enum membership membership);

/* The first needs there to be no other pause, and lets go of the lock meanwhile. */
void stop_the_world(const sigset_t *programs_mask);
void restart_the_world(void);

/* In the child of a fork. */
void forget_pause(void);

#endif
