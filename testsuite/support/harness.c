/* SPDX-License-Identifier: MIT */
/* With --control, a run succeeds only if every test fails: that is how it is run under
   barrier=none, to show that each test depends on a barrier. */
#include "harness.h"

#include <CUnit/Basic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static CU_pSuite suite;
static char *heap;

size_t heap_size(void) {
  return HEAP_REGIONS * g1wb_region_size();
}

void *at(size_t region, size_t offset) {
  return heap + region * g1wb_region_size() + offset;
}

void *far_value(void) {
  return at(HEAP_REGIONS - 1, 64);
}

void restart_heap(size_t buffer_entries) {
  g1wb_shutdown();
  int error = g1wb_init(&(struct g1wb_config){
      .heap = heap, .heap_size = heap_size(), .buffer_entries = buffer_entries});
  if (error) {
    fprintf(stderr, "g1wb_init: %s\n", strerror(error));
    exit(EXIT_FAILURE);
  }
}

static char *map_zeros(void *place, size_t size) {
  void *memory = mmap(place, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (place ? MAP_FIXED : 0), -1, 0);
  if (memory == MAP_FAILED) {
    perror("mmap");
    exit(EXIT_FAILURE);
  }
  return memory;
}

/* Writable memory stays on either side, for slots just outside the heap. */
static void set_up(void) {
  size_t margin = heap_size(); /* whole regions, and whole pages */
  if (!heap) {
    char *reserved = map_zeros(NULL, heap_size() + 2 * margin);
    heap = reserved + margin - (uintptr_t)reserved % margin + margin / 2;
  }
  map_zeros(heap, heap_size());
  restart_heap(0);
}

void add_test(const char *name, void (*test)(void)) {
  if (!suite) {
    CU_initialize_registry();
    suite = CU_add_suite_with_setup_and_teardown("g1wb", NULL, NULL, set_up, g1wb_shutdown);
  }
  CU_add_test(suite, name, test);
}

static size_t card_number(const volatile void *slot) {
  return (size_t)((const volatile char *)slot - heap) / g1wb_card_size();
}

/* An expected card starts at 1 and each visit takes 1 off, so all should end at 0. */
static void count_visit(void *begin, void *end, void *balances) {
  CU_ASSERT_EQUAL((size_t)((char *)end - (char *)begin), g1wb_card_size());
  CU_ASSERT_EQUAL((uintptr_t)begin % g1wb_card_size(), 0);
  ((signed char *)balances)[card_number(begin)]--;
}

static signed char *new_balances(void) {
  return calloc(heap_size() / g1wb_card_size(), 1);
}

static bool drain_and_compare(signed char *balances) {
  size_t cards = heap_size() / g1wb_card_size();
  size_t expected = 0;
  for (size_t card = 0; card < cards; card++)
    expected += (size_t)balances[card];
  bool same = g1wb_drain(count_visit, balances) == expected;
  for (size_t card = 0, shown = 0; card < cards; card++)
    if (balances[card]) {
      same = false;
      if (shown++ < 4)
        printf("\n    card %zu is %s", card, balances[card] > 0 ? "missing" : "extra");
    }
  free(balances);
  return same;
}

bool logged_exactly(const volatile void *const *slots, size_t count) {
  signed char *balances = new_balances();
  for (size_t i = 0; i < count; i++)
    balances[card_number(slots[i])] = 1;
  return drain_and_compare(balances);
}

bool logged_between(const volatile void *const *least, size_t least_count,
                    const volatile void *const *most, size_t most_count) {
  signed char *visits = new_balances(); /* they count down */
  g1wb_drain(count_visit, visits);
  bool is_right = true;
  for (size_t i = 0; i < least_count; i++)
    is_right &= visits[card_number(least[i])] == -1;
  for (size_t i = 0; i < most_count; i++)
    visits[card_number(most[i])] = 0;
  for (size_t card = 0; card < heap_size() / g1wb_card_size(); card++)
    is_right &= !visits[card];
  free(visits);
  return is_right;
}

bool logged_range(const volatile void *begin, size_t size) {
  signed char *balances = new_balances();
  if (size)
    memset(balances + card_number(begin), 1,
           card_number((const volatile char *)begin + size - 1) - card_number(begin) + 1);
  return drain_and_compare(balances);
}

int main(int argc, char **argv) {
  bool control = argc > 1 && strcmp(argv[1], "--control") == 0;
  setvbuf(stdout, NULL, _IONBF, 0);
  CU_basic_set_mode(CU_BRM_VERBOSE);
  CU_basic_run_tests();
  unsigned run = CU_get_number_of_tests_run();
  unsigned failed = CU_get_number_of_tests_failed();
  CU_cleanup_registry();
  return run && failed == (control ? run : 0) ? EXIT_SUCCESS : EXIT_FAILURE;
}
