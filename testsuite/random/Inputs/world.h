/* SPDX-License-Identifier: MIT */
/* What a random program runs in. Each is compiled twice: with the plugin as the subject, and
   without it as the model, which reports its own writes. */
#ifndef WORLD_H
#define WORLD_H

#include <stdbool.h>
#include <stddef.h>

/* Small, so that objects straddle them. check-programs passes the same sizes to the plugin. */
enum { CARD_SIZE = 128, REGION_SIZE = 4096, HEAP_SIZE = 2048 * REGION_SIZE };

/* The part of the heap that old_object allocates from. */
enum { OLD_SIZE = HEAP_SIZE / 4 };

/* The subject defines these, so that the plugin knows their sizes. */
extern char heap[HEAP_SIZE], outside[64];

/* Where a type's slots are, in the compiler's own offsets. */
struct layout {
  size_t size;
  bool is_slot;
  const struct layout *element;
  struct {
    size_t offset;
    const struct layout *layout;
  } members[7]; /* up to a null layout */
};

#define INPUTS                                                                                     \
  void *v0, void *v1, void *v2, void *v3, unsigned n0, unsigned n1, unsigned n2, unsigned n3

struct program {
  unsigned seed;
  void (*run)(INPUTS); /* null at the end of a list */
};
extern const struct program subjects[], models[];

/* Checks the cards, cleans them, and promotes every young object. */
void collect(void);

/* Its slots hold random values, which the collector knows. */
void *old_object(const struct layout *layout);

/* Zeroed and young. It may collect first. */
void *allocate_young(size_t size);
extern char *nursery_next, *nursery_limit;

/* The model wrote COUNT objects, on that line of the program. */
void wrote(const volatile void *first, size_t count, const struct layout *layout, int line);

/* The same for one object, unless the plugin warned about that line. */
void wrote_unless_warned(const volatile void *object, const struct layout *layout, int line);

/* A slot hook was given this address. Only in an old_object are all slots known. */
void expect_slot(const void *address);

#endif
