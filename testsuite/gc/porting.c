/* SPDX-License-Identifier: MIT */
/* What G1WB_GC_DEBUG says of the mistakes that are made in a port. */
// RUN: levels=(-O0); test %arch != x86-64 || levels+=(-O2 '-O2 -fPIC -masm=intel' '-O3 -flto')
// RUN: for i in ${!levels[@]}; do %typed-gc-cc ${levels[i]} %s -o %t.$i || exit; done; ulimit -c 0
// RUN: told() { for i in ${!levels[@]}; do { ! G1WB_GC_DEBUG=${3:-verify} %run %t.$i $1; } 2>&1 | FileCheck %s --check-prefix=$2 || return; done; }
// RUN: for i in ${!levels[@]}; do G1WB_GC_DEBUG=verify %run %t.$i || exit; done
#include "checks.h"

struct handle {
  long id;
  struct node *node;
  const char *text;
  uintptr_t number;
};
static struct handle *handle;

static void use_node(void) {
  printf("%ld\n", handle->node->value);
}

/* The mistake is made on a thread that then ends, so that no stale word hides it. */
static void lose(void (*mistake)(void), void (*use)(void)) {
  apart(mistake);
  apart(collect_all_ways);
  apart(use);
}

// RUN: told in_malloc_memory MALLOC
static void store_in_malloc_memory(void) {
  handle = malloc(sizeof *handle);
  // MALLOC: {{^.*}}porting.c:[[@LINE+2]]: g1wb-gc: the reference that was stored in `struct handle.node` is used after its object, `struct node` from {{.*}}porting.c:[[@LINE+1]], has died: that memory is not scanned
  struct node *node = G1WB_NEW(struct node);
  handle->node = node;
}

SCENARIO(in_malloc_memory, ONLY_BY_NAME) {
  lose(store_in_malloc_memory, use_node);
}

static void overwrite_and_use(void) {
  handle->node = new_node(1, NULL);
  CHECK(handle->node->value == 1);
}

SCENARIO(a_stale_pointer_that_is_not_used_is_no_error, PASSES) {
  lose(store_in_malloc_memory, overwrite_and_use);
}

// RUN: told after_realloc MALLOC
static void store_and_resize(void) {
  store_in_malloc_memory();
  struct handle *moved = realloc(handle, 1 << 20);
  handle = moved ? moved : handle;
}

SCENARIO(after_realloc, ONLY_BY_NAME) {
  lose(store_and_resize, use_node);
}

// RUN: told sorted SORTED
static int by_falling_value(const void *left, const void *right) {
  return (int)((*(struct node *const *)right)->value - (*(struct node *const *)left)->value);
}

static struct node **table;

static void store_and_sort(void) {
  table = malloc(2 * sizeof(void *));
  // SORTED: porting.c:{{[0-9]+}}: g1wb-gc: the reference that was stored in {{.*}} not scanned
  for (volatile int i = 0; i < 2; i++)
    table[i] = new_node(i, NULL);
  qsort(table, 2, sizeof(void *), by_falling_value);
}

static void use_table(void) {
  printf("%ld\n", table[0]->value);
}

SCENARIO(sorted, ONLY_BY_NAME) {
  lose(store_and_sort, use_table);
}

// RUN: %plain-gc-cc ${levels[-1]} %s -o %t.plain && { ! G1WB_GC_DEBUG=verify %run %t.plain as_a_plain_word; } 2>&1 | FileCheck %s --check-prefix=WORD
OPAQUE static void set_number(uintptr_t value) {
  // WORD: porting.c:[[@LINE+1]]: {{.*}} `struct handle.number` {{.*}} not scanned
  handle->number = value;
}

static void store_word(void) {
  handle = malloc(sizeof *handle);
  set_number((uintptr_t)new_node(1, NULL) | 1);
}

static void use_number(void) {
  printf("%ld\n", ((struct node *)(handle->number - 1))->value);
}

SCENARIO(as_a_plain_word, ONLY_BY_NAME) {
  lose(store_word, use_number);
}

// RUN: told in_bytes BYTES
static void store_in_bytes(void) {
  handle = g1wb_gc_alloc_bytes(sizeof *handle);
  // BYTES: porting.c:[[@LINE+1]]: {{.*}} `struct handle.node` {{.*}} has died: that object holds only bytes
  handle->node = new_node(1, NULL);
}

SCENARIO(in_bytes, ONLY_BY_NAME) {
  lose(store_in_bytes, use_node);
}

// RUN: told in_a_number NUMBER
static void store_as_number(void) {
  handle = G1WB_NEW(struct handle);
  // NUMBER: porting.c:[[@LINE+1]]: {{.*}} `struct handle.number` {{.*}} give that member G1WB_REF
  handle->number = (uintptr_t)new_node(1, NULL) | 1;
}

SCENARIO(in_a_number, ONLY_BY_NAME) {
  lose(store_as_number, use_number);
}

