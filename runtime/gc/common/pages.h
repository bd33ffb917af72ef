/* SPDX-License-Identifier: MIT */
/* Address space from the kernel, and what the kernel and the tools are told about it. */
#ifndef G1WB_GC_PAGES_H
#define G1WB_GC_PAGES_H

#include "state.h"

/* Tags may use the bits of a word from here up. */
#define TAGGABLE_ADDRESS_LIMIT (UINT64_C(1) << 47)

/* Zeroed memory that costs nothing until it is touched, or null. It is in no core dump, and gets no
   huge pages. */
char *reserve(size_t size);
bool can_reserve(size_t size);

/* The part of a reservation that is in use, from BEGIN on, has grown. Core dumps now hold it, and
   LeakSanitizer searches it for pointers. */
void expose_to_tools(const void *begin, size_t old_size, size_t new_size);

size_t huge_page_size(void);
void allow_huge_pages(char *begin, size_t size, bool allows);

#endif
