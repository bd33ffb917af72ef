/* SPDX-License-Identifier: MIT */
/* Runs each shape twice, first on memory that is never collected, and counts those whose checksums
   differ. With OWN_COLLECTOR, stepping-collector.c takes the place of libg1wb-gc. */
#include "shapes.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPAQUE __attribute__((noipa))

#ifdef OWN_COLLECTOR
#include "stepping-collector.h"
#else
#include <g1wb/gc.h>

static void start_collector(void) {
  if (g1wb_gc_init(&(struct g1wb_gc_config){.heap_size = 16 << 20,
                                            .debug = G1WB_GC_STRESS | G1WB_GC_POISON}))
    exit(2);
}

static void *new_object(size_t size, void (*finalizer)(void *)) {
  void *object = g1wb_gc_alloc_bytes(size);
  if (!object || (finalizer && g1wb_gc_finalize(object, finalizer)))
    exit(2);
  return object;
}

static void collect_now(void) {
  new_object(1, NULL);
}

static unsigned long run_collected(shape *function, long first, long end, long stride) {
  return function(first, end, stride);
}
#endif

static bool is_collecting;
const void *volatile published;

/* Stale addresses below the caller's frame would keep their objects. */
OPAQUE static void wipe_stack(void) {
  char bytes[1024];
  explicit_bzero(bytes, sizeof bytes);
}

static unsigned char pattern[100 + LENGTH * sizeof(struct pair)];

static void *fill(void *bytes, size_t size, long seed) {
  return memcpy(bytes, pattern + seed % 100, size);
}

/* It gives the complement of the address, so that the stack can be wiped before that is known. */
OPAQUE static uintptr_t make_hidden(size_t size, long seed) {
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc) */
  return ~(uintptr_t)fill(is_collecting ? new_object(size, NULL) : malloc(size), size, seed);
}

static void *make(size_t size, long seed) {
  uintptr_t hidden = make_hidden(size, seed);
  wipe_stack();
  return (void *)~hidden;
}

OPAQUE long *make_table(long seed) {
  return make(LENGTH * sizeof(long), seed);
}

OPAQUE int *make_ints(long seed) {
  return make(LENGTH * sizeof(int), seed);
}

OPAQUE unsigned char *make_bytes(long seed) {
  return make(LENGTH, seed);
}

OPAQUE struct pair *make_pairs(long seed) {
  return make(LENGTH * sizeof(struct pair), seed);
}

OPAQUE struct flexible *make_flexible(long seed) {
  return make(sizeof(struct flexible) + LENGTH * sizeof(long), seed);
}

OPAQUE uintptr_t make_tagged(long seed) {
  return (uintptr_t)make_table(seed) + TAG;
}

OPAQUE uintptr_t make_boxed(long seed) {
  return BOX(make_table(seed));
}

static void spoil_buffer(void *blob) {
  memset(((struct blob *)blob)->buffer, 0xdb, LENGTH * sizeof(long));
}

OPAQUE struct blob *make_blob(long seed) {
  void *buffer = fill(malloc(LENGTH * sizeof(long)), LENGTH * sizeof(long), seed);
  struct blob *blob = is_collecting ? new_object(sizeof *blob, spoil_buffer) : malloc(sizeof *blob);
  *blob = (struct blob){buffer, LENGTH};
  return blob;
}

OPAQUE unsigned long collect(unsigned long result) {
  if (is_collecting) {
    wipe_stack();
    collect_now();
  }
  return result;
}

OPAQUE unsigned long read_byte_later(const void *address) {
  collect(0);
  return *(const unsigned char *)address;
}

OPAQUE unsigned long read_tagged_later(uintptr_t word) {
  return read_byte_later((const void *)(word - TAG));
}

OPAQUE void look_at(const struct blob *view) {
  collect((unsigned long)view->length);
}

/* `published` is no root, so this does not collect. */
OPAQUE unsigned long read_published(void) {
  return *(const unsigned char *)published;
}

int main(void) {
  for (size_t i = 0; i < sizeof pattern; i++)
    pattern[i] = (unsigned char)(i * 7 % 101);
  start_collector();
  int count = 0, lost = 0;
  for (; shapes[count]; count++) {
    is_collecting = false;
    unsigned long expected = shapes[count](FIRST, FIRST + TURNS, 2);
    is_collecting = true;
    wipe_stack();
    if (run_collected(shapes[count], FIRST, FIRST + TURNS, 2) != expected) {
      fprintf(stderr, "shape_%d lost an object\n", count);
      lost++;
    }
  }
  printf("%d of %d functions lost an object\n", lost, count);
  return lost != 0;
}
