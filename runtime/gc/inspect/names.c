/* SPDX-License-Identifier: MIT */
/* Goes through them line by line. */
#include "names.h"

#include <stdlib.h>
#include <string.h>

static struct text rest_of_line(const char *text) {
  return (struct text){text, (int)strcspn(text, "\n")};
}

static const char *next_line(const char *text) {
  return strchr(text, '\n') + 1;
}

struct text title_in(const char *names) {
  return rest_of_line(names);
}

size_t element_size_in(const char *names) {
  return strtoul(next_line(names), NULL, 10);
}

struct text member_in(const char *names, size_t offset) {
  size_t element_size = element_size_in(names);
  offset = element_size ? offset % element_size : offset;
  for (const char *line = next_line(next_line(names)); *line; line = next_line(line)) {
    char *rest;
    size_t begin = strtoul(line, &rest, 10), end = strtoul(rest, &rest, 10);
    if (offset >= begin && (!end || offset < end))
      return rest_of_line(rest + 1);
  }
  return text_of("");
}
