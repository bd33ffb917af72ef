/* SPDX-License-Identifier: MIT */
/* Checks the whole heap, for G1WB_GC_VERIFY. */
#ifndef G1WB_GC_VERIFIER_H
#define G1WB_GC_VERIFIER_H

/* The world is stopped. Aborts, naming the slot, if a root or an object refers to something in the
   heap that is not the start of a live object. WHEN is for the message. */
void verify_heap(const char *when);

#endif
