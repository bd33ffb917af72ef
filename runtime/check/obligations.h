/* SPDX-License-Identifier: MIT */
/* What a write means for the owners of its block: a new reference opens an obligation, an
   overwritten one becomes exempt from barriers, and a pointer to a block passes the owners on. All
   of this needs the lock. */
#ifndef G1WB_CHECK_OBLIGATIONS_H
#define G1WB_CHECK_OBLIGATIONS_H

#include "epoch.h"

/* Whether the slot has held its value since before the epoch, or with no need of a barrier. */
static inline bool is_settled(const word *slot) {
  return (*shadow_of(slot) & (WRITTEN | OPEN)) == WRITTEN;
}

/* SLOT, whose shadow is WATCHED, has a new value. OLD is what it had, or 0 if note_old_value was
   told of that beforehand. */
void note_new_value(struct epoch *epoch, const word *slot, uintptr_t old, site *site);

/* The same for a value somewhere in BLOCK's container. */
void note_hidden_value(struct epoch *epoch, struct block *block, uintptr_t value, site *site);

/* A settled slot or a container at PLACE loses the value OLD. SUCCESSOR is its next value, or 0. */
void note_old_value(struct epoch *epoch, const void *place, uintptr_t old, uintptr_t successor);

/* BLOCK is about to lose its words from FIRST_INDEX on. */
void note_freed_words(struct epoch *epoch, struct block *block, size_t first_index);

/* Owners let go of the blocks with no link left. With EXEMPTS, their values become exempt first. */
void release_unlinked_blocks(struct epoch *epoch, bool exempts);

/* Watches a new object, and the blocks that it points to already. */
void note_new_object(struct epoch *epoch, struct block *object);

/* For a store in a library that has called the description back. Its caller lies beyond that. */
extern INTERNAL site callback_site;

#endif
