/* SPDX-License-Identifier: MIT */
#include "model.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

atomic_long finalizers_added, finalizers_run;

void fail(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
  _exit(EXIT_FAILURE);
}

void trace_part_of_object(void *address, void *begin, void *end, g1wb_gc_visitor *visit,
                          void *data) {
  struct object *object = address;
  value *slot = (value *)begin > object->slots ? begin : object->slots;
  for (; slot < (value *)end && slot < object->slots + object->used / 2; slot++)
    visit((void **)slot, data);
}

void trace_object(void *address, g1wb_gc_visitor *visit, void *data) {
  struct object *object = address;
  trace_part_of_object(object, object, object->slots + object->used / 2, visit, data);
}

int is_tagged_reference(uintptr_t word) {
  return word % 2 == 0;
}

struct twin *twin_of(const struct object *object) {
  CHECK(object->twin % 2);
  return (struct twin *)(object->twin - 1);
}

void set_used(struct object *object, size_t used) {
  object->used = 2 * used + 1;
  twin_of(object)->used = used;
}

static unsigned char pattern_of(const struct twin *twin) {
  return (unsigned char)((uintptr_t)twin / 16);
}

struct object *new_object(enum kind kind, size_t capacity) {
  size_t size = sizeof(struct object) + capacity * sizeof(value);
  errno = 0;
  struct object *object = kind == TRACED  ? g1wb_gc_alloc(size)
                          : kind == SLOTS ? g1wb_gc_alloc_slots(size / sizeof(value))
                                          : g1wb_gc_alloc_bytes(size);
  CHECK(errno == (object ? 0 : ENOMEM));
  if (!object)
    return NULL;
  CHECK((uintptr_t)object % 8 == 0 && !object->twin &&
        memcmp(object, &object->used, size - sizeof(value)) == 0);
  struct twin *twin =
      calloc(1, sizeof *twin + (kind == BYTES ? 0 : capacity * sizeof(struct twin *)));
  CHECK(twin);
  twin->kind = kind;
  twin->capacity = capacity;
  object->twin = (uintptr_t)twin + 1;
  set_used(object, kind == BYTES ? 0 : capacity);
  if (kind == BYTES)
    memset(object->slots, pattern_of(twin), capacity * sizeof(value));
  return object;
}

static struct object *peek_slot(const struct object *object, size_t index) {
  value word = object->slots[index];
  struct object *target = word % 2 ? NULL : (struct object *)(word & ~TAGS);
  CHECK((target ? twin_of(target) : NULL) == twin_of(object)->slots[index]);
  return target;
}

struct object *checked_slot(const struct object *object, size_t index) {
  struct object *target = peek_slot(object, index);
  CHECK(!target || !twin_of(target)->is_finalized);
  return target;
}

static void finalize(void *object) {
  struct twin *twin = twin_of(object);
  CHECK(!atomic_exchange(&twin->is_finalized, true));
  for (size_t i = 0; i < twin->used; i++)
    peek_slot(object, i);
  finalizers_run++;
}

void add_finalizer(struct object *object) {
  if (twin_of(object)->has_finalizer)
    return;
  twin_of(object)->has_finalizer = true;
  CHECK(g1wb_gc_finalize(object, finalize) == 0);
  finalizers_added++;
}

/* It has no safepoint, so the addresses on its list stay good. */
void check_reachable(struct object *root, unsigned visit) {
  size_t count = 1, capacity = 1;
  struct object **pending = malloc(sizeof(struct object *));
  CHECK(pending);
  pending[0] = root;
  while (count) {
    const struct object *object = pending[--count];
    struct twin *twin = twin_of(object);
    if (twin->visit == visit)
      continue;
    twin->visit = visit;
    CHECK(object->used == 2 * twin->used + 1);
    for (size_t i = 0; twin->kind == BYTES && i < twin->capacity * sizeof(value); i++)
      CHECK(((const unsigned char *)object->slots)[i] == pattern_of(twin));
    if (count + twin->used > capacity) {
      capacity = 2 * (count + twin->used);
      struct object **larger = realloc(pending, capacity * sizeof(struct object *));
      CHECK(larger);
      pending = larger;
    }
    for (size_t i = 0; i < twin->used; i++)
      if ((pending[count] = checked_slot(object, i)))
        count++;
  }
  free(pending);
}
