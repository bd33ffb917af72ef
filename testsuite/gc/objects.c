/* SPDX-License-Identifier: MIT */
/* Allocation, moving, big objects, tags, and a heap that is full. */
// RUN: %each(-O0 -O2) %gc-cc $flag %s -o %t && %run %t
// RUN: %gc-cc -O2 %arg-barrier=none %s -o %t && %run %t --control
// RUN: %gc-cc -O2 %s -o %t && { ! %run %t misaligned_lines; } 2>&1 | grep 'needs an alignment of 64'
#include "checks.h"

#include <errno.h>
#include <sys/mman.h>

OPAQUE static void grow_list(long count) {
  for (long i = 0; i < count; i++) {
    ref node = new_node(roots.list ? roots.list->value + 1 : 0, roots.list);
    roots.list = node;
  }
}

OPAQUE static long checked_length(void) {
  long length = 0;
  for (const struct node *node = roots.list; node; node = node->next, length++)
    CHECK(node->value == roots.list->value - length);
  CHECK(!length || length == roots.list->value + 1);
  return length;
}

OPAQUE static bool is_aligned(const void *object) {
  return (uintptr_t)object % 16 == 0;
}

SCENARIO(memory_is_zeroed_and_aligned_when_it_is_reused, PASSES) {
  start((struct g1wb_gc_config){.nursery_size = 100000});
  static const char zeros[3 << 20];
  for (int round = 0; round < 3; round++)
    for (size_t size = 0; size < sizeof zeros; size += 1 + size / 3) {
      char *bytes = g1wb_gc_alloc_bytes(size);
      CHECK(bytes && is_aligned(bytes) && memcmp(bytes, zeros, size) == 0);
      memset(bytes, 1, size);
    }
  CHECK(g1wb_gc_alloc_bytes(0) != g1wb_gc_alloc_bytes(0));
}

/* A few objects are held on the stack, so that young regions have holes too. */
SCENARIO(objects_are_aligned_wherever_they_move, PASSES) {
  enum { COUNT = 4000, HELD = 16 };
  start((struct g1wb_gc_config){.heap_size = 8 << 20, .nursery_size = 100000});
  roots.array = g1wb_gc_alloc_slots(COUNT);
  void *volatile held[HELD];
  unsigned random = 1;
  for (long i = 1; i <= 100 * COUNT; i++) {
    size_t size = (size_t)rand_r(&random) % 100, index = (size_t)rand_r(&random) % COUNT;
    void *object = i % 5000 == 0 ? g1wb_gc_alloc_bytes(g1wb_region_size() - size / 3)
                   : i % 3 == 0  ? g1wb_gc_alloc(sizeof(struct node) + size)
                   : i % 3 == 1  ? g1wb_gc_alloc_slots(size / 8)
                                 : g1wb_gc_alloc_bytes(size);
    CHECK(object && is_aligned(object) && is_aligned(roots.array[index]));
    roots.array[index] = held[i % HELD] = object;
    if (i % (50 * COUNT) == 0)
      g1wb_gc_collect();
  }
  for (size_t i = 0; i < COUNT; i++) /* so that some regions become sparse */
    roots.array[i] = i % 8 ? NULL : roots.array[i];
  for (long i = 0; !counter(G1WB_GC_MIXED_COLLECTIONS); i++) /* these survive a pause each */
    CHECK((roots.array[1 + i % 2 * 4] = g1wb_gc_alloc_bytes(250000)) && i < 1000);
  for (size_t i = 0; i < COUNT; i++)
    CHECK(is_aligned(roots.array[i]));
  CHECK(held[0]);
}

struct line {
  _Alignas(64) long count;
};

/* It hides the allocation, which would be a compile error. */
static void *(*volatile allocate_bytes)(size_t) = g1wb_gc_alloc_bytes;

static void make_line_that_is_aligned_by_chance(void) {
  void *bytes;
  while ((uintptr_t)(bytes = allocate_bytes(sizeof(struct line))) % _Alignof(struct line)) {
  }
  struct line *line = bytes;
  line->count = (long)((uintptr_t)line / 2);
  roots.other = line;
}

