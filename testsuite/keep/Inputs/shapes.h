/* SPDX-License-Identifier: MIT */
/* What the functions of generate-shapes.c are written in. */
#ifndef SHAPES_H
#define SHAPES_H

#include <stddef.h>
#include <stdint.h>

enum { FIRST = 1000000, TURNS = 5, LENGTH = 40, TAG = 1 };

#if UINTPTR_MAX > UINT32_MAX
#define BOX(address) ((uintptr_t)(address) | (uintptr_t)0xfffc << 48)
#define UNBOX(word) ((word) << 16 >> 16)
#else
#define BOX(address) ((uintptr_t)(address) | 2)
#define UNBOX(word) ((word) ^ 2)
#endif

struct pair {
  long first, second, third;
};
struct flexible {
  long length, items[];
};
struct blob {
  long *buffer; /* which its finalizer overwrites */
  long length;
};

/* It gives a checksum of what it has read. */
typedef unsigned long shape(long first, long end, long stride);
#define SHAPE __attribute__((noipa, section("shape_code"))) static unsigned long
extern shape *const shapes[];

long *make_table(long seed);
int *make_ints(long seed);
unsigned char *make_bytes(long seed);
struct pair *make_pairs(long seed);
struct flexible *make_flexible(long seed);
uintptr_t make_tagged(long seed);
uintptr_t make_boxed(long seed);
struct blob *make_blob(long seed);

/* Each of these collects. */
unsigned long collect(unsigned long result);
unsigned long read_byte_later(const void *address);
unsigned long read_tagged_later(uintptr_t word);
void look_at(const struct blob *view);

extern const void *volatile published;
unsigned long read_published(void);

#if defined OWN_COLLECTOR || defined WITHOUT_HEADER
#define allocate_inline collect
#else
#include <g1wb/gc.h>

static inline unsigned long allocate_inline(unsigned long result) {
  *(volatile char *)g1wb_gc_alloc_bytes(24) = 1;
  return result;
}
#endif

#endif
