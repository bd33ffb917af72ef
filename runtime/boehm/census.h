/* SPDX-License-Identifier: MIT */
/* Finds code that may store pointers and has no barriers. Each function here that finds some calls
   g1wb_boehm_distrust_barriers. */
#ifndef G1WB_BOEHM_CENSUS_H
#define G1WB_BOEHM_CENSUS_H

#include <stdatomic.h>
#include <stdint.h>

/* Looks at all that is loaded. */
void g1wb_boehm_take_census(void);

/* Has libgc look at the libraries that are loaded later, before each collection. */
void g1wb_boehm_watch_libraries(void);

/* For the return address of an allocation, since a library may have been given the allocator. */
void g1wb_boehm_check_new_caller(const void *code);

/* The pages of code that were already checked, each at its number modulo the table's size. */
enum { G1WB_BOEHM_CODE_PAGE = 4096, G1WB_BOEHM_KNOWN_PAGES = 1024 };
extern _Atomic uintptr_t g1wb_boehm_known_pages[G1WB_BOEHM_KNOWN_PAGES];

static inline void g1wb_boehm_check_caller(const void *code) {
  uintptr_t page = (uintptr_t)code / G1WB_BOEHM_CODE_PAGE;
  if (atomic_load_explicit(&g1wb_boehm_known_pages[page % G1WB_BOEHM_KNOWN_PAGES],
                           memory_order_relaxed) != page)
    g1wb_boehm_check_new_caller(code);
}

#endif
