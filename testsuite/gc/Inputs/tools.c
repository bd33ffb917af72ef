/* SPDX-License-Identifier: MIT */
/* A correct program that gives LeakSanitizer and memcheck every reason for a false report. With an
   argument it has a true leak. */
#include <g1wb/gc.h>

#include <stdlib.h>
#include <string.h>

typedef struct entry *G1WB_REF entry_ref;
struct entry {
  entry_ref next;
  char *name; /* from malloc */
  long unset;
};

static struct G1WB_ROOTS { entry_ref entries; } table;

static void trace(void *object, g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS((struct entry *)object, visit, data);
}

static void roots(g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS(&table, visit, data);
}

static void finalize(void *entry) {
  free(((struct entry *)entry)->name);
}

/* The entry goes second in the list, which dirties a card. */
__attribute__((noipa)) static void add_entry(const long *unset) {
  entry_ref entry = g1wb_gc_alloc(sizeof *entry);
  *entry = (struct entry){NULL, strdup("name"), *unset};
  g1wb_gc_finalize(entry, finalize);
  entry_ref *link = table.entries ? &table.entries->next : &table.entries;
  entry->next = *link;
  *link = entry;
}

int main(int argc, char **argv) {
  if (g1wb_gc_init(&(struct g1wb_gc_config){.trace = trace, .roots = roots, .heap_size = 64 << 20}))
    return 2;
  long *unset = malloc(sizeof *unset);
  for (int i = 0; i < 100; i++) {
    add_entry(unset);
    g1wb_gc_pin(g1wb_gc_alloc_bytes(200000)); /* so that later entries lie far into the heap */
    if (argc > 1)
      table.entries->name = strdup(argv[1]);
  }
  free(unset);
  return 0;
}
