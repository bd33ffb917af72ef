/* SPDX-License-Identifier: MIT */
/* A table has open addressing, and is kept between an eighth and three quarters full. */
#include "memory.h"

#include <string.h>
#include <sys/mman.h>

enum { CHUNK_SIZE = 64 << 10, KEPT_ARRAY_SIZE = 256 << 10, LEAST_CAPACITY = 128 };

void *map_memory(size_t size) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

void *take_record(struct pool *pool, size_t size) {
  void **record = pool->spare;
  if (record) {
    pool->spare = *record;
    return memset(record, 0, size);
  }
  if ((size_t)(pool->end - pool->next) < size) {
    char *chunk = map_memory(CHUNK_SIZE);
    if (!chunk)
      return NULL;
    *pool = (struct pool){.next = chunk, .end = chunk + CHUNK_SIZE};
  }
  pool->next += size;
  return pool->next - size;
}

void give_record(struct pool *pool, void *record) {
  *(void **)record = pool->spare;
  pool->spare = record;
}

static void enlarge(struct array *array, size_t size) {
  size_t capacity = MAX(array->capacity, CHUNK_SIZE);
  while (capacity < size)
    capacity *= 2;
  char *items = map_memory(capacity);
  if (!items)
    die("no memory for %zu bytes of the collector's own records", capacity);
  if (array->items) {
    memcpy(items, array->items, array->size);
    munmap(array->items, array->capacity);
  }
  array->items = items;
  array->capacity = capacity;
}

void *append(struct array *array, size_t size) {
  if (array->capacity - array->size < size)
    enlarge(array, array->size + size);
  array->size += size;
  return array->items + array->size - size;
}

void free_array(struct array *array) {
  munmap(array->items, array->capacity);
  *array = (struct array){0};
}

void empty_array(struct array *array) {
  array->size = 0;
  if (array->capacity > KEPT_ARRAY_SIZE)
    free_array(array);
}

/* Where the entry is, or else where it belongs. */
static struct table_entry *place_of(const struct table *table, uintptr_t owner, uintptr_t key) {
  const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
  size_t place = (size_t)((owner * odd + key) * odd >> 32);
  for (;; place++) {
    struct table_entry *entry = &table->entries[place & (table->capacity - 1)];
    if (!entry->owner || (entry->owner == owner && entry->key == key))
      return entry;
  }
}

static bool resize(struct table *table, size_t capacity) {
  struct table old = *table;
  struct table_entry *entries = map_memory(capacity * sizeof *entries);
  if (!entries)
    return false;
  *table = (struct table){entries, capacity, old.count};
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].owner)
      *place_of(table, old.entries[i].owner, old.entries[i].key) = old.entries[i];
  if (old.entries)
    munmap(old.entries, old.capacity * sizeof *entries);
  return true;
}

struct table_entry *find_entry(const struct table *table, uintptr_t owner, uintptr_t key) {
  struct table_entry *entry = table->count ? place_of(table, owner, key) : NULL;
  return entry && entry->owner ? entry : NULL;
}

struct table_entry *find_or_add_entry(struct table *table, uintptr_t owner, uintptr_t key) {
  if (table->count >= table->capacity / 4 * 3 &&
      !resize(table, MAX(2 * table->capacity, LEAST_CAPACITY)))
    return NULL;
  struct table_entry *entry = place_of(table, owner, key);
  if (!entry->owner) {
    *entry = (struct table_entry){.owner = owner, .key = key};
    table->count++;
  }
  return entry;
}

/* A search ends at an empty place, so the entries that follow are put in again. */
static void take_out(struct table *table, size_t place) {
  table->entries[place] = (struct table_entry){0};
  table->count--;
  for (struct table_entry *next;
       (next = &table->entries[++place & (table->capacity - 1)])->owner;) {
    struct table_entry moved = *next;
    *next = (struct table_entry){0};
    *place_of(table, moved.owner, moved.key) = moved;
  }
}

void remove_entry(struct table *table, struct table_entry *entry) {
  take_out(table, (size_t)(entry - table->entries));
  if (table->capacity > LEAST_CAPACITY && table->count < table->capacity / 8)
    resize(table, table->capacity / 2);
}

void remove_entries_of(struct table *table, uintptr_t owner) {
  for (size_t i = 0; i < table->capacity; i++)
    while (table->entries[i].owner == owner)
      take_out(table, i);
}

void free_table(struct table *table) {
  if (table->entries)
    munmap(table->entries, table->capacity * sizeof *table->entries);
  *table = (struct table){0};
}
