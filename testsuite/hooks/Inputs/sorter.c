/* SPDX-License-Identifier: MIT */
/* Sorts references under hooks. */
#include <g1wb/annotations.h>
#include <stdlib.h>
#include <string.h>

typedef const char *G1WB_REF text;
static size_t bytes_logged;

G1WB_HOOK(default, after_range) static void after_range(void *begin, size_t size) {
  (void)begin;
  bytes_logged += size;
}

static int compare(const void *left, const void *right) {
  return strcmp(*(const text *)left, *(const text *)right);
}

int main(int argc, char **argv) {
  static text words[] = {"c", "a", "b"};
  (void)argv;
  qsort(words, (size_t)argc + 2, sizeof *words, compare);
  return *words[0] != 'a' || *words[2] != 'c' || bytes_logged != sizeof words;
}
