/* SPDX-License-Identifier: MIT */
/* The generator's chance and its output. */
#ifndef TEXT_H
#define TEXT_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Everything that follows depends only on the seed. Earlier results of `keep` become invalid. */
void restart(unsigned seed);

unsigned below(unsigned bound);
bool one_in(unsigned odds);
#define ONE_OF(...) ((const char *[]){__VA_ARGS__})[below(COUNT(((const char *[]){__VA_ARGS__})))]

/* Zeroed memory, and a formatted string, that last until the next restart. */
void *keep(size_t size);
__attribute__((format(printf, 1, 2))) const char *text(const char *format, ...);

/* Prints a line of C, indented by its braces. */
__attribute__((format(printf, 1, 2))) void line(const char *format, ...);

#endif
