/* SPDX-License-Identifier: MIT */
/* What all of the checker shares: the runtime's callbacks, and memory that cannot run out quietly.
 */
#ifndef G1WB_CHECK_COMMON_H
#define G1WB_CHECK_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* The library is compiled with hidden visibility, so the public header decides what is exported. */
#pragma GCC visibility push(default)
#include <g1wb/check.h>
#pragma GCC visibility pop

/* For variables, so that they are not reached through the GOT. */
#define INTERNAL __attribute__((visibility("hidden")))

#define MIN(a, b) ((a) < (b) ? (a) : (b))

/* The program has its own types for slots. */
typedef uintptr_t __attribute__((may_alias)) word;

/* The first whole word at or after ADDRESS. */
static inline word *first_word(const void *address) {
  return (word *)((uintptr_t)address + -(uintptr_t)address % sizeof(word));
}

typedef struct g1wb_check_site_ site;

extern INTERNAL struct g1wb_check_runtime runtime;

static inline bool is_collecting(void) {
  return runtime.is_collecting && runtime.is_collecting();
}

/* Whether FILE, which may be null, is one of the runtime's `helper_files`. */
bool is_helper(const char *file);

/* Writes a line to stderr, and ends the process with status 1. */
__attribute__((format(printf, 1, 2), cold)) _Noreturn void die(const char *format, ...);

/* Gives back the result of an allocation, or dies if there is none. */
__attribute__((returns_nonnull)) void *or_die(void *memory);

/* The caller frees the text. */
__attribute__((format(printf, 1, 2), returns_nonnull)) char *formatted(const char *format, ...);

/* Text that is written piece by piece. The caller frees the end's result. */
struct text {
  FILE *file;
  char *bytes;
  size_t size;
};
FILE *begin_text(struct text *text);
__attribute__((returns_nonnull)) char *end_text(struct text *text);

/* Goes on from HASH. */
uint64_t mix(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_of_text(const char *text);

/* Of "/a" and "/a/b.c" it gives "b.c". Any other PATH, or null, comes back as it is. */
const char *relative_if_below(const char *folder, const char *path);

/* Around whatever may read or write a file, which is where a thread can be cancelled. */
int hold_cancellation(void);
void restore_cancellation(int state);

#define VECTOR(type)                                                                               \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

/* Adds an item at the end, and gives it as an lvalue. */
#define PUSH(vector)                                                                               \
  (*((vector).count == (vector).capacity                                                           \
         ? (vector).items = grow((vector).items, &(vector).capacity, sizeof *(vector).items)       \
         : 0,                                                                                      \
     &(vector).items[(vector).count++]))
__attribute__((returns_nonnull)) void *grow(void *items, size_t *capacity, size_t item_size);

#endif
