/* SPDX-License-Identifier: MIT */
/* Each line is FUNCTION or FILE:LINE. Names are patterns for fnmatch, and a file matches by the end
   of its path. */
#include "suppressions.h"

#include "run.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct suppression {
  char *pattern;
  char *complaint;    /* for the summary; null once it has matched */
  unsigned long line; /* 0 for a function */
};
static VECTOR(struct suppression) suppressions;

static char *trimmed(char *text) {
  static const char blanks[] = " \t\r\n", byte_order_mark[] = "\xef\xbb\xbf";
  if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
    text += strlen(byte_order_mark);
  text += strspn(text, blanks);
  char *end = text + strcspn(text, "#");
  while (end > text && strchr(blanks, end[-1]))
    end--;
  *end = '\0';
  return text;
}

static bool add_suppression(const char *text, const char *path, size_t number) {
  const char *whole = text;
  if (strncmp(text, "./", 2) == 0)
    text += 2;
  const char *colon = strchr(text, ':');
  char *end = "";
  unsigned long line = colon && colon[1] != '-' ? strtoul(colon + 1, &end, 10) : 0;
  end += strspn(end, ":0123456789"); /* a column, as a finding has it */
  /* No function has these in its name, so `ltable.c` or `call me` would never match. */
  if (colon ? colon == text || !line || *end : strpbrk(text, " \t./(),;") != NULL)
    return false;
  char *complaint = formatted("%s:%zu: the suppression '%s' was not used", path, number, whole);
  add_gap(or_die(strdup(complaint)), false);
  PUSH(suppressions) = (struct suppression){
      or_die(strndup(text, colon ? (size_t)(colon - text) : strlen(text))), complaint, line};
  return true;
}

void read_suppressions(const char *path) {
  FILE *file = fopen(path, "re");
  char *line = NULL;
  size_t size = 0;
  for (size_t number = 1; file && getline(&line, &size, file) >= 0; number++) {
    const char *text = trimmed(line);
    if (*text && !add_suppression(text, path, number))
      die("%s:%zu: the suppression '%s' is neither FUNCTION nor FILE:LINE", path, number, text);
  }
  if (!file || ferror(file))
    die("cannot read the suppressions in %s: %s", path, strerror(errno));
  fclose(file);
  free(line);
}

static bool matches_end_of_path(const char *pattern, const char *path) {
  for (const char *rest = path; rest; rest = strchr(rest, '/'), rest = rest ? rest + 1 : NULL)
    if (fnmatch(pattern, rest, 0) == 0)
      return true;
  return false;
}

bool is_suppressed(const struct frame *frame) {
  bool has_match = false;
  for (struct suppression *one = suppressions.items; one < suppressions.items + suppressions.count;
       one++)
    if (one->line ? one->line == frame->line && matches_end_of_path(one->pattern, frame->file)
                  : frame->function && fnmatch(one->pattern, frame->function, 0) == 0) {
      if (one->complaint)
        add_gap(one->complaint, true);
      one->complaint = NULL;
      has_match = true;
    }
  return has_match;
}
