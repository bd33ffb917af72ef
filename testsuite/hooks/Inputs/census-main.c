/* SPDX-License-Identifier: MIT */
/* Has `fill` put young objects into an old array, and counts those that are lost. */
#ifdef HEADER
#include HEADER
#else
#include "census-part.h"
#endif

#include <dlfcn.h>
#include <gc/gc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 100000 };

static struct table { long **numbers; } table;

__attribute__((unused)) static void *allocate(size_t size) {
  return memset(GC_MALLOC(size), 1, size);
}

#ifdef NAMES_ALLOCATOR
#define ALLOCATOR allocate
#elif defined HIDES_ALLOCATOR
static void *(*volatile ALLOCATOR)(size_t) = allocate;
#else
static void *(*volatile ALLOCATOR)(size_t) = GC_malloc;
#endif

#ifdef ENROLS
void (*enrolled)(const struct table *, long, void *(*)(size_t));
#define fill enrolled
#elif defined HAS_DEFAULT
__attribute__((weak)) void fill(const struct table *to, long count, void *(*make)(size_t)) {
  for (long i = 0; i < count; i++)
    *(to->numbers[i] = make(64)) = i;
}
#elif defined NAMES_WRITER
long (*parse)(const char *, char **, int) = strtol;
#endif

int main(void) {
  GC_INIT();
  GC_set_full_freq(1000);
  table.numbers = GC_MALLOC(COUNT * sizeof *table.numbers);
  GC_gcollect();
#ifdef LOADS
  void (*fill)(const struct table *, long, void *(*)(size_t)) =
      dlsym(dlopen("./part.so", RTLD_NOW), "fill");
#endif
  fill(&table, COUNT, ALLOCATOR);
  for (int i = 0; i < 4 * COUNT; i++)
    memset(GC_MALLOC(64), 0x55, 64);
  long lost = 0;
  for (long i = 0; i < COUNT; i++)
    lost += *table.numbers[i] != i;
  printf("incremental %d, %ld lost\n", GC_is_incremental_mode(), lost);
  return 0;
}
