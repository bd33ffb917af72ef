/* SPDX-License-Identifier: MIT */
/* A cache of SIZE megabytes, as a server might keep. Each request builds a short-lived reply from
   an entry, and one request in MISS_INTERVAL replaces its entry. */
#include "workload.h"

enum { FIELDS = 4, REPLY_LENGTH = 24, MISS_INTERVAL = 20, REQUESTS_PER_MEGABYTE = 100000 };

typedef struct item *G1WB_REF item_ref;

/* An entry and a reply are both lists of these. */
struct item {
  item_ref next;
  int64_t key, square;
};

static struct G1WB_ROOTS { item_ref *G1WB_REF entries; } cache;

static void trace(void *object, g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS((struct item *)object, visit, data);
}

static void roots(g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS(&cache, visit, data);
}

static item_ref new_list(int64_t key, int length, item_ref rest) {
  for (int i = 0; i < length; i++) {
    item_ref item = or_exit(g1wb_gc_alloc(sizeof *item));
    *item = (struct item){rest, key, key * key};
    rest = item;
  }
  return rest;
}

static bool is_list_of(const struct item *item, int64_t key, int length) {
  for (; item && item->key == key && item->square == key * key; item = item->next)
    length--;
  return !item && !length;
}

int main(int argc, char **argv) {
  long megabytes =
      start_workload(argc, argv, 10, 1500, (struct g1wb_gc_config){.trace = trace, .roots = roots});
  long count = megabytes * (long)(1000000 / (sizeof(item_ref) + FIELDS * sizeof(struct item)));
  cache.entries = or_exit(g1wb_gc_alloc_slots((size_t)count));
  for (long key = 0; key < count; key++) {
    item_ref entry = new_list(key, FIELDS, NULL);
    cache.entries[key] = entry;
  }

  bool correct = true;
  uint32_t random = 1;
  for (long request = 0; count && request < megabytes * REQUESTS_PER_MEGABYTE; request++) {
    long key = (long)next_random(&random) % count;
    item_ref entry = request % MISS_INTERVAL ? cache.entries[key] : new_list(key, FIELDS, NULL);
    if (entry != cache.entries[key])
      cache.entries[key] = entry;
    correct &= is_list_of(new_list(key, REPLY_LENGTH, entry), key, REPLY_LENGTH + FIELDS);
  }
  for (long key = 0; key < count; key++)
    correct &= is_list_of(cache.entries[key], key, FIELDS);
  return finish_workload("cache", correct);
}
