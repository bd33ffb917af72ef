/* SPDX-License-Identifier: MIT */
/* C with no annotation and no setup. Each holder is old before it is written. */
// RUN: %each(-O0 -O2 "-O3 -flto") %plain-gc-cc $flag %s -o %t && %run %t
// RUN: %plain-gc-cc -O2 %arg-barrier=none %s -o %t && %run %t --control
#include "checks.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

static void *holder;

static void make_old_holder(void) {
  holder = g1wb_gc_malloc(4096);
  g1wb_gc_collect();
}

/* STORE puts a new pair into the holder, and LOAD gets it back. */
#define SURVIVES(name, store, load)                                                                \
  static void store_##name(void) {                                                                 \
    struct node *pair = new_pair_with(7);                                                          \
    store;                                                                                         \
  }                                                                                                \
  SCENARIO(name, NEEDS_BARRIERS) {                                                                 \
    make_old_holder();                                                                             \
    apart(store_##name);                                                                           \
    churn();                                                                                       \
    CHECK(is_pair_with((struct node *)(load), 7));                                                 \
  }

static const uintptr_t TAG = sizeof(void *) == 8 ? (uintptr_t)UINT64_C(0xfffc000000000005) : 5;

union value {
  double number;
  struct node *object;
  unsigned short pieces[4];
};

OPAQUE static void copy_bytes(char *to, const char *from, size_t size) {
  while (size--)
    *to++ = *from++;
}

OPAQUE static void copy_pieces(union value *to, union value from) {
  for (int i = 3; i >= 0; i--)
    to->pieces[i] = from.pieces[i];
}

SURVIVES(in_a_pointer, ((void **)holder)[100] = pair, ((void **)holder)[100])
SURVIVES(with_a_tag, *(uintptr_t *)holder = (uintptr_t)pair | TAG, *(uintptr_t *)holder & ~TAG)
SURVIVES(in_a_union, *(union value *)holder = (union value){.object = pair}, *(void **)holder)
SURVIVES(by_an_inner_pointer, *(long **)holder = &pair->value,
         *(char **)holder - offsetof(struct node, value))
SURVIVES(by_a_pointer_past_its_end, *(struct node **)holder = pair + 1, *(struct node **)holder - 1)
SURVIVES(in_a_copy_of_bytes, copy_bytes((char *)holder + 1024, (char *)&pair, sizeof(void *)),
         *(void **)((char *)holder + 1024))
SURVIVES(in_a_copy_of_pieces, copy_pieces(holder, (union value){.object = pair}), *(void **)holder)

static void parse_into_holder(void) {
  char *text = g1wb_gc_malloc(16);
  memcpy(text, "12 apples", 10);
  CHECK(strtol(text, holder, 10) == 12);
}

SCENARIO(in_a_pointer_that_libc_writes, NEEDS_BARRIERS) {
  make_old_holder();
  apart(parse_into_holder);
  churn();
  CHECK(strcmp(*(char **)holder, " apples") == 0);
}

enum { COUNT = 200 };

static int by_value_with_garbage(const void *left, const void *right) {
  CHECK(g1wb_gc_malloc(20000));
  return (int)((*(struct node *const *)left)->value - (*(struct node *const *)right)->value);
}

SCENARIO(through_a_sort_that_allocates, NEEDS_BARRIERS) {
  make_old_holder();
  struct node **pairs = holder;
  for (long i = 0; i < COUNT; i++)
    pairs[i] = new_pair_with(i * 37 % COUNT);
  qsort(pairs, COUNT, sizeof(void *), by_value_with_garbage);
  for (long i = 0; i < COUNT; i++)
    CHECK(is_pair_with(pairs[i], i));
}

static void jump_after_collecting(void) {
  collect_all_ways();
  longjmp(*(jmp_buf *)holder, 1);
}

SCENARIO(across_longjmp, PASSES) {
  make_old_holder();
  struct node *volatile pair = new_pair_with(3);
  if (!setjmp(*(jmp_buf *)holder))
    jump_after_collecting();
  churn();
  CHECK(is_pair_with(pair, 3));
}

static void fill_holder(void) {
  for (long i = 0; i < COUNT; i++) {
    struct node *pair = new_pair_with(i);
    pair->next->next = (ref)hidden(pair);
    ((void **)holder)[i] = pair;
    CHECK(g1wb_gc_alloc_bytes(3000));
  }
}

SCENARIO(an_address_is_a_key_for_life, PASSES) {
  make_old_holder();
  apart(fill_holder);
  apart(collect_all_ways);
  for (struct node **pair = holder; pair < (struct node **)holder + COUNT; pair++)
    CHECK((*pair)->next->next == (ref)hidden(*pair));
}

SCENARIO(realloc_keeps_the_contents_and_adds_zeros, NEEDS_BARRIERS) {
  struct node **pairs = NULL;
  size_t count = 0;
  for (size_t wanted = 1; wanted < 300000; wanted += 1 + wanted / 3) {
    pairs = g1wb_gc_realloc(pairs, wanted * sizeof(void *));
    for (; count < wanted; count++) {
      CHECK(!pairs[count]);
      pairs[count] = count % 50 ? (void *)1 : new_pair_with((long)count);
    }
    collect_young();
  }
  for (size_t i = 0; i < count; i += 50)
    CHECK(is_pair_with(pairs[i], (long)i));
}

SCENARIO(realloc_shrinks_and_refuses, PASSES) {
  for (size_t size = 24; size < 1 << 20; size *= 100) {
    char *bytes = memset(g1wb_gc_malloc(size), 1, size);
    bytes = g1wb_gc_realloc(g1wb_gc_realloc(bytes + 5, size - 7), size);
    CHECK(bytes[size - 8] == 1 && bytes[size - 7] == 0 && bytes[size - 1] == 0);
    CHECK(!g1wb_gc_realloc(bytes, SIZE_MAX) && errno == ENOMEM && g1wb_gc_realloc(bytes, 0));
  }
  CHECK(!g1wb_gc_realloc(&holder, 8) && errno == EINVAL);
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){0}) == EBUSY);
}