SCENARIO(an_object_that_needs_more_alignment_stays_where_it_is, PASSES) {
  start((struct g1wb_gc_config){0});
  apart(make_line_that_is_aligned_by_chance);
  apart(collect_young);
  CHECK(*(long *)roots.other == (long)((uintptr_t)roots.other / 2));
}

SCENARIO(misaligned_lines, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){0});
  for (int i = 0; i < 4; i++) {
    struct line *line = allocate_bytes(sizeof *line);
    line->count = i;
  }
}

static uintptr_t first_address;

static void make_one(void) {
  grow_list(1);
  first_address = hidden(roots.list);
}

SCENARIO(an_object_moves_and_its_root_follows, PASSES) {
  start((struct g1wb_gc_config){0});
  apart(make_one);
  apart(collect_young);
  CHECK(hidden(roots.list) != first_address && checked_length() == 1);
}

OPAQUE static char *inside_new_node(size_t offset) {
  return (char *)new_node(7, new_node(8, NULL)) + offset;
}

SCENARIO(a_pointer_into_an_object_or_just_past_it_pins_it, PASSES) {
  start((struct g1wb_gc_config){0});
  for (size_t offset = 0; offset <= sizeof(struct node); offset++) {
    char *inside = inside_new_node(offset);
    collect_young();
    g1wb_gc_collect();
    const struct node *node = (const struct node *)(inside - offset);
    CHECK(node->value == 7 && node->next->value == 8);
  }
}

SCENARIO(pinned_objects_do_not_use_up_regions, PASSES) {
  start((struct g1wb_gc_config){.nursery_size = 100000, .heap_size = 8 * g1wb_region_size()});
  ref held[200];
  for (long i = 0; i < 200; i++) {
    held[i] = new_node(i, NULL);
    collect_young();
  }
  for (long i = 0; i < 200; i++)
    CHECK(held[i]->value == i);
  CHECK(counter(G1WB_GC_FULL_COLLECTIONS) == 0 && counter(G1WB_GC_MARKINGS) == 0);
}

SCENARIO(a_structure_that_survives_whole_is_seldom_copied, PASSES) {
  start((struct g1wb_gc_config){.heap_size = 128 << 20});
  long count = 0;
  for (; counter(G1WB_GC_YOUNG_COLLECTIONS) < 16; count++) {
    ref node = g1wb_gc_alloc(500);
    CHECK(node);
    *node = (struct node){roots.list, count};
    roots.list = node;
  }
  CHECK(counter(G1WB_GC_COPIED_BYTES) < counter(G1WB_GC_ALLOCATED_BYTES) / 3);
  CHECK(checked_length() == count);

  /* Garbage is soon collected young again. */
  allocate_until(G1WB_GC_YOUNG_COLLECTIONS, 10);
  unsigned long used = counter(G1WB_GC_USED_BYTES);
  allocate_until(G1WB_GC_YOUNG_COLLECTIONS, 10);
  CHECK(counter(G1WB_GC_USED_BYTES) <= used + g1wb_region_size() && checked_length() == count);
}

OPAQUE static void put(size_t index, long value) {
  ref node = new_node(value, NULL);
  roots.array[index] = node;
}

SCENARIO(a_store_into_a_large_array_costs_one_card, NEEDS_BARRIERS) {
  start((struct g1wb_gc_config){0});
  roots.array = g1wb_gc_alloc_slots(2000000);
  g1wb_gc_collect();
  put(1234567, 5);
  collect_young();
  CHECK(counter(G1WB_GC_SCANNED_CARDS) == 1 && roots.array[1234567]->value == 5);
}

enum { BIG_COUNT = 100000 };
static long slots_traced;

static void trace_big_part(void *object, void *begin, void *end, g1wb_gc_visitor *visit,
                           void *data) {
  (void)object;
  for (ref *slot = begin; slot < (ref *)end; slot++, slots_traced++)
    visit((void **)slot, data);
}

