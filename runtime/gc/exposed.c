/* SPDX-License-Identifier: MIT */
/* Keeps the set of exposed objects, and copies of them during a marking. */
#include "exposed.h"

#include "mutators.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct address_set exposed_objects;

static struct saved_words {
  struct saved_words *next;
  char *object;
  size_t count;
  void *words[];
} * saved;

static size_t size_of(const char *object) {
  return kind_of(object) == BYTES ? 0 : (size_t)(end_of_object(object) - object);
}

/* From signal handlers whose thread was at the lock. The next pause adds them. */
enum { MOST_POSTPONED = 256 };
static void *_Atomic postponed[MOST_POSTPONED];

static void postpone(void *address) {
  for (size_t i = 0; i < MOST_POSTPONED; i++) {
    void *known = NULL;
    if (atomic_compare_exchange_strong(&postponed[i], &known, address) || known == address)
      return;
  }
  die("signal handlers have given libraries too many objects since the last collection");
}

/* Returns the object if it was not exposed yet. */
static char *add_object(void *address) {
  char *object = find_object(address);
  if (!object || is_exposed(object))
    return NULL;
  if (!add_address(&exposed_objects, object))
    die("no memory to note an object that is written with no barrier");
  return object;
}

void expose_object(void *address, size_t size) {
  (void)size;                   /* a library may reach all of an array from its first element */
  if (self.state == COLLECTING) /* `trace` converts its pointer, and stores nothing */
    return;
  if (self.is_at_lock) {
    postpone(address);
    return;
  }
  int saved_errno = errno;
  lock_heap();
  char *object = add_object(address);
  unlock_heap();
  if (object)
    g1wb_pre_range(object, size_of(object));
  errno = saved_errno;
}

void add_postponed_exposures(void) {
  for (size_t i = 0; i < MOST_POSTPONED; i++)
    if (postponed[i])
      add_object(atomic_exchange(&postponed[i], NULL));
}

void log_exposed_objects(void) {
  for (size_t i = 0; i < exposed_objects.capacity; i++) {
    char *object = exposed_objects.places[i];
    if (object && state_of(region_at(object)) != CONDEMNED)
      g1wb_post_range(object, size_of(object));
  }
}

struct settlement {
  enum region_state state;
  object_fate *fate;
};

static bool is_dead(void *object, const void *data) {
  const struct settlement *settlement = data;
  return state_of(region_at(object)) == settlement->state && !settlement->fate(object);
}

void settle_exposed_objects(enum region_state state, object_fate *fate) {
  remove_addresses(&exposed_objects, is_dead, &(struct settlement){state, fate});
}

static void mark_all(void *const *words, size_t count, g1wb_value_visitor *mark) {
  for (size_t i = 0; i < count; i++)
    mark(words[i], NULL);
}

void save_exposed_words(g1wb_value_visitor *mark) {
  for (size_t i = 0; i < exposed_objects.capacity; i++) {
    char *object = exposed_objects.places[i];
    if (!object || state_of(region_at(object)) != SNAPSHOT)
      continue;
    size_t count = size_of(object) / sizeof(void *);
    struct saved_words *copy = malloc(sizeof *copy + size_of(object));
    if (!copy) { /* then it keeps them through this marking even if it is dead */
      mark_all((void **)object, count, mark);
      continue;
    }
    *copy = (struct saved_words){saved, object, count};
    memcpy((void *)copy->words, object, size_of(object));
    saved = copy;
  }
}

bool mark_saved_words(g1wb_value_visitor *mark) {
  bool has_marked = false;
  for (struct saved_words **link = &saved, *copy; (copy = *link);) {
    if (!is_marked(copy->object)) {
      link = &copy->next;
      continue;
    }
    mark_all(copy->words, copy->count, mark);
    has_marked = true;
    *link = copy->next;
    free(copy);
  }
  return has_marked;
}

void drop_saved_words(void) {
  for (struct saved_words *next; saved; saved = next) {
    next = saved->next;
    free(saved);
  }
}