// RUN: told lent_to_the_host MOVED
static void lend_text(void) {
  handle = malloc(sizeof *handle);
  CHECK(g1wb_gc_alloc_bytes(1000));
  char *text = roots.other = g1wb_gc_alloc_bytes(100);
  // MOVED: porting.c:[[@LINE+1]]: {{.*}} `struct handle.text` {{.*}} an object of g1wb_gc_alloc_bytes from {{.*}}porting.c:[[@LINE-1]], has moved
  handle->text = text + 20;
}

static void use_text(void) {
  puts(handle->text);
}

SCENARIO(lent_to_the_host, ONLY_BY_NAME) {
  lose(lend_text, use_text);
}

// RUN: told by_a_copy COPY
static volatile size_t size = sizeof *handle;

static void copy_out(void) {
  struct handle local = {.node = new_node(1, NULL)};
  handle = malloc(sizeof *handle);
  // COPY: porting.c:[[@LINE+1]]: {{.*}} `a copy` {{.*}} not scanned
  memcpy(handle, &local, size);
}

SCENARIO(by_a_copy, ONLY_BY_NAME) {
  lose(copy_out, use_node);
}

// RUN: told a_missed_visit VISIT
// RUN: told a_missed_visit VISIT all
struct tree {
  ref left, right;
};

static void trace_left(void *object, g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS(&((struct tree *)object)->left, visit, data);
}

static void make_tree(void) {
  struct tree *tree = roots.other = g1wb_gc_alloc(sizeof *tree);
  // VISIT: porting.c:[[@LINE+1]]: {{.*}} `struct tree.right` {{.*}} `trace` did not visit it
  tree->right = new_node(1, NULL);
}

static void use_tree(void) {
  printf("%ld\n", ((struct tree *)roots.other)->right->value);
}

SCENARIO(a_missed_visit, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){.trace = trace_left, .nursery_size = 50000});
  lose(make_tree, use_tree);
}

// RUN: told no_barrier BARRIER
static void store_raw(void) {
  // BARRIER: porting.c:[[@LINE+1]]: g1wb-gc: verify, after a pause: the slot `next` at offset {{[0-9]+}} of `struct node[]` from {{.*}} a store had no barrier
  G1WB_RAW_STORE(roots.list[50].next, new_node(2, NULL));
}

SCENARIO(no_barrier, ONLY_BY_NAME) {
  roots.list = G1WB_NEW_ARRAY(struct node, 100);
  g1wb_gc_collect();
  lose(store_raw, use_node);
}

// With 32 bits the poison may be an address that can be read.
// RUN: [[ %arch != *64 ]] || told hidden_by_xor HIDDEN
// HIDDEN: g1wb-gc: the program has followed a pointer from an object that was freed or moved
static void hide(void) {
  handle = malloc(sizeof *handle);
  CHECK(g1wb_gc_alloc_bytes(100000));
  handle->number = hidden(new_pair_with(1));
  g1wb_gc_alloc_bytes(0);
}

SCENARIO(hidden_by_xor, ONLY_BY_NAME) {
  apart(hide);
  apart(g1wb_gc_collect);
  printf("%ld\n", ((struct node *)~handle->number)->next->value);
}

// RUN: told too_small SMALL
SCENARIO(too_small, ONLY_BY_NAME) {
  // SMALL: was overwritten; {{.*}} past the end of `struct node` from {{.*}}porting.c:[[@LINE+1]]
  handle = (struct handle *)G1WB_NEW(struct node);
  roots.list = new_node(1, NULL);
  memset(handle, 1, size + 8);
  g1wb_gc_collect();
}

// RUN: told freed FREE
// FREE: g1wb-gc: free was given 0x{{.*}}, which is a collected object; drop that call
SCENARIO(freed, ONLY_BY_NAME) {
  free(G1WB_UNCHECKED(new_pair_with(1)));
}

// RUN: told resized_by_libc REALLOC
// REALLOC: g1wb-gc: realloc was given 0x{{.*}}, which is a collected object; call g1wb_gc_realloc
SCENARIO(resized_by_libc, ONLY_BY_NAME) {
  handle = realloc(G1WB_UNCHECKED(new_pair_with(1)), 100);
}

// RUN: told a_value_for_a_slot FAULT
// FAULT: g1wb-gc: a collection has faulted at {{.*}} `visit` needs the address of a slot
static void visit_value(void *object, g1wb_gc_visitor *visit, void *data) {
  visit((void **)G1WB_UNCHECKED(((ref)object)->next), data);
}

SCENARIO(a_value_for_a_slot, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){.trace = visit_value});
  roots.list = g1wb_gc_alloc(sizeof(struct node));
  g1wb_gc_collect();
}

// RUN: told freed_twice TWICE
// TWICE: g1wb-gc: g1wb_gc_weak_free was given a handle that was freed
SCENARIO(freed_twice, ONLY_BY_NAME) {
  struct g1wb_gc_weak *weak = g1wb_gc_weak_new(new_pair_with(1));
  g1wb_gc_weak_free(weak);
  g1wb_gc_weak_free(weak);
}