static void trace_big(void *object, g1wb_gc_visitor *visit, void *data) {
  trace_big_part(object, object, (ref *)object + BIG_COUNT, visit, data);
}

OPAQUE static void put_bytes(size_t index) {
  long *number = g1wb_gc_alloc_bytes(sizeof *number);
  *number = (long)index;
  roots.array[index] = (ref)number;
}

static void store_into_big_object(struct g1wb_gc_config config) {
  start(config);
  roots.array = g1wb_gc_alloc(BIG_COUNT * sizeof(ref));
  g1wb_gc_collect();
  slots_traced = 0;
  for (size_t i = 0; i < BIG_COUNT; i += BIG_COUNT / 10)
    put_bytes(i);
  collect_young();
  for (size_t i = 0; i < BIG_COUNT; i += BIG_COUNT / 10)
    CHECK(*(long *)roots.array[i] == (long)i);
}

SCENARIO(a_big_object_is_traced_once_for_all_its_cards, NEEDS_BARRIERS) {
  store_into_big_object((struct g1wb_gc_config){.trace = trace_big});
  CHECK(slots_traced == BIG_COUNT);
}

SCENARIO(trace_part_spares_the_rest_of_a_big_object, NEEDS_BARRIERS) {
  store_into_big_object((struct g1wb_gc_config){.trace = trace_big, .trace_part = trace_big_part});
  CHECK(slots_traced <= 10 * (long)(g1wb_card_size() / sizeof(ref)));
}

/* Its second word is a tagged reference that `trace` decodes by itself. */
typedef uintptr_t G1WB_REF boxed;
static const uintptr_t BOX = sizeof(boxed) == 8 ? (uintptr_t)UINT64_C(0xfffc000000000002) : 2;

static void trace_boxed(void *object, g1wb_gc_visitor *visit, void *data) {
  boxed *word = (boxed *)object + 1;
  void *decoded = (void *)(*word & ~BOX);
  visit(&decoded, data);
  *word = (uintptr_t)decoded | BOX;
}

OPAQUE static void push_boxed(boxed *head, uintptr_t number) {
  boxed *link = g1wb_gc_alloc(2 * sizeof *link);
  link[0] = number;
  link[1] = head[1];
  head[1] = (uintptr_t)link | BOX;
}

static void make_boxed_head(void) {
  roots.other = g1wb_gc_alloc(2 * sizeof(boxed));
}

SCENARIO(trace_may_visit_a_decoded_copy_of_a_slot, NEEDS_BARRIERS) {
  start((struct g1wb_gc_config){.trace = trace_boxed, .nursery_size = 4000, .heap_size = 4 << 20});
  apart(make_boxed_head);
  apart(collect_young);
  enum { COUNT = 110000 };
  for (uintptr_t i = 1; i <= COUNT; i++)
    push_boxed(roots.other, i);
  allocate_until(G1WB_GC_MARKINGS, 1);
  const boxed *link = roots.other;
  for (uintptr_t i = COUNT; i; i--) {
    link = (const boxed *)(link[1] & ~BOX);
    CHECK(link[0] == i);
  }
}

static void trace_inverted(void *object, g1wb_gc_visitor *visit, void *data) {
  void *decoded = (void *)-((boxed *)object)[1];
  visit(&decoded, data);
}

static void store_inverted(void) {
  long *number = g1wb_gc_alloc_bytes(sizeof *number);
  *number = 7;
  ((boxed *)roots.other)[1] = -(uintptr_t)number;
}

SCENARIO(also_of_one_that_looks_like_no_address, NEEDS_BARRIERS) {
  start((struct g1wb_gc_config){.trace = trace_inverted});
  apart(make_boxed_head);
  apart(collect_young);
  apart(store_inverted);
  apart(churn);
  CHECK(*(long *)-((boxed *)roots.other)[1] == 7);
}

