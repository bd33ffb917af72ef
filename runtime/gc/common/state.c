/* SPDX-License-Identifier: MIT */
/* Defines the shared state, and writes messages. */
#include "state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

struct g1wb_gc_config config;
bool is_under_memcheck, is_plain;
_Atomic uint64_t counters[G1WB_GC_USED_BYTES];
long (*own_syscall)(long number, ...) = syscall;

uint64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

_Thread_local struct stall stall;

void begin_stall(const char *cause) {
  if (!stall.start)
    stall.start = stall.counted_until = nanoseconds();
  stall.cause = cause ? cause : stall.cause;
}

static void write_line(const char *file, unsigned number, const char *format, va_list arguments) {
  char line[2048] = "g1wb-gc: ";
  if (file)
    snprintf(line, sizeof line, "%.1000s:%u: g1wb-gc: ", file, number);
  size_t length = strlen(line);
  /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized) */
  vsnprintf(line + length, sizeof line - length, format, arguments);
  length = strlen(line);
  line[length] = '\n';
  own_syscall(SYS_write, STDERR_FILENO, line, length + 1);
}

void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_line(NULL, 0, format, arguments);
  va_end(arguments);
}

void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_line(NULL, 0, format, arguments);
  va_end(arguments);
  abort();
}

void die_at(const char *file, unsigned line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_line(file, line, format, arguments);
  va_end(arguments);
  abort();
}
