/* SPDX-License-Identifier: MIT */
/* Fatal errors, and growing arrays. */
#include "common.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct g1wb_check_runtime runtime;

bool is_helper(const char *file) {
  return file && runtime.helper_files && fnmatch(runtime.helper_files, file, 0) == 0;
}

void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char text[1000];
  /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses the va_start */
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  dprintf(STDERR_FILENO, "g1wb-check: %s\n", text);
  _exit(EXIT_FAILURE);
}

void *or_die(void *memory) {
  if (!memory)
    die("out of memory");
  return memory;
}

char *formatted(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses the va_start */
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return or_die(length < 0 ? NULL : text);
}

void *grow(void *items, size_t *capacity, size_t item_size) {
  *capacity = 2 * *capacity + 16;
  return or_die(reallocarray(items, *capacity, item_size));
}