/* `next` is the object's class, which says whether `value` is a reference. */
static void trace_by_class(void *object, g1wb_gc_visitor *visit, void *data) {
  struct node *node = object;
  long before = node->next ? node->next->value : 0;
  visit((void **)&node->next, data);
  CHECK(before == (node->next ? node->next->value : 0));
}

SCENARIO(trace_may_read_other_objects, PASSES) {
  start((struct g1wb_gc_config){.trace = trace_by_class, .nursery_size = 100000});
  for (int i = 0; i < 20000; i++) {
    grow_list(1);
    new_node(0, NULL);
  }
  g1wb_gc_collect();
  CHECK(checked_length() == 20000);
}

SCENARIO(sizes_that_overflow_are_refused, PASSES) {
  start((struct g1wb_gc_config){0});
  grow_list(10);
  static const volatile size_t sizes[] = {SIZE_MAX,     SIZE_MAX - 7,
                                          SIZE_MAX - 8, SIZE_MAX - 16,
                                          SIZE_MAX / 2, SIZE_MAX / sizeof(void *) + 2,
                                          64 << 20};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    CHECK((errno = 0, !g1wb_gc_alloc(sizes[i])) && errno == ENOMEM);
    CHECK((errno = 0, !g1wb_gc_alloc_slots(sizes[i])) && errno == ENOMEM);
    CHECK((errno = 0, !g1wb_gc_alloc_bytes(sizes[i])) && errno == ENOMEM);
  }
  grow_list(10);
  CHECK(checked_length() == 20);
}

/* Three in four objects are garbage from the start. */
OPAQUE static long fill_heap(void) {
  long count = 0;
  for (ref node; (node = g1wb_gc_alloc(sizeof *node)); count++)
    if (count % 4 == 0) {
      *node = (struct node){roots.list, count / 4};
      roots.list = node;
    }
  CHECK(errno == ENOMEM);
  return (count + 3) / 4;
}

OPAQUE static void unlink_list(void) {
  for (ref node = roots.list, next; node; node = next) {
    next = node->next;
    node->next = NULL;
  }
  roots.list = NULL;
}

SCENARIO(a_full_heap_loses_nothing_and_recovers, PASSES_ON_X86) {
  size_t size = 16 * g1wb_region_size();
  start((struct g1wb_gc_config){.heap_size = size});
  for (int round = 0; round < 3; round++) {
    long count = fill_heap();
    CHECK(checked_length() == count && !g1wb_gc_alloc(1000));
    CHECK((size_t)count * G1WB_GC_TOTAL_SIZE_(sizeof(struct node)) > size / 100 * 99);
    unlink_list();
  }
}

SCENARIO(a_full_collection_makes_room_for_a_large_object, PASSES) {
  size_t region = g1wb_region_size();
  start((struct g1wb_gc_config){.heap_size = 64 * region});
  roots.array = g1wb_gc_alloc_slots(28);
  for (size_t i = 0; i < 28; i++) {
    long *numbers = g1wb_gc_alloc_bytes(region + 8);
    CHECK(numbers);
    numbers[region / sizeof *numbers] = (long)i;
    roots.array[i] = (ref)numbers;
  }
  for (size_t i = 0; i < 28; i += 2)
    roots.array[i] = NULL;
  wipe_stack();
  CHECK(g1wb_gc_alloc_bytes(20 * region));
  for (size_t i = 1; i < 28; i += 2)
    CHECK(((long *)roots.array[i])[region / sizeof(long)] == (long)i);
}

SCENARIO(old_garbage_goes_with_no_full_collection, NEEDS_BARRIERS) {
  enum { COUNT = 20000, STEPS = 50 * COUNT };
  start((struct g1wb_gc_config){.heap_size = 6 << 20, .nursery_size = 100000});
  roots.array = g1wb_gc_alloc_slots(COUNT);
  unsigned random = 1;
  for (long i = 0; i < STEPS; i++) {
    size_t index = (size_t)(i < COUNT ? i : rand_r(&random) % COUNT);
    CHECK(i < COUNT || roots.array[index]->value == (long)index);
    put(index, (long)index);
  }
  CHECK(counter(G1WB_GC_MARKINGS) > 0 && counter(G1WB_GC_FULL_COLLECTIONS) == 0);
}

