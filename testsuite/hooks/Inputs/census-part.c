/* SPDX-License-Identifier: MIT */
/* It writes behind the table, where no barrier at its call could tell. */
#include "census-part.h"

#include <gc/gc.h>

#ifdef ONLY_STORES
#define ALLOCATE allocate
#elif !defined ALLOCATE
#define ALLOCATE GC_malloc
#endif

struct table {
  long **numbers;
};

void fill(const struct table *table, long count, void *(*allocate)(size_t)) {
  (void)allocate;
  for (long i = 0; i < count; i++)
    *(table->numbers[i] = ALLOCATE(64)) = i;
}

#ifdef ENROLS
extern void (*enrolled)(const struct table *, long, void *(*)(size_t));

__attribute__((constructor)) static void enrol(void) {
  enrolled = fill;
}
#endif
