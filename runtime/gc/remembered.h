/* SPDX-License-Identifier: MIT */
/* Remembered sets. Each young or candidate region has the addresses of the words in other regions
   that may refer to it. They are found without `trace`, so mutators may run meanwhile. A pause then
   sorts out which of them are slots. All of this needs the heap's lock. */
#ifndef G1WB_GC_REMEMBERED_H
#define G1WB_GC_REMEMBERED_H

#include "objects.h"

/* A set has had no room for a slot since this was last cleared. The slot's card was logged again.
 */
extern INTERNAL bool remembered_sets_overflowed;

/* Whether a candidate with too many references to it may become plain OLD again. */
extern INTERNAL bool may_drop_candidates;

/* SLOT refers to TARGET, which is a candidate, young or condemned. */
void remember(word *slot, struct region *target);

/* The same for each word from BEGIN to END that looks as if it does. */
void remember_words(char *begin, char *end);

/* Moves the logged cards into the sets, so that the next pause has fewer to scan. */
void refine_cards(void);

/* New candidates have empty sets. These fill them from all old objects, about BYTES at a time. The
   second says whether that is done. */
void start_remembering(void);
bool continue_remembering(size_t bytes);

#endif
