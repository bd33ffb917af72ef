/* SPDX-License-Identifier: MIT */
/* A place in an object is its identity and an offset, so that the object may move. */
#include "stores.h"

#include "gc/roots/coroutines.h"
#include "gc/roots/scanning.h"
#include "gc/trace/edges.h"
#include "traps.h"

#include <sys/mman.h>

/* The owner of the places outside the heap, which is no identity. */
static const uintptr_t OUTSIDE = UINTPTR_MAX;

struct known_store {
  word value;
  uint32_t identity; /* of its object */
  bool is_current;   /* this pause has found that the place still refers to that */
  struct stale_pointer if_stale;
};

static struct table stores;
static struct pool pool;

/* By their identities, the objects that have lived through this pause. */
static struct table survivors;

void open_store_log(struct mutator *thread) {
  if (!heap.sites || thread->store_log)
    return;
  struct store_log *log = map_memory(sizeof *log);
  if (!log)
    die("no memory for verify to note the stores of a thread");
  __atomic_store_n(&thread->store_log, log, __ATOMIC_RELEASE);
}

static struct table_entry *find_store(char *holder, const word *place) {
  return holder
             ? find_entry(&stores, known_identity_of(holder), (uintptr_t)((char *)place - holder))
             : find_entry(&stores, OUTSIDE, (uintptr_t)place);
}

static struct known_store *store_at(char *holder, const word *place) {
  struct table_entry *entry =
      holder ? find_or_add_entry(&stores, identity_of(holder), (uintptr_t)((char *)place - holder))
             : find_or_add_entry(&stores, OUTSIDE, (uintptr_t)place);
  if (!entry || (!entry->value && !(entry->value = take_record(&pool, sizeof(struct known_store)))))
    die("no memory for verify to note %zu stores", stores.count);
  return entry->value;
}

static enum cause cause_for(const char *holder, const word *place) {
  if (!holder)
    return OUTSIDE_HEAP;
  const struct layout *layout = layout_of(holder);
  if (layout->like == TRACED || layout->like == BYTES)
    return layout->like == TRACED ? NOT_VISITED : IN_BYTES;
  size_t index = kind_index(layout, (size_t)(place - (const word *)holder));
  return layout_kinds.items[layout->first_kind + index] == DATA ? IN_NUMBER : NO_BARRIER;
}

/* Below a stack's top lie the collector's own frames, which no trap may be put into. */
static bool is_on_a_stack(const word *place) {
  for (struct mutator *thread = mutators; thread; thread = thread->next)
    if ((char *)place >= thread->stack.low && (char *)place < thread->stack.high)
      return true;
  return has_coroutines && stack_at(&self, (char *)place);
}

static void set_target(struct known_store *known, word value, char *object) {
  known->value = value;
  known->identity = identity_of(object);
  known->if_stale.allocation = heap.sites[granule_at(object)];
  known->if_stale.layout = layout_number_of(object);
  known->if_stale.size = size_of(object);
}

static void add_store(const struct store *store) {
  char *object = find_object((void *)store->value), *holder = find_object(store->place);
  if (!object || (!holder && may_be_reference(store->place)) || is_on_a_stack(store->place))
    return;
  enum cause cause = cause_for(holder, store->place);
  if (cause == IN_NUMBER && holder == object) /* it serves as an id */
    return;
  if (cause == NO_BARRIER && (!is_old(holder) || *card_at(store->place) == DIRTY))
    return;
  struct known_store *known = store_at(holder, store->place);
  known->if_stale = (struct stale_pointer){.store = number_site(store->site), .cause = cause};
  set_target(known, store->value, object);
}

static void read_log(struct store_log *log) {
  size_t written = log->written;
  for (log->read = written - MIN(written - log->read, MOST_LOGGED_STORES); log->read != written;)
    add_store(&log->stores[log->read++ % MOST_LOGGED_STORES]);
}

/* Its own thread begins again at the start, so that the log takes few pages. */
static void read_own_log(void) {
  if (self.store_log) {
    read_log(self.store_log);
    self.store_log->read = 0;
    self.store_log->written = 0;
  }
}

void close_store_log(struct mutator *thread) {
  struct store_log *log = thread->store_log;
  thread->store_log = NULL;
  if (log) {
    read_log(log);
    munmap(log, sizeof *log);
  }
}

