/* SPDX-License-Identifier: MIT */
/* Reads the names that the plugin gives with a layout; abi.h has their form. */
#ifndef G1WB_GC_NAMES_H
#define G1WB_GC_NAMES_H

#include "gc/common/state.h"

/* Of the type or the variable. */
struct text title_in(const char *names);

/* The size of what repeats, or 0. */
size_t element_size_in(const char *names);

/* The member that has the word at OFFSET. It is empty if that is not known. */
struct text member_in(const char *names, size_t offset);

#endif
