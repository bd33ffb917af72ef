/* SPDX-License-Identifier: MIT */
/* CUnit tests that each get a fresh heap. The harness has main, and is built without the plugin. */
#ifndef HARNESS_H
#define HARNESS_H

#include <CUnit/CUnit.h>
#include <g1wb.h>

#include <stdbool.h>

#define TEST(name)                                                                                 \
  static void name(void);                                                                          \
  __attribute__((constructor)) static void add_##name(void) {                                      \
    add_test(#name, name);                                                                         \
  }                                                                                                \
  static void name(void)
void add_test(const char *name, void (*test)(void));

/* On the code under test, so that GCC compiles it for any arguments. */
#define OPAQUE __attribute__((noipa))

/* The heap is zeroed and old when a test begins. */
enum { HEAP_REGIONS = 8 };
void *at(size_t region, size_t offset);
size_t heap_size(void);

/* Starts again with another buffer size. */
void restart_heap(size_t buffer_entries);

/* A value in a region that tests do not store into. */
void *far_value(void);

/* These drain, and expect exactly the given cards, each once. */
#define EXPECT_LOGGED(...)                                                                         \
  CU_ASSERT(logged_exactly((const volatile void *[]){__VA_ARGS__},                                 \
                           sizeof((const volatile void *[]){__VA_ARGS__}) / sizeof(void *)))
#define EXPECT_RANGE_LOGGED(begin, size) CU_ASSERT(logged_range(begin, size))
#define EXPECT_NOTHING_LOGGED() CU_ASSERT(logged_exactly(NULL, 0))
bool logged_exactly(const volatile void *const *slots, size_t count);
/* The same for at least the first slots' cards, and at most the second's. */
bool logged_between(const volatile void *const *least, size_t least_count,
                    const volatile void *const *most, size_t most_count);
bool logged_range(const volatile void *begin, size_t size);

#endif