void read_store_logs(void) {
  for (struct mutator *thread = mutators; thread; thread = thread->next)
    if (thread->store_log)
      read_log(thread->store_log);
}

static void adopt_value(struct worker *unused, void *item) {
  (void)unused;
  const struct table_entry *entry = item;
  word value = read_root((word *)entry->key);
  char *object = find_object((void *)value);
  if (object && value != ((struct known_store *)entry->value)->value)
    set_target(entry->value, value, object);
}

void review_stores(void) {
  begin_risky_reads();
  for (size_t i = 0; i < stores.capacity; i++)
    if (stores.entries[i].owner == OUTSIDE)
      try_to_read(adopt_value, NULL, &stores.entries[i]);
  end_risky_reads();
}

void *note_allocation(char *object, const char *file, unsigned line) {
  lock_heap();
  heap.sites[granule_at(object)] = number_site((struct site){file, NULL, line});
  read_own_log();
  unlock_heap();
  return object;
}

static void copy_stores(char *old_holder, uintptr_t from, char *holder, char *to, size_t size) {
  read_own_log();
  for (size_t at = 0; at + sizeof(word) <= size; at += sizeof(word)) {
    const struct table_entry *entry = find_store(old_holder, (word *)(from + at));
    if (entry) {
      struct known_store known = *(struct known_store *)entry->value;
      *store_at(holder, (word *)(to + at)) = known;
    }
  }
}

void note_resized_object(char *from, char *to, size_t size) {
  lock_heap();
  heap.sites[granule_at(to)] = heap.sites[granule_at(from)];
  copy_stores(from, (uintptr_t)from, to, to, size);
  unlock_heap();
}

void note_moved_memory(uintptr_t from, char *to, size_t size) {
  lock_heap();
  copy_stores(NULL, from, NULL, to, size);
  unlock_heap();
}

struct site site_of_store(char *holder, const word *place, word value) {
  const struct table_entry *entry = find_store(holder, place);
  const struct known_store *known = entry ? entry->value : NULL;
  return site_numbered(known && known->value == value ? known->if_stale.store : 0);
}

/* A thread that takes no part in pauses may be writing there. */
__attribute__((no_sanitize("address", "thread"))) static void check_store(struct known_store *known,
                                                                          word *place) {
  word value = read_root(place);
  const char *object = find_object((void *)value);
  if (object && known_identity_of(object) == known->identity) {
    known->value = value;
    known->is_current = true;
  } else if (value == known->value) {
    known->if_stale.has_moved = find_entry(&survivors, known->identity, 0);
    __atomic_compare_exchange_n(place, &value, trap_for(&known->if_stale, value), false,
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  }
}

void note_survivor(char *object) {
  struct table_entry *entry = find_or_add_entry(&survivors, known_identity_of(object), 0);
  if (!entry)
    die("no memory for verify to note %zu objects", survivors.count);
  entry->value = object;
}

static void check_outside(struct worker *unused, void *item) {
  (void)unused;
  const struct table_entry *entry = item;
  check_store(entry->value, (word *)entry->key);
}

static void check_entry(struct table_entry *entry) {
  const struct table_entry *holder = find_entry(&survivors, entry->owner, 0);
  if (entry->owner == OUTSIDE)
    try_to_read(check_outside, NULL, entry);
  else if (holder && entry->key < size_of(holder->value) - HEADER_SIZE)
    check_store(entry->value, (word *)((char *)holder->value + entry->key));
}

void check_stores(void) {
  struct table before = stores;
  stores = (struct table){0};
  begin_risky_reads();
  for (struct table_entry *entry = before.entries; entry < before.entries + before.capacity;
       entry++) {
    if (!entry->owner)
      continue;
    struct known_store *known = entry->value;
    known->is_current = false;
    check_entry(entry);
    struct table_entry *kept_on = known->is_current && known->if_stale.cause != NO_BARRIER
                                      ? find_or_add_entry(&stores, entry->owner, entry->key)
                                      : NULL;
    if (kept_on)
      kept_on->value = known;
    else
      give_record(&pool, known);
  }
  end_risky_reads();
  free_table(&before);
  free_table(&survivors);
}
