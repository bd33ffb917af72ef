/* SPDX-License-Identifier: MIT */
/* Paths and names are bytes, in whatever encoding. */
#include "json.h"

/* The length of the UTF-8 character at BYTES, or 0 if there is none. */
static size_t character_length(const unsigned char *bytes) {
  size_t count = *bytes < 0x80 ? 1 : *bytes < 0xc2 ? 0 : *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;
  for (size_t i = 1; i < count; i++)
    if (*bytes > 0xf4 || bytes[i] >> 6 != 2)
      return 0;
  return count;
}

void put_json_string(FILE *file, const char *text, bool keeps_bytes) {
  fputc('"', file);
  for (const unsigned char *next = (const unsigned char *)text; *next;) {
    size_t count = character_length(next);
    if (!count)
      fprintf(file, "\\u%04x", keeps_bytes ? 0xdc00 + *next : 0xfffd);
    else if (*next < ' ' || *next == '"' || *next == '\\')
      fprintf(file, "\\u%04x", *next);
    else
      fwrite(next, 1, count, file);
    next += count ? count : 1;
  }
  fputc('"', file);
}

void put_json_member(FILE *file, const char *key, const char *text) {
  fprintf(file, text ? ",\"%s\":" : ",\"%s\":null", key);
  if (text)
    put_json_string(file, text, true);
}
