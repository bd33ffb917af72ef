/* SPDX-License-Identifier: MIT */
/* The file is opened for each message, so a program that closes descriptors or forks loses none. */
#include "log.h"

#include "options.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *text;
static size_t length;

void check_log_path(void) {
  char *prefix = formatted("%s.", options.log_path);
  if (access(dirname(prefix), W_OK | X_OK))
    die("G1WB_CHECK_OPTIONS: log_path=%s: %s", options.log_path, strerror(errno));
  free(prefix);
}

FILE *begin_message(const char *type) {
  FILE *message = or_die(open_memstream(&text, &length));
  if (options.json)
    fprintf(message, "{\"format\":\"g1wb-check\",\"version\":1,\"pid\":%d,\"type\":\"%s\"",
            getpid(), type);
  return message;
}

static bool append_to_log(void) {
  char *path = formatted("%s.%d", options.log_path, getpid());
  FILE *log = fopen(path, "ae");
  bool is_written = log && (fputs(text, log) >= 0) + (fclose(log) == 0) == 2;
  if (!is_written)
    dprintf(STDERR_FILENO, "g1wb-check: cannot write %s: %s\n", path, strerror(errno));
  free(path);
  return is_written;
}

void end_message(FILE *message) {
  if (options.json)
    fputs("}\n", message);
  if (fclose(message))
    or_die(NULL);
  if (!options.log_path || !append_to_log())
    dprintf(options.log_descriptor, "%s", text);
  free(text);
}

/* The length of the UTF-8 character at BYTES, or 0 if there is none. */
static size_t character_length(const unsigned char *bytes) {
  size_t count = *bytes < 0x80 ? 1 : *bytes < 0xc2 ? 0 : *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;
  for (size_t i = 1; i < count; i++)
    if (*bytes > 0xf4 || bytes[i] >> 6 != 2)
      return 0;
  return count;
}

void put_json_member(FILE *message, const char *key, const char *value) {
  fprintf(message, value ? ",\"%s\":\"" : ",\"%s\":null", key);
  if (!value)
    return;
  for (const unsigned char *next = (const unsigned char *)value; *next;) {
    size_t count = character_length(next);
    if (!count)
      fprintf(message, "\\udc%02x", *next++);
    else if (*next < ' ' || *next == '"' || *next == '\\')
      fprintf(message, "\\u%04x", *next++);
    else
      next += fwrite(next, 1, count, message) ? count : 1;
  }
  fputc('"', message);
}

void say_and_free(const char *type, char *line) {
  FILE *message = begin_message(type);
  if (options.json)
    put_json_member(message, "message", line);
  else
    fprintf(message, "g1wb-check: %s\n", line);
  end_message(message);
  free(line);
}
