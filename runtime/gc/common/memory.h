/* SPDX-License-Identifier: MIT */
/* The collector's own records, arrays and hash tables, in memory from the kernel. All zero, each
   is empty. All of this needs the heap's lock. */
#ifndef G1WB_GC_MEMORY_H
#define G1WB_GC_MEMORY_H

#include "state.h"

/* Zeroed memory, or null. */
void *map_memory(size_t size);

/* Records of one size. take_record gives one that is zeroed, or null. */
struct pool {
  void *spare;
  char *next, *end;
};
void *take_record(struct pool *pool, size_t size);
void give_record(struct pool *pool, void *record);

/* `append` gives room for SIZE more bytes, and may move the items. It aborts if there is none. */
struct array {
  char *items;
  size_t size, capacity;
};
void *append(struct array *array, size_t size);

/* The first keeps its memory, if that is little. */
void empty_array(struct array *array);
void free_array(struct array *array);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments declare */
#define FOR_EACH_ITEM(type, item, array)                                                           \
  for (type *item = (type *)(array)->items;                                                        \
       (size_t)((char *)item - (array)->items) < (array)->size; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* An entry is found by its owner, which is never 0, and its key. */
struct table_entry {
  uintptr_t owner, key;
  void *value;
  size_t size;
};

struct table {
  struct table_entry *entries;
  size_t capacity, count;
};

struct table_entry *find_entry(const struct table *table, uintptr_t owner, uintptr_t key);

/* Adds one that is zeroed if there is none. Null if there is no memory. */
struct table_entry *find_or_add_entry(struct table *table, uintptr_t owner, uintptr_t key);

void remove_entry(struct table *table, struct table_entry *entry);
void remove_entries_of(struct table *table, uintptr_t owner);
void free_table(struct table *table);

#endif
