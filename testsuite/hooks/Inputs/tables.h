/* SPDX-License-Identifier: MIT */
/* A small runtime whose objects have arrays and tables, with a hook for each role that takes an
   owner, and a fallback for each. */
#ifndef TABLES_H
#define TABLES_H

#include "trace.h"

typedef uintptr_t G1WB_REF value;

struct G1WB_OBJECT header {
  long kind;
};

struct entry {
  value key, item;
};

struct index {
  long size;
  struct entry *G1WB_OWNED entries;
};

struct G1WB_OBJECT table {
  struct header header;
  value small[2];
  value *G1WB_OWNED items;
  struct index *G1WB_OWNED index;
  value *G1WB_BORROWED elsewhere;
};

G1WB_HOOK(default, after) static inline void after(void *owner, void *slot, value stored) {
  record("after", owner, slot, stored);
}

G1WB_HOOK(default, after_range) static inline void range(void *owner, void *begin, size_t size) {
  record("range", owner, begin, size / sizeof(value));
}

G1WB_HOOK(default, buffer) static inline void buffer(void *owner) {
  sprintf(trace + strlen(trace), "buffer(@%d)", word_number(owner));
}

G1WB_FALLBACK(default, after) static inline void lost(void *slot, value stored) {
  record("lost", NULL, slot, stored);
}

G1WB_FALLBACK(default, after_range) static inline void lost_range(void *begin, size_t size) {
  record("lost_range", NULL, begin, size / sizeof(value));
}

G1WB_FALLBACK(default, buffer) static inline void lost_buffer(void *member) {
  sprintf(trace + strlen(trace), "lost_buffer(%d)", word_number(member));
}

/* A table at word N. Its items are at N + 100, its index at N + 200, the entries of that at
   N + 300, and `elsewhere` leads to N + 400. */
G1WB_NO_BARRIER OPAQUE __attribute__((unused)) static struct table *table_at(size_t n) {
  struct table *table = word_at(n);
  table->items = word_at(n + 100);
  table->index = word_at(n + 200);
  table->index->entries = word_at(n + 300);
  table->elsewhere = word_at(n + 400);
  return table;
}

/* The plugin knows nothing of what this returns. */
#define unknown(pointer) ((__typeof__(&*(pointer)))through_assembly(G1WB_UNCHECKED(pointer)))
static inline void *through_assembly(void *pointer) {
  __asm__ volatile("" : "+r"(pointer));
  return pointer;
}

#endif