static void store_in_handler(int number) {
  *(void **)holder = roots.other;
  roots.other = NULL;
  (void)number;
}

static void raise_with_pair(void) {
  roots.other = new_pair_with(7);
  CHECK(signal(SIGUSR1, store_in_handler) == SIG_DFL && raise(SIGUSR1) == 0);
}

SCENARIO(in_a_store_by_a_signal_handler, NEEDS_BARRIERS) {
  make_old_holder();
  apart(raise_with_pair);
  churn();
  CHECK(is_pair_with(*(void **)holder, 7));
}

static struct node *volatile mailbox;
static volatile sig_atomic_t delivered;

static void deliver(int number) {
  (void)number;
  if (mailbox && delivered < COUNT)
    ((struct node **)holder)[delivered++] = mailbox;
  mailbox = NULL;
}

SCENARIO(a_signal_handler_stores_while_its_thread_allocates, PASSES) {
  make_old_holder();
  CHECK(signal(SIGALRM, deliver) == SIG_DFL && signal(SIGALRM, deliver) == deliver);
  CHECK(setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL) == 0);
  for (long i = 0; i < COUNT; i++)
    for (mailbox = new_pair_with(i); mailbox;)
      CHECK(g1wb_gc_malloc(8));
  churn();
  for (long i = 0; i < COUNT; i++)
    CHECK(is_pair_with(((struct node **)holder)[i], i));
}

SCENARIO(a_young_collection_does_not_read_the_old_objects, PASSES) {
  for (long i = 0; i < 200000; i++)
    roots.list = new_node(i, roots.list);
  g1wb_gc_collect();
  unsigned long cards = counter(G1WB_GC_SCANNED_CARDS), markings = counter(G1WB_GC_MARKINGS);
  allocate_until(G1WB_GC_YOUNG_COLLECTIONS, 10);
  CHECK(counter(G1WB_GC_SCANNED_CARDS) < cards + 100 && counter(G1WB_GC_MARKINGS) == markings);
  CHECK(counter(G1WB_GC_USED_BYTES) < 16 << 20 && counter(G1WB_GC_FULL_COLLECTIONS) == 1);
}

