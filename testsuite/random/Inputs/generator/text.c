/* SPDX-License-Identifier: MIT */
/* Seeded random numbers, and the strings that the program is printed from. */
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define obstack_chunk_alloc malloc
#define obstack_chunk_free free
#include <obstack.h>

static struct obstack kept;

void restart(unsigned seed) {
  if (kept.chunk)
    obstack_free(&kept, NULL);
  obstack_init(&kept);
  srandom(seed);
}

unsigned below(unsigned bound) {
  return random() % bound;
}

bool one_in(unsigned odds) {
  return below(odds) == 0;
}

void *keep(size_t size) {
  return memset(obstack_alloc(&kept, size), 0, size);
}

static const char *format_text(const char *format, va_list arguments) {
  obstack_vprintf(&kept, format, arguments);
  obstack_1grow(&kept, '\0');
  return obstack_finish(&kept);
}

const char *text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *result = format_text(format, arguments);
  va_end(arguments);
  return result;
}

void line(const char *format, ...) {
  static int depth;
  va_list arguments;
  va_start(arguments, format);
  const char *code = format_text(format, arguments);
  va_end(arguments);

  depth -= code[0] == '}';
  printf("%*s%s\n", 2 * depth, "", code);
  depth += code[strlen(code) - 1] == '{';
}
