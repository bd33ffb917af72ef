/* SPDX-License-Identifier: MIT */
/* The part of a program that may or may not be rebuilt. */
#include <stddef.h>

struct table;

/* Gives the table COUNT numbers, in new objects. */
void fill(const struct table *table, long count, void *(*allocate)(size_t));
