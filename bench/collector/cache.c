/* SPDX-License-Identifier: MIT */
/* A cache of 200 MB that drops what was used least recently, and answers 3 million requests. Of its
   values 80% have 32 to 280 bytes, 19% up to 2 KiB, and 1% up to 20 KiB. */
#include "memory.h"

enum { CAPACITY = 200000000, REQUESTS = 3000000, KEYS = 2000000, BUCKETS = 1 << 19 };

typedef struct node *REF entry;
struct node {
  entry in_bucket, newer, older;
  int64_t *REF value;
  int64_t key;
};
USES_NODES

static int64_t scale;

static entry *bucket_of(entry *buckets, int64_t key) {
  uint64_t hash = (uint64_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32;
  return &buckets[hash * (uint64_t)(BUCKETS * scale) >> 32];
}

static int64_t size_of(const struct node *one) {
  return one->value[0] * 8 + 48;
}

static void take_out(entry one) {
  one->newer->older = one->older; /* NOLINT(clang-analyzer-core.NullDereference): it is a ring */
  one->older->newer = one->newer;
}

static entry new_entry(int64_t key, entry next) {
  int64_t kind = random_below(100);
  int64_t *value = new_numbers(kind < 80   ? 4 + random_below(32)
                               : kind < 99 ? 32 + random_below(256)
                                           : 512 + random_below(2048),
                               key);
  entry one = NEW_NODE();
  *one = (struct node){next, one, one, value, key};
  return one;
}

static int64_t drop_oldest(entry *buckets, entry ring) {
  entry oldest = ring->newer, *link = bucket_of(buckets, oldest->key);
  take_out(oldest);
  while (*link != oldest)
    link = &(*link)->in_bucket;
  *link = oldest->in_bucket;
  /* Or one stale word would keep all that is dropped later. */
  oldest->in_bucket = oldest->newer = oldest->older = NULL;
  int64_t size = size_of(oldest);
  FREE(oldest->value);
  FREE(oldest);
  return size;
}

int main(int argc, char **argv) {
  scale = argument(argc, argv, 2);
  struct watch watch = {0};
  entry *buckets = NEW_ARRAY(BUCKETS * scale), ring = new_entry(-1, NULL);
  int64_t sum = 0, bytes = 0, keys = KEYS * scale;
  for (int i = 0; i < REQUESTS * scale; i++) {
    int64_t key = random_below(keys) * random_below(keys) / keys;
    entry *bucket = bucket_of(buckets, key), one = *bucket;
    while (one && one->key != key)
      one = one->in_bucket;
    if (one) {
      sum += one->value[1];
      take_out(one);
    } else {
      one = new_entry(key, *bucket);
      *bucket = one;
      bytes += size_of(one);
    }
    one->older = ring->older;
    one->newer = ring;
    ring->older = ring->older->newer = one;
    while (bytes > CAPACITY * scale)
      bytes -= drop_oldest(buckets, ring);
    if (i % 256 == 0)
      read_watch(&watch);
  }
  return report(sum + bytes, watch.longest, REQUESTS * scale);
}