enum { HOLES = 1000 };
static uintptr_t holes[HOLES];

static void leave_holes(void) {
  for (long i = 0; i < HOLES; i++) {
    roots.list = new_node(i, roots.list);
    holes[i] = hidden(g1wb_gc_malloc(1000));
  }
}

SCENARIO(a_stale_word_may_point_at_a_hole_that_is_next_to_be_filled, PASSES) {
  apart(leave_holes);
  g1wb_gc_collect();
  churn();
  CHECK(g1wb_gc_malloc(8));
  for (long i = 0; i < HOLES; i++)
    holes[i] = ~holes[i];
  while (counter(G1WB_GC_YOUNG_COLLECTIONS) < 50) {
    for (int i = 0; i < 100; i++)
      CHECK(g1wb_gc_malloc(8));
    CHECK(g1wb_gc_alloc_bytes(1 << 20));
  }
  long count = HOLES;
  for (ref node = roots.list; node; node = node->next)
    CHECK(node->value == --count);
  CHECK(count == 0);
}

SCENARIO(rare_survivors_leave_only_so_many_holes, PASSES_ON_X86) {
  for (long i = 0; i < 300000; i++) {
    roots.list = new_node(i, roots.list);
    for (int j = 0; j < 30; j++)
      CHECK(g1wb_gc_malloc(sizeof(struct node)));
  }
  CHECK(counter(G1WB_GC_RESIDENT_BYTES) < 32 << 20 && !counter(G1WB_GC_FULL_COLLECTIONS));
}

static void *(*volatile copy_function)(void *, const void *, size_t) = mempcpy;

static void copy_through_pointer(void) {
  ref pair = new_pair_with(7);
  copy_function(holder, &pair, sizeof(void *));
}

SCENARIO(in_a_copy_through_a_function_pointer, NEEDS_BARRIERS) {
  make_old_holder();
  apart(copy_through_pointer);
  churn();
  CHECK(is_pair_with(*(void **)holder, 7));
}

#if __SIZEOF_POINTER__ == 8
static void store_negated(void) {
  volatile union {
    uint64_t bits;
    double number;
  } box = {(uintptr_t)new_pair_with(7) | UINT64_C(0x7ff8) << 48};
  *(double *)holder = -box.number;
}

SCENARIO(in_a_nan_whose_sign_is_changed, NEEDS_BARRIERS) {
  make_old_holder();
  apart(store_negated);
  churn();
  uint64_t bits;
  memcpy(&bits, holder, sizeof bits);
  CHECK(is_pair_with((void *)(bits << 17 >> 17), 7));
}
#endif

SCENARIO(big_objects_that_die_are_soon_freed, PASSES) {
  enum { SIZE = 4 << 20 };
  for (int i = 0; i < 60; i++) {
    void **volatile words = holder = g1wb_gc_malloc(SIZE);
    for (size_t j = 0; j < SIZE / sizeof *words; j += 8)
      words[j] = holder;
    CHECK(counter(G1WB_GC_USED_BYTES) < 10 * SIZE);
  }
}

static sigjmp_buf interruption;

static void leave_by_jump(int number) {
  siglongjmp(interruption, number);
}

SCENARIO(a_signal_handler_may_jump_out_of_an_allocation, PASSES) {
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){.nursery_size = 100000}) == 0);
  CHECK(signal(SIGALRM, leave_by_jump) == SIG_DFL);
  for (volatile int round = 0; round < 200; round++)
    if (!sigsetjmp(interruption, true))
      for (ualarm(100 + (useconds_t)round, 0);;)
        CHECK(g1wb_gc_malloc(5000));
  int status;
  if (fork() == 0)
    _exit(0);
  CHECK(wait(&status) > 0 && status == 0);
  g1wb_gc_collect();
}
