/* SPDX-License-Identifier: MIT */
/* Fatal errors, text, and growing arrays. */
#include "common.h"

#include <fnmatch.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct g1wb_check_runtime runtime;

bool is_helper(const char *file) {
  return file && runtime.helper_files && fnmatch(runtime.helper_files, file, 0) == 0;
}

void die(const char *format, ...) {
  hold_cancellation();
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

FILE *begin_text(struct text *text) {
  return text->file = or_die(open_memstream(&text->bytes, &text->size));
}

char *end_text(struct text *text) {
  return or_die(fclose(text->file) ? NULL : text->bytes);
}

const char *relative_if_below(const char *folder, const char *path) {
  size_t length = strlen(folder);
  bool is_below = path && length && strncmp(path, folder, length) == 0 && path[length] == '/';
  return is_below ? path + length + 1 : path;
}

uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
  return hash;
}

uint64_t hash_of_text(const char *text) {
  return mix(1, text, strlen(text));
}

int hold_cancellation(void) {
  int state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  return state;
}

void restore_cancellation(int state) {
  pthread_setcancelstate(state, NULL);
}

void *grow(void *items, size_t *capacity, size_t item_size) {
  *capacity = 2 * *capacity + 16;
  return or_die(reallocarray(items, *capacity, item_size));
}
