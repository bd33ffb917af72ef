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

void expose_object(void *address, size_t size) {
  (void)size;                   /* a library may reach all of an array from its first element */
  if (self.state == COLLECTING) /* `trace` converts its pointer, and stores nothing */
    return;
  int saved_errno = errno;
  lock_heap();
  char *object = find_object(address);
  bool is_new = object && !is_exposed(object);
  if (is_new && !add_address(&exposed_objects, object))
    die("no memory to note an object that is written with no barrier");
  unlock_heap();
  if (is_new)
    g1wb_pre_range(object, size_of(object));
  errno = saved_errno;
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
