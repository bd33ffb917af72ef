/* SPDX-License-Identifier: MIT */
/* Leaves are address space that the system fills as it is touched. They are never freed. */
#include "shadow.h"

#include <sys/mman.h>

shadow *leaves[LEAF_COUNT];

struct shadow_run next_run(const word **begin, const word *end) {
  size_t index = (uintptr_t)*begin >> LEAF_SHIFT;
  if (index >= LEAF_COUNT)
    die("%p is no address that the checker can watch", (const void *)*begin);
  if (!leaves[index]) {
    void *leaf = mmap(NULL, LEAF_WORDS * sizeof(shadow), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    __atomic_store_n(&leaves[index], or_die(leaf == MAP_FAILED ? NULL : leaf), __ATOMIC_RELAXED);
  }
  shadow *first = shadow_of(*begin);
  size_t count = MIN((size_t)(end - *begin), (size_t)(leaves[index] + LEAF_WORDS - first));
  *begin += count;
  return (struct shadow_run){first, first + count};
}

void fill_shadow(const word *begin, const word *end, shadow value) {
  while (begin < end)
    for (struct shadow_run run = next_run(&begin, end); run.begin < run.end; run.begin++)
      *run.begin = value;
}
