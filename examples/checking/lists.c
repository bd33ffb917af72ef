/* SPDX-License-Identifier: MIT */
/* The runtime. An object that survives one collection is old, and is kept for good. */
#include "lists.h"

#include <stdlib.h>

enum { NURSERY_OBJECTS = 1000 };

struct object *roots[4];
static struct object *young_objects;
static size_t young_count;
static struct object **remembered;
static size_t remembered_count;

static void *resize(void *memory, size_t size) {
  if (!(memory = realloc(memory, size)))
    abort();
  return memory;
}

void remember(struct object *owner) {
  if (owner->is_remembered)
    return;
  owner->is_remembered = true;
  remembered = resize(remembered, (remembered_count + 1) * sizeof *remembered);
  remembered[remembered_count++] = owner;
}

static void keep(struct object *object) {
  if (object && !object->is_old) {
    object->is_old = true;
    remember(object);
  }
}

static void collect(void) {
  for (size_t i = 0; i < sizeof roots / sizeof *roots; i++)
    keep(roots[i]);
  while (remembered_count) {
    struct object *owner = remembered[--remembered_count];
    owner->is_remembered = false;
    for (size_t i = 0; i < owner->count; i++)
      keep(owner->items[i]);
  }
  for (struct object *object; (object = young_objects);) {
    young_objects = object->next_allocated;
    if (!object->is_old) {
      free(object->items);
      free(object);
    }
  }
  young_count = 0;
}

static struct object *allocate(int type) {
  if (++young_count > NURSERY_OBJECTS)
    collect();
  struct object *object = resize(NULL, sizeof *object);
  *object = (struct object){.next_allocated = young_objects, .type = type};
  return young_objects = object;
}

struct object *new_number(long number) {
  struct object *object = allocate(NUMBER);
  object->number = number;
  return object;
}

struct object *new_list(void) {
  return allocate(LIST);
}

void append(struct object *list, struct object *item) {
  list->items = resize(list->items, (list->count + 1) * sizeof *list->items);
  list->items[list->count++] = item;
  WRITE_BARRIER(list, item);
}

void set_item(struct object *list, size_t index, struct object *item) {
  list->items[index] = item;
  WRITE_BARRIER(list, item);
}

/* This is the mistake that the checker finds: no slot is written, but the list has new items. */
void take_items(struct object *list, struct object *from) {
  free(list->items);
  list->items = from->items;
  list->count = from->count;
  from->items = NULL;
  from->count = 0;
}
