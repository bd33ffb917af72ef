/* SPDX-License-Identifier: MIT */
/* G1WB_GC_VERIFY. */
#ifndef G1WB_GC_VERIFIER_H
#define G1WB_GC_VERIFIER_H

/* The world is stopped. Aborts at the first slot that refers to no object. WHEN is "before" or
   "after". */
void verify_heap(const char *when);

#endif
