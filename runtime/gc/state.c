/* SPDX-License-Identifier: MIT */
/* Defines the shared state, and writes messages. */
#include "state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct g1wb_gc_config config;
bool is_under_memcheck;
_Atomic uint64_t counters[G1WB_GC_USED_BYTES];

/* Not through stdio, whose lock a stopped thread may hold. */
static void write_line(const char *format, va_list arguments) {
  char text[400];
  vsnprintf(text, sizeof text, format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized) */
  dprintf(2, "g1wb-gc: %s\n", text);
}

void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_line(format, arguments);
  va_end(arguments);
}

void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_line(format, arguments);
  va_end(arguments);
  abort();
}
