/* SPDX-License-Identifier: MIT */
/* A generational mark-and-sweep heap in the style of Lua or CRuby: objects come from malloc, values
   are tagged words, and the barrier remembers the old object that now refers to a young one.

     g1wb-gcc -O2 -fplugin-arg-g1wb-barrier=hook owner-barrier.c */
#include <g1wb.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A small integer if its low bit is set, nil if it is 0, and else a table's address. */
typedef uintptr_t G1WB_REF value;

enum { FIELDS = 4 };

struct G1WB_OBJECT table {
  bool old, marked, remembered, dead;
  struct table *next_young, *next_remembered;
  value fields[FIELDS];
};

static struct table *young, *remembered;

static struct table *as_table(uintptr_t word) {
  return word & 1 ? NULL : (struct table *)word;
}

static void remember(struct table *owner) {
  owner->remembered = true;
  owner->next_remembered = remembered;
  remembered = owner;
}

/* The plugin calls this after every store of a value, and GCC inlines it. */
G1WB_HOOK(default, after)
static inline void barrier(struct table *owner, void *slot, uintptr_t word) {
  (void)slot;
  if (owner->old && !owner->remembered && as_table(word) && !as_table(word)->old)
    remember(owner);
}

/* And this after memcpy and the like. */
G1WB_HOOK(default, after_range)
static inline void range_barrier(struct table *owner, void *begin, size_t size) {
  (void)begin;
  if (size && owner->old && !owner->remembered)
    remember(owner);
}

static struct table *new_table(void) {
  struct table *table = calloc(1, sizeof *table);
  if (!table)
    abort();
  table->next_young = young;
  return young = table;
}

static void mark_fields(const struct table *table);

static void mark(struct table *table) {
  if (table && !table->old && !table->marked) {
    table->marked = true;
    mark_fields(table);
  }
}

static void mark_fields(const struct table *table) {
  for (int i = 0; i < FIELDS; i++)
    mark(as_table(table->fields[i]));
}

/* Looks only at young objects. A real one frees the dead; this flags them, so main can check. */
static void collect_young(struct table *root) {
  mark(root);
  for (; remembered; remembered = remembered->next_remembered) {
    remembered->remembered = false;
    mark_fields(remembered);
  }
  for (; young; young = young->next_young) {
    young->old = young->marked;
    young->dead = !young->marked;
  }
}

int main(int argc, char **argv) {
  (void)argv;
  struct table *root = new_table();
  struct table *garbage = new_table();
  collect_young(root);

  root->fields[0] = 7 << 1 | 1;
  root->fields[1] = (value)new_table();
  collect_young(root);

  value row[] = {(value)new_table(), (value)new_table()};
  memcpy(&root->fields[2], row, argc ? sizeof row : sizeof *row);
  collect_young(root);

  int lost = 0;
  for (int i = 1; i < FIELDS; i++)
    lost += as_table(root->fields[i]) && as_table(root->fields[i])->dead;
  printf("%d live tables were lost, and the garbage was %s\n", lost,
         garbage->dead ? "found" : "kept");
  return !lost && garbage->dead ? EXIT_SUCCESS : EXIT_FAILURE;
}