static size_t resident_bytes(const void *begin, size_t size) {
  static unsigned char is_resident[8192];
  size_t page = (size_t)getpagesize(), bytes = 0;
  CHECK(mincore((void *)((uintptr_t)begin & -page), size, is_resident) == 0);
  for (size_t i = 0; i < size / page; i++)
    bytes += is_resident[i] % 2 * page;
  return bytes;
}

/* There are many, since with 32 bits a stray word on a stack may well point into one. */
enum { BLOCKS = 60, BLOCK_SIZE = 1 << 19, ALL_BLOCKS = BLOCKS * BLOCK_SIZE };
static uintptr_t blocks[BLOCKS];

static size_t resident_in_blocks(void) {
  size_t bytes = 0;
  for (size_t i = 0; i < BLOCKS; i++)
    bytes += resident_bytes((void *)~blocks[i], BLOCK_SIZE);
  return bytes;
}

static void use_blocks(void) {
  void *volatile held[BLOCKS];
  for (size_t i = 0; i < BLOCKS; i++)
    blocks[i] = hidden(held[i] = memset(g1wb_gc_alloc_bytes(BLOCK_SIZE), 1, BLOCK_SIZE));
  CHECK(held[0] && resident_in_blocks() == ALL_BLOCKS);
}

SCENARIO(a_full_collection_gives_memory_back, PASSES) {
  start((struct g1wb_gc_config){.nursery_size = 1 << 20});
  apart(use_blocks);
  apart(g1wb_gc_collect);
  CHECK(resident_in_blocks() < ALL_BLOCKS / 2);
}

static void use_one_block(void) {
  CHECK(g1wb_gc_alloc_bytes(ALL_BLOCKS));
}

SCENARIO(allocation_gives_memory_back_too, PASSES) {
  start((struct g1wb_gc_config){.nursery_size = 1 << 20});
  apart(use_one_block);
  CHECK(counter(G1WB_GC_RESIDENT_BYTES) >= ALL_BLOCKS);
  for (int i = 0; i < 3; i++)
    apart(collect_young);
  CHECK(counter(G1WB_GC_RESIDENT_BYTES) < counter(G1WB_GC_USED_BYTES) + ALL_BLOCKS / 3);
}

enum { HUGE_COUNT = (132 << 20) / sizeof(ref) };

/* Dirties every card. One in SPACING gets the young node, and the others an old one. */
OPAQUE static void store_into_each_card(size_t spacing) {
  for (size_t card = 1, step = g1wb_card_size() / sizeof(ref); card < HUGE_COUNT / step; card++) {
    ref volatile node = card % spacing ? roots.list : roots.array[0];
    roots.array[card * step] = node;
    node = NULL;
  }
}

static void check_each_card(size_t spacing) {
  for (size_t card = 1, step = g1wb_card_size() / sizeof(ref); card < HUGE_COUNT / step; card++)
    CHECK(roots.array[card * step]->value == (card % spacing ? 0 : (long)spacing));
}

/* It allocates nothing, so no pause takes what its barriers log. */
SCENARIO(a_thread_that_only_stores_leaves_little_waiting, NEEDS_BARRIERS) {
  start((struct g1wb_gc_config){.heap_size = 160 << 20});
  roots.array = g1wb_gc_alloc_slots(HUGE_COUNT);
  apart(make_one);
  apart(g1wb_gc_collect);
  put(0, 100);
  store_into_each_card(100);
  CHECK(g1wb_read_counter(G1WB_BACKLOG) < 20000);
  collect_young();
  check_each_card(100);

  /* No remembered set takes this many slots, so their cards are logged again. */
  put(0, 1);
  store_into_each_card(1);
  collect_young();
  check_each_card(1);
}
