/* SPDX-License-Identifier: MIT */
/* Declares what the runtime exports: the public header, and the rows of entry-points.def. */
#ifndef G1WB_ENTRY_POINTS_H
#define G1WB_ENTRY_POINTS_H

#include "abi/abi.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* The runtime is compiled with hidden visibility, so this file decides what is exported. */
#pragma GCC visibility push(default)

#include <g1wb.h>

/* All zero while there is no heap, so that every slot fails the heap check. */
struct g1wb_card_table {
  uintptr_t heap_begin;
  size_t heap_size;
  uint8_t *cards;
  uintptr_t biased_cards;
  uintptr_t biased_sheets; /* these two only with G1WB_TRAIT_STOPS_ANYWHERE */
  uint8_t *watched;        /* the sheets follow it */
};

#define G1WB_ASSERT_WORD(type, member, word)                                                       \
  _Static_assert(offsetof(type, member) == (word) * sizeof(void *), "abi.h places " #member)
G1WB_ASSERT_WORD(struct g1wb_card_table, heap_begin, G1WB_TABLE_HEAP_BEGIN);
G1WB_ASSERT_WORD(struct g1wb_card_table, heap_size, G1WB_TABLE_HEAP_SIZE);
G1WB_ASSERT_WORD(struct g1wb_card_table, cards, G1WB_TABLE_CARDS);
G1WB_ASSERT_WORD(struct g1wb_card_table, biased_cards, G1WB_TABLE_BIASED_CARDS);
G1WB_ASSERT_WORD(struct g1wb_card_table, biased_sheets, G1WB_TABLE_SHEETS);
G1WB_ASSERT_WORD(struct g1wb_card_table, watched, G1WB_TABLE_WATCHED);

/* The memory that a shared object's unit lends to the runtime's list of loaded units. */
struct g1wb_unit {
  struct g1wb_unit *next;
  const char *record;
};
_Static_assert(sizeof(struct g1wb_unit) == G1WB_UNIT_WORDS * sizeof(void *), "abi.h sizes it");

/* A layout that the unit uses, and perhaps a variable that has it. */
struct g1wb_gc_table_entry {
  const char *text, *names;
  unsigned *layout; /* it gets the number */
  void *variable;
  size_t size;
};
G1WB_ASSERT_WORD(struct g1wb_gc_table_entry, text, G1WB_ENTRY_TEXT);
G1WB_ASSERT_WORD(struct g1wb_gc_table_entry, names, G1WB_ENTRY_NAMES);
G1WB_ASSERT_WORD(struct g1wb_gc_table_entry, layout, G1WB_ENTRY_LAYOUT);
G1WB_ASSERT_WORD(struct g1wb_gc_table_entry, variable, G1WB_ENTRY_VARIABLE);
G1WB_ASSERT_WORD(struct g1wb_gc_table_entry, size, G1WB_ENTRY_SIZE);

/* Initial-exec, so that no access calls __tls_get_addr. */
#define G1WB_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

#define G1WB_FUNCTION(result, name, parameters) result name parameters;
#define G1WB_CALLS_BACK G1WB_FUNCTION
#define G1WB_STUB(function, target)
#define G1WB_SHARED_WORD(name) extern _Atomic uintptr_t name;
#define G1WB_VARIABLE(type, name) extern type name;
#define G1WB_THREAD_VARIABLE(type, name) extern G1WB_THREAD_LOCAL type name;
#include "abi/entry-points.def"

/* The units of an executable define this copy of their record, which outlasts `strip`. */
extern const char g1wb_linked_settings[] __attribute__((weak));

#pragma GCC visibility pop

#endif
