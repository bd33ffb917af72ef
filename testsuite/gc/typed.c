/* SPDX-License-Identifier: MIT */
/* G1WB_NEW and its kin, with no `trace` and no `roots`. */
// RUN: %each(-O0 -O2 "-O2 -flto") %typed-gc-cc $flag %s -o %t && %run %t
// RUN: %typed-gc-cc -O2 %arg-barrier=none %s -o %t && %run %t --control
#include "checks.h"

#include <errno.h>

struct record {
  uintptr_t number;
  ref exact;
  struct node *plain;
  union {
    ref object;
    long integer;
  } either;
  union {
    struct {
      ref left, right;
    };
    ref children[2];
  };
  struct {
    char letter;
    ref inner;
  } parts[40];
  uintptr_t G1WB_REF tagged;
  long *G1WB_REF inside;
};

static struct record *G1WB_REF record;
static uintptr_t before;

static void make_record(void) {
  record = G1WB_NEW(struct record);
}

static void collect_apart(void) {
  apart(collect_young);
  apart(collect_young);
}

/* MEMBER gets a new pair, as VALUE. It is read back as ADDRESS. */
#define HOLDS(name, member, value, address, moves)                                                 \
  static void store_##name(void) {                                                                 \
    ref pair = new_pair_with(5);                                                                   \
    before = hidden(pair);                                                                         \
    record->member = (value);                                                                      \
  }                                                                                                \
  SCENARIO(name, NEEDS_BARRIERS) {                                                                 \
    apart(make_record);                                                                            \
    collect_apart();                                                                               \
    apart(store_##name);                                                                           \
    collect_apart();                                                                               \
    CHECK(is_pair_with((ref)(address), 5) && (hidden((ref)(address)) != before) == (moves));       \
    apart(g1wb_gc_collect);                                                                        \
    CHECK(is_pair_with((ref)(address), 5) && ((moves) || hidden((ref)(address)) == before));       \
  }

HOLDS(a_slot, exact, pair, record->exact, true)
HOLDS(a_plain_pointer, plain, pair, record->plain, false)
HOLDS(a_union_whose_members_differ, either.object, pair, record->either.object, false)
HOLDS(a_union_whose_members_agree, children[1], pair, record->right, true)
HOLDS(a_slot_far_inside, parts[39].inner, pair, record->parts[39].inner, true)
HOLDS(a_tag_that_nothing_judges, tagged, (uintptr_t)pair + 3, record->tagged - 3, false)
HOLDS(a_slot_just_past_its_object, inside, (long *)(pair + 1), (ref)record->inside - 1, true)

/* It compiles, though the store has a barrier. */
G1WB_FORBID_BARRIER OPAQUE static void set_plain(struct record *to, struct node *value) {
  to->plain = value;
}

HOLDS(a_plain_pointer_where_barriers_are_forbidden, number, (set_plain(record, pair), 0),
      record->plain, false)

static struct g1wb_gc_weak *weak;

static void store_number(void) {
  make_record();
  ref pair = new_pair_with(5);
  weak = g1wb_gc_weak_new(pair);
  record->number = (uintptr_t)pair;
}

SCENARIO(a_number_keeps_nothing, PASSES) {
  apart(store_number);
  apart(g1wb_gc_collect);
  CHECK(!g1wb_gc_weak_get(weak));
}

struct entry {
  long key;
  ref value;
  char note[12];
};

struct table {
  char name[3];
  struct entry entries[];
};

static struct table *G1WB_REF table;
static struct entry *G1WB_REF entries;
static size_t count;

static void grow(void) {
  size_t wanted = 1 + 5 * count;
  table = count ? g1wb_gc_realloc(table, sizeof *table + wanted * sizeof *entries)
                : G1WB_NEW_FLEXIBLE(struct table, wanted);
  entries = count ? g1wb_gc_realloc(entries, wanted * sizeof *entries)
                  : G1WB_NEW_ARRAY(struct entry, wanted);
  for (; count < wanted; count++) {
    CHECK(!entries[count].value && !table->entries[count].value);
    ref pair = new_pair_with((long)count), other = new_pair_with(-(long)count);
    entries[count] = (struct entry){(long)other, pair, ""};
    table->entries[count] = (struct entry){(long)pair, other, ""};
  }
}

SCENARIO(arrays_grow_by_elements, PASSES) {
  while (count < 50000) {
    apart(grow);
    apart(collect_young);
  }
  apart(g1wb_gc_collect);
  size_t moved = 0;
  for (size_t i = 0; i < count; i++) {
    CHECK(is_pair_with(entries[i].value, (long)i));
    CHECK(is_pair_with(table->entries[i].value, -(long)i));
    moved += table->entries[i].key != (long)entries[i].value;
  }
  CHECK(moved > 0);
}

SCENARIO(counts_that_overflow_are_refused, PASSES) {
  static const volatile size_t counts[] = {SIZE_MAX, SIZE_MAX / sizeof(struct entry) + 1,
                                           SIZE_MAX / sizeof(struct entry)};
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
    CHECK((errno = 0, !G1WB_NEW_ARRAY(struct entry, counts[i])) && errno == ENOMEM);
    CHECK((errno = 0, !G1WB_NEW_FLEXIBLE(struct table, counts[i])) && errno == ENOMEM);
  }
  CHECK(G1WB_NEW_ARRAY(ref, 0) && G1WB_NEW_FLEXIBLE(struct table, 0) && G1WB_NEW(char));
}

enum { NODES = 60000 };

static void make_nodes(void) {
  roots.array = G1WB_NEW_ARRAY(ref, NODES);
  for (long i = 0; i < NODES; i++) {
    ref node = new_node(i, NULL);
    roots.array[i] = node;
  }
}

static void mark_once(void) {
  allocate_until(G1WB_GC_MARKINGS, 1);
}

SCENARIO(sparse_old_regions_are_emptied_with_no_full_collection, PASSES) {
  apart(make_nodes);
  apart(collect_young);
  for (long i = 0; i < NODES; i++)
    if (i % 100)
      roots.array[i] = NULL;
  unsigned long copied = counter(G1WB_GC_COPIED_BYTES);
  apart(mark_once);
  apart(mark_once);
  CHECK(counter(G1WB_GC_MIXED_COLLECTIONS) > 0 && !counter(G1WB_GC_FULL_COLLECTIONS));
  CHECK(counter(G1WB_GC_COPIED_BYTES) - copied >= NODES / 200 * sizeof(struct node));
  for (long i = 0; i < NODES; i += 100)
    CHECK(roots.array[i]->value == i);
}
