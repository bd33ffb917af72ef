/* SPDX-License-Identifier: MIT */
/* Library functions that write references. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -O3 -Os "-O2 -flto") %reported $flag
// RUN: %each(-D_FORTIFY_SOURCE=2 -D_FORTIFY_SOURCE=3 -fno-builtin) %reported -O2 -U_FORTIFY_SOURCE $flag -Wno-cpp
// RUN: %control
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
#include <wchar.h>

typedef struct node *G1WB_REF ref;
typedef uintptr_t G1WB_REF word;
struct node {
  long key;
  ref next;
  char name[16];
  ref items[];
};

enum { MOST_SLOTS = 600 };
static ref values[MOST_SLOTS];

static ref *far_values(void) {
  for (size_t i = 0; i < MOST_SLOTS; i++)
    G1WB_RAW_STORE(values[i], (ref)((ref *)far_value() + MOST_SLOTS - i)); // wb: raw-store
  return values;
}

/* Every length around a card, beginning on a card's first slot and on its last. */
static void check_ranges(void (*copy)(void *to, const ref *from, size_t size)) {
  size_t card = g1wb_card_size();
  size_t sizes[] = {0, sizeof(ref), card - sizeof(ref), card, card + sizeof(ref), 3 * card};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
    for (size_t begin = card - sizeof(ref); begin <= card; begin += sizeof(ref)) {
      copy(at(1, begin), far_values(), sizes[i]);
      CU_ASSERT(memcmp(at(1, begin), values, sizes[i]) == 0);
      EXPECT_RANGE_LOGGED(at(1, begin), sizes[i]);
    }
}

#define RANGE(name, statement)                                                                     \
  OPAQUE static void copy_##name(void *raw, const ref *from, size_t size) {                        \
    ref *to = raw;                                                                                 \
    struct node *n = (struct node *)((char *)raw - offsetof(struct node, items));                  \
    (void)to, (void)n;                                                                             \
    statement;                                                                                     \
  }                                                                                                \
  TEST(name) {                                                                                     \
    check_ranges(copy_##name);                                                                     \
  }

#define FIELD(object, index) (((word *)(object))[index])

RANGE(with_memcpy, memcpy(to, from, size))                                             // wb: range
RANGE(with_memmove, memmove(to, from, size))                                           // wb: range
RANGE(with_mempcpy, (void)!mempcpy(to, from, size))                                    // wb: range
RANGE(with_bcopy, bcopy(from, to, size))                                               // wb: range
RANGE(with_builtin, __builtin___memcpy_chk(to, from, size, 9999))                      // wb: range
RANGE(to_flexible_member, memcpy(n->items, from, size))                                // wb: range
RANGE(to_cast_of_void, memcpy((ref *)raw, from, size))                                 // wb: range
RANGE(to_cast_of_integer, memcpy(&FIELD((uintptr_t)raw - sizeof(ref), 1), from, size)) // wb: range
RANGE(to_bytes_of_object, memcpy((char *)n + sizeof *n, from, size))                   // wb: range
RANGE(to_either, memcpy(size ? (void *)to : raw, from, size))                          // wb: range
RANGE(to_local_copy, void *copy = n->items; memcpy(copy, from, size))                  // wb: range
RANGE(to_aligned, memcpy(__builtin_assume_aligned(to, 4), from, size))                 // wb: range
RANGE(past_member, memcpy(&n->key + sizeof *n / sizeof n->key, from, size))            // wb: range

static FILE *stream(const ref *from) {
  return fmemopen((void *)(uintptr_t)from, sizeof values, "r"); // wb: range
}
RANGE(with_fread, FILE *f = stream(from); (void)!fread(to, 1, size, f); fclose(f)) // wb: range

static int filled_file(const ref *from) {
  int file = memfd_create("values", 0);
  CU_ASSERT_EQUAL(write(file, from, sizeof values), (ssize_t)sizeof values);
  return file;
}

static int filled_socket(const ref *from) {
  int ends[2];
  CU_ASSERT_EQUAL(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
  CU_ASSERT_EQUAL(write(ends[0], from, sizeof values), (ssize_t)sizeof values);
  close(ends[0]);
  return ends[1];
}

/* clang-format off */
RANGE(with_fread_unlocked, FILE *f = stream(from); (void)!fread_unlocked(to, 1, size, f); fclose(f)) // wb: range
RANGE(with_pread64, int f = filled_file(from); (void)!pread64(f, to, size, 0); close(f)) // wb: range
RANGE(with_recv, int s = filled_socket(from); (void)!recv(s, to, size, MSG_DONTWAIT); close(s)) // wb: range
RANGE(with_wmemcpy, wmemcpy((wchar_t *)to, (const wchar_t *)from, size / sizeof(wchar_t))) // wb: range
/* clang-format on */

/* glibc has a macro for so small a read. */
OPAQUE static void read_one(ref *to, FILE *from) {
  (void)!fread_unlocked(to, sizeof *to, 1, from); // wb: slot
}

TEST(one_reference_from_a_stream) {
  FILE *from = stream(far_values());
  read_one(at(1, 0), from);
  fclose(from);
  EXPECT_LOGGED(at(1, 0));
}

OPAQUE static void copy_one(ref *to, const ref *from) {
  memcpy(to, from, sizeof *to); // wb: slot
}

OPAQUE static void copy_object(void *to, const struct node *from) {
  memcpy((struct node *)to, from, sizeof *from); // wb: slot
}

OPAQUE static void copy_from_member_on(struct node *to, const struct node *from, size_t size) {
  memcpy(&to->key, &from->key, size); // wb: range
}

TEST(the_filter_sees_the_value_and_not_the_source) {
  struct node *from = at(1, 4096), *to = at(1, 0);
  G1WB_RAW_STORE(from->next, far_value()); // wb: raw-store
  copy_one(&to->next, &from->next);
  EXPECT_LOGGED(&to->next);
  copy_with_memcpy(&to->next, &from->next, sizeof(ref));
  EXPECT_LOGGED(&to->next);
  copy_object(to, from);
  EXPECT_LOGGED(&to->next);
  copy_from_member_on(to, from, sizeof *to);
  EXPECT_LOGGED(&to->next);

  ref near = at(1, 8);
  copy_one(&to->next, &near);
  copy_with_memcpy(&to->next, &near, sizeof near);
  EXPECT_NOTHING_LOGGED();
}

OPAQUE static void copy_what_needs_none(struct node *n, const ref *from, size_t size) {
  ref local[4];
  memcpy(&n->key, from, sizeof n->key);
  memcpy(local, from, size); // wb: automatic
  memset(n->items, 0, size); // wb: null
  __asm__ volatile("" : : "r"(local));
}

TEST(overlapping_move_and_copies_of_no_reference) {
  ref *slots = at(1, 0);
  copy_what_needs_none(at(2, 0), far_values(), 2 * sizeof(ref));
  EXPECT_NOTHING_LOGGED();
  copy_with_memcpy(slots, far_values(), sizeof values);
  g1wb_drain(NULL, NULL);
  copy_with_memmove(slots + 200, slots + 100, 300 * sizeof(ref));
  EXPECT_RANGE_LOGGED(slots + 200, 300 * sizeof(ref));
}
