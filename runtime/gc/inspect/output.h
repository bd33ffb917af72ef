/* SPDX-License-Identifier: MIT */
/* Writes JSON to a file in a pause, where stdio cannot be used. */
#ifndef G1WB_GC_OUTPUT_H
#define G1WB_GC_OUTPUT_H

#include "gc/common/memory.h"

struct output {
  int file;
  int error; /* the first errno value; nothing is written after it */
  struct array pending;
};

void put(struct output *output, const char *text);

/* The number, and then the character AFTER. */
void put_number(struct output *output, uint64_t number, char after);

/* In quotes. A byte that is no UTF-8 becomes U+FFFD. */
void put_string(struct output *output, struct text text);

void flush(struct output *output);

#endif
