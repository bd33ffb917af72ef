/* SPDX-License-Identifier: MIT */
/* Keeps the units' tables. A thread tells of each thread-local variable when it first uses it,
   since only that thread can ask where it is. */
#include "statics.h"

#include "loaded.h"
#include "scanning.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { MOST_THREAD_LOCALS = 16384 };

struct thread_local_root {
  void *_Atomic begin; /* null while the entry is free, and this entry while it is being filled */
  size_t size;
  const unsigned *layout; /* in its unit's table */
};

struct unit {
  struct g1wb_gc_table_entry *entries;
  size_t count;
};
static struct array units;

/* Other threads still run during exit, so the destructors of libraries then leave their tables. */
static atomic_bool is_exiting;

static void note_exit(void) {
  is_exiting = true;
}

void watch_for_exit(void) {
  atexit(note_exit);
}

void add_unit(struct g1wb_gc_table_entry *entries, size_t count) {
  for (size_t i = 0; i < count; i++)
    *entries[i].layout = number_layout(entries[i].text, entries[i].variable ? "" : entries[i].names,
                                       entries[i].variable);
  *(struct unit *)append(&units, sizeof(struct unit)) = (struct unit){entries, count};
}

static void forget_thread_locals_with(const unsigned *layout) {
  for (struct mutator *thread = mutators; thread; thread = thread->next)
    for (size_t i = 0; i < thread->thread_local_count; i++) {
      struct thread_local_root *root = &thread->thread_locals[i];
      if (root->begin != root && root->layout == layout)
        root->begin = NULL;
    }
}

void remove_unit(struct g1wb_gc_table_entry *entries, size_t count) {
  if (is_exiting)
    return;
  FOR_EACH_ITEM (struct unit, unit, &units)
    if (unit->entries == entries) {
      units.size -= sizeof *unit;
      *unit = *(struct unit *)(units.items + units.size);
      break;
    }
  for (size_t i = 0; i < count; i++)
    if (!entries[i].variable)
      forget_thread_locals_with(entries[i].layout);
}

static struct thread_local_root *own_thread_locals(void) {
  size_t size = MOST_THREAD_LOCALS * sizeof *self.thread_locals;
  struct thread_local_root *none = NULL, *fresh = self.thread_locals ? NULL : map_memory(size);
  if (fresh && !atomic_compare_exchange_strong(&self.thread_locals, &none, fresh))
    munmap(fresh, size);
  if (!self.thread_locals)
    die("no memory to note a thread-local variable");
  return self.thread_locals;
}

void add_thread_local(void *begin, size_t size, const unsigned *layout) {
  struct thread_local_root *roots = own_thread_locals(), *root = roots;
  for (void *none = NULL; !atomic_compare_exchange_strong(&root->begin, &none, root); none = NULL)
    if (++root == roots + MOST_THREAD_LOCALS)
      die("a thread uses more than %d thread-local variables, counted once for each unit",
          MOST_THREAD_LOCALS);
  root->size = size;
  root->layout = layout;
  root->begin = begin;
  for (size_t count = self.thread_local_count, needed = (size_t)(root - roots) + 1;
       count < needed && !atomic_compare_exchange_weak(&self.thread_local_count, &count, needed);) {
  }
}

void forget_thread_locals(struct mutator *thread) {
  if (thread->thread_locals)
    munmap(thread->thread_locals, MOST_THREAD_LOCALS * sizeof *thread->thread_locals);
  thread->thread_local_count = 0;
  thread->thread_locals = NULL;
}

static void read_unit(struct worker *worker, void *item) {
  const struct unit *unit = item;
  for (const struct g1wb_gc_table_entry *entry = unit->entries; entry < unit->entries + unit->count;
       entry++)
    if (entry->variable)
      reach_variable(worker, entry->variable, entry->size, *entry->layout);
}

static void read_thread_local(struct worker *worker, void *item) {
  struct thread_local_root *root = item;
  void *begin = root->begin;
  if (begin && begin != root)
    reach_variable(worker, begin, root->size, *root->layout);
}

static bool has(const void *begin, size_t size, const void *place, size_t *offset) {
  return begin && (*offset = (uintptr_t)place - (uintptr_t)begin) < size;
}

const char *names_of_variable_at(const void *place, size_t *offset) {
  FOR_EACH_ITEM (struct unit, unit, &units)
    for (size_t i = 0; i < unit->count; i++)
      if (has(unit->entries[i].variable, unit->entries[i].size, place, offset))
        return unit->entries[i].names;
  for (struct mutator *thread = mutators; thread; thread = thread->next)
    for (size_t i = 0; i < thread->thread_local_count; i++) {
      const struct thread_local_root *root = &thread->thread_locals[i];
      if (root->begin != root && has(root->begin, root->size, place, offset))
        return names_of(layout_numbered(*root->layout));
    }
  return NULL;
}

/* A library may have been unloaded during exit. */
static void read_item(void (*read)(struct worker *, void *), struct worker *worker, void *item,
                      bool is_risky) {
  if (is_risky)
    try_to_read(read, worker, item);
  else
    read(worker, item);
}

void reach_statics(struct worker *worker) {
  bool is_risky = is_exiting;
  if (is_plain)
    reach_loaded_objects(worker);
  if (is_risky)
    begin_risky_reads();
  FOR_EACH_ITEM (struct unit, unit, &units)
    if (!is_plain) /* there its entries only name variables */
      read_item(read_unit, worker, unit, is_risky);
  for (struct mutator *thread = mutators; thread; thread = thread->next)
    for (size_t i = 0; i < thread->thread_local_count; i++)
      read_item(read_thread_local, worker, &thread->thread_locals[i], is_risky);
  if (is_risky)
    end_risky_reads();
}
