/* SPDX-License-Identifier: MIT */
/* How pauses are kept short, and that every stall is counted. No test here looks at a clock. */
// RUN: %typed-gc-cc -O2 %s -o %t.typed && %plain-gc-cc -O2 %s -o %t.plain
// RUN: %each(typed plain) %run %t.$flag
// RUN: logged() { G1WB_GC_DEBUG=log,poison G1WB_GC_OPTIONS=heap_size=256M,$1 %run %t.typed $2 2>&1; }
// RUN: logged pause_goal=1us all_survives_a_pause_that_is_cut_short | grep -c 'young, cut short'
// RUN: logged pause_goal=1us,nursery_size=1M all_survives_a_pause_that_is_cut_short | grep -c 'young, cut short'
// RUN: logged nursery_size=64M all_survives_a_pause_that_is_cut_short | not grep 'cut short'
// RUN: logged threads=0 stalls > %t.log && grep -c 'pause (step of marking)' %t.log
// RUN: awk '/pause \(/ { sub(/.*\): /, ""); sum += $1; if ($1 > most) most = $1; n++ } /^counted/ { total = $2; longest = $3 } END { exit !(longest == most && total <= sum + n / 1000 && total >= sum * 0.7) }' %t.log
#include "checks.h"

enum { COUNT = 100000 };

static long finalized;

static void count_finalized(void *object, void *data) {
  CHECK(is_pair_with(data, ((ref)object)->value));
  finalized++;
}

/* Among the survivors are some that a walk must wait for. */
SCENARIO(all_survives_a_pause_that_is_cut_short, PASSES) {
  roots.array = g1wb_gc_alloc_slots(COUNT);
  for (long i = 0; i < COUNT; i++) {
    roots.list = new_node(i, roots.list);
    void *value =
        i % 10 ? (void *)new_pair_with(i) : g1wb_gc_ephemeron_new(roots.list, new_pair_with(i));
    roots.array[i] = value;
    if (i % 100 == 0)
      CHECK(g1wb_gc_finalize_later(roots.list, count_finalized, new_pair_with(i)) == 0);
  }
  collect_all_ways();
  for (long i = 0; i < COUNT; i++)
    CHECK(
        is_pair_with(i % 10 ? roots.array[i] : g1wb_gc_ephemeron_value((void *)roots.array[i]), i));
  CHECK(finalized == 0 && g1wb_gc_run_all_finalizers() == COUNT / 100);
}

OPAQUE static void relink_old_nodes(void) {
  for (long i = 0; i < COUNT; i++)
    roots.array[i]->next = roots.array[i * 7 % COUNT];
}

static void make_old_nodes(void) {
  roots.array = g1wb_gc_alloc_slots(COUNT);
  for (long i = 0; i < COUNT; i++) {
    ref node = new_node(i, NULL);
    roots.array[i] = node;
  }
  g1wb_gc_collect();
}

/* Only those in the few regions where new objects fill holes count as young. */
SCENARIO(old_values_dirty_few_cards, PASSES) {
  make_old_nodes();
  churn();
  unsigned long cards = counter(G1WB_GC_SCANNED_CARDS);
  relink_old_nodes();
  churn();
  CHECK(counter(G1WB_GC_SCANNED_CARDS) - cards < COUNT / 16);
}

/* Each new node is stored into an old one, and lives on. Then nearly all die young again. */
SCENARIO(nurseries_that_all_survive_are_not_traced, PASSES) {
  enum { ROUNDS = 96 / sizeof(void *) };
  make_old_nodes();
  unsigned long cards = 0, collections = 0, without_cards = 0;
  for (long i = 0; i < ROUNDS * COUNT; i++) {
    ref holder = roots.array[i * 7 % COUNT], node = new_node(i, holder->next);
    holder->next = node;
    if (counter(G1WB_GC_YOUNG_COLLECTIONS) != collections)
      without_cards += counter(G1WB_GC_SCANNED_CARDS) == cards;
    collections = counter(G1WB_GC_YOUNG_COLLECTIONS);
    cards = counter(G1WB_GC_SCANNED_CARDS);
  }
  CHECK(without_cards > 5);
  for (long i = 0; i < 300; i++) {
    ref pair = new_pair_with(i);
    roots.array[i]->next->next = pair;
    CHECK(g1wb_gc_alloc_bytes(100000) && g1wb_gc_alloc_bytes(100000));
  }
  cards = counter(G1WB_GC_SCANNED_CARDS);
  roots.list = new_pair_with(-1);
  roots.array[300]->next = roots.list;
  churn();
  CHECK(counter(G1WB_GC_SCANNED_CARDS) > cards);
  for (long i = 0; i < COUNT; i++)
    CHECK(i < 300 ? is_pair_with(roots.array[i]->next->next, i)
                  : i == 300 || roots.array[i]->next->value * 7 % COUNT == i);
}

/* Requests that each outlive a few hundred others, and so a tenth of a nursery survives each pause.
 */
SCENARIO(objects_in_flight_do_not_become_old, PASSES) {
  enum { IN_FLIGHT = 200, LENGTH = 32 };
  roots.array = g1wb_gc_alloc_slots(IN_FLIGHT);
  for (long i = 0; counter(G1WB_GC_YOUNG_COLLECTIONS) < 50; i++) {
    long count = 0;
    for (ref node = roots.array[i % IN_FLIGHT]; node; node = node->next)
      count += node->value == i - IN_FLIGHT;
    CHECK(count == (i < IN_FLIGHT ? 0 : LENGTH));
    ref list = NULL;
    for (int j = 0; j < LENGTH; j++)
      list = new_node(i, list);
    roots.array[i % IN_FLIGHT] = list;
  }
  CHECK(counter(G1WB_GC_MARKINGS) == 0 && counter(G1WB_GC_USED_BYTES) < 4 << 20);
}

SCENARIO(stalls, ONLY_BY_NAME) {
  for (long i = 0; counter(G1WB_GC_MARKINGS) < 3; i++)
    roots.list = new_node(i, roots.list);
  unsigned long microseconds = counter(G1WB_GC_LONGEST_PAUSE_NANOSECONDS) / 1000;
  fprintf(stderr, "counted %.3f %.3f\n", (double)counter(G1WB_GC_PAUSE_NANOSECONDS) / 1e6,
          (double)microseconds / 1e3);
}
