/* SPDX-License-Identifier: MIT */
/* What a write means for the owners of its block: a new reference opens an obligation, an
   overwritten one earns credit, and a pointer to a block passes the owners on. All of this needs
   the lock. */
#ifndef G1WB_CHECK_OBLIGATIONS_H
#define G1WB_CHECK_OBLIGATIONS_H

#include "epoch.h"

/* SLOT, whose shadow is WATCHED, has a new value. */
void note_new_value(struct epoch *epoch, const word *slot, site *site);

/* The same for a value somewhere in BLOCK's container. */
void note_hidden_value(struct epoch *epoch, struct block *block, uintptr_t value, site *site);

/* SLOT, whose shadow is WATCHED, loses the value OLD. SUCCESSOR is its next value, or 0. */
void note_old_value(struct epoch *epoch, const word *slot, uintptr_t old, uintptr_t successor);

/* BLOCK is about to lose its words from FIRST_INDEX on. */
void note_freed_words(struct epoch *epoch, struct block *block, size_t first_index);

/* Watches a new object, and the blocks that it points to already. */
void note_new_object(struct epoch *epoch, struct block *object);

#endif
