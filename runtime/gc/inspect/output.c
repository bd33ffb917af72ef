/* SPDX-License-Identifier: MIT */
/* Gathers bytes, and writes them by the system call. */
#include "output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

enum { FLUSHED_SIZE = 128 << 10 };

void flush(struct output *output) {
  for (size_t done = 0; done < output->pending.size && !output->error;) {
    long count = own_syscall(SYS_write, output->file, output->pending.items + done,
                             output->pending.size - done);
    if (count >= 0)
      done += (size_t)count;
    else if (errno != EINTR)
      output->error = errno;
  }
  empty_array(&output->pending);
}

static void put_bytes(struct output *output, const char *bytes, size_t size) {
  memcpy(append(&output->pending, size), bytes, size);
  if (output->pending.size >= FLUSHED_SIZE)
    flush(output);
}

void put(struct output *output, const char *text) {
  put_bytes(output, text, strlen(text));
}

void put_number(struct output *output, uint64_t number, char after) {
  char digits[24], *first = digits + sizeof digits;
  *--first = after;
  do
    *--first = (char)('0' + number % 10);
  while (number /= 10);
  put_bytes(output, first, (size_t)(digits + sizeof digits - first));
}

/* Of the character beyond ASCII that BYTES begin with, or 0. mbrtowc would ask the locale. */
static int length_of_character(const unsigned char *bytes, int size) {
  static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  int length = __builtin_clz(~((uint32_t)*bytes << 24));
  if (length < 2 || length > MIN(size, 4))
    return 0;
  uint32_t code = *bytes & 0x7fU >> length;
  for (int i = 1; i < length; i++) {
    if (bytes[i] >> 6 != 2)
      return 0;
    code = code << 6 | (bytes[i] & 0x3f);
  }
  return code >= least[length] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? length : 0;
}

void put_string(struct output *output, struct text text) {
  put(output, "\"");
  for (int at = 0, length; at < text.length; at += MAX(length, 1)) {
    const unsigned char *next = (const unsigned char *)text.begin + at;
    length = *next > '~' ? length_of_character(next, text.length - at)
                         : *next >= ' ' && *next != '"' && *next != '\\';
    char escape[8];
    if (length)
      put_bytes(output, (const char *)next, (size_t)length);
    else
      put_bytes(output, escape,
                (size_t)snprintf(escape, sizeof escape, "\\u%04x", *next < 0x80 ? *next : 0xfffd));
  }
  put(output, "\"");
}
