/* SPDX-License-Identifier: MIT */
/* Each form prints a statement, or prints nothing and returns false if no place suits it. */
#ifndef STATEMENTS_H
#define STATEMENTS_H

#include "places.h"

/* stores.c: the ways to write a slot. */
bool scalar_store(void);
bool indirect_store(void);
bool arithmetic_store(void);
bool record_store(void);
bool call_result(void);
bool asm_output(void);
bool atomic_write(void);
bool compare_and_swap(void);
bool block_copy(void);
bool block_rewrite(void);

/* removals.c: what lets a barrier be removed or merged, and its near misses. */
bool young_object(void);
bool known_value(void);
bool overwritten_store(void);
bool neighbouring_stores(void);
bool mutual_stores(void);
bool moved_pointer(void);
bool slot_loop(void);

/* erasure.c: writes through casts, `void *`, helpers, base types and redeclarations. */
bool erased_copy(void);
bool erased_swap(void);
bool redeclared_store(void);
bool plain_store(void);

/* generate.c: any of the above, or control flow around them. */
void statement(void);

/* Prints CODE, and tells the model that it wrote the place. */
void write_with(struct place place, const char *code);
void assign(struct place place, const char *value);

bool is_any_slot(struct place place);
bool is_array(struct place place);

#endif
