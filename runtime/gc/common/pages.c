/* SPDX-License-Identifier: MIT */
/* Calls mmap and madvise. Advice that the kernel does not know is harmless, so no error is read. */
#include "pages.h"

#include <sys/mman.h>
#include <unistd.h>

/* The distance between the places that are tried for a low reservation. */
static const uint64_t HINT_STEP = UINT64_C(1) << 40;

static char *map_near(uint64_t hint, size_t size) {
  char *memory = mmap((void *)(uintptr_t)hint, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

bool can_reserve(size_t size) {
  char *memory = map_near(0, size);
  return memory && munmap(memory, size) == 0;
}

static bool is_taggable(const char *memory, size_t size) {
  return (uint64_t)(uintptr_t)memory + size <= TAGGABLE_ADDRESS_LIMIT;
}

/* On arm64 and sparc64 the kernel's own choice is above the limit, but it takes a hint where there
   is room. The hints keep the low bits of that choice, which are random. If none is taken, a high
   address will do for a program that has no `is_reference`. */
static char *map_low(size_t size) {
  char *memory = map_near(0, size);
  for (uint64_t hint = HINT_STEP + (uintptr_t)memory % HINT_STEP;
       memory && !is_taggable(memory, size); hint += HINT_STEP) {
    if (hint >= TAGGABLE_ADDRESS_LIMIT && !config.is_reference)
      break;
    munmap(memory, size);
    memory = hint < TAGGABLE_ADDRESS_LIMIT ? map_near(hint, size) : NULL;
  }
  return memory;
}

char *reserve(size_t size) {
  char *memory = map_low(size);
  if (memory) {
    madvise(memory, size, MADV_DONTDUMP);
    allow_huge_pages(memory, size, false);
  }
  return memory;
}

__attribute__((weak)) void __lsan_register_root_region(const void *begin, size_t size);
__attribute__((weak)) void __lsan_unregister_root_region(const void *begin, size_t size);

void expose_to_tools(const void *begin, size_t old_size, size_t new_size) {
  uintptr_t first_page = (uintptr_t)begin & -(uintptr_t)getpagesize();
  madvise((void *)first_page, (uintptr_t)begin + new_size - first_page, MADV_DODUMP);
  if (__lsan_register_root_region) {
    __lsan_register_root_region(begin, new_size);
    if (old_size)
      __lsan_unregister_root_region(begin, old_size);
  }
}

/* It stands for a page of page-table entries, which have 8 bytes each. */
size_t huge_page_size(void) {
  return (size_t)getpagesize() / 8 * (size_t)getpagesize();
}

void allow_huge_pages(char *begin, size_t size, bool allows) {
  madvise(begin, size, allows ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}
