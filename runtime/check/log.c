/* SPDX-License-Identifier: MIT */
/* The file is opened for each message, so a program that closes descriptors or forks loses none. */
#include "log.h"

#include "json.h"
#include "options.h"
#include "sarif.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void check_log_path(void) {
  char *prefix = formatted("%s.", options.log_path);
  if (access(dirname(prefix), W_OK | X_OK))
    die("G1WB_CHECK_OPTIONS: log_path=%s: %s", options.log_path, strerror(errno));
  free(prefix);
}

FILE *begin_message(struct text *message, const char *type) {
  FILE *file = begin_text(message);
  if (options.format == JSON)
    fprintf(file, "{\"format\":\"g1wb-check\",\"version\":1,\"pid\":%d,\"type\":\"%s\"", getpid(),
            type);
  return file;
}

char *end_message(struct text *message) {
  if (options.format == JSON)
    fputs("}\n", message->file);
  return end_text(message);
}

static bool write_file(const char *path, const char *mode, const char *text) {
  FILE *file = fopen(path, mode);
  bool is_written = file && (fputs(text, file) >= 0) + (fclose(file) == 0) == 2;
  if (!is_written)
    dprintf(STDERR_FILENO, "g1wb-check: cannot write %s: %s\n", path, strerror(errno));
  return is_written;
}

static void write_log(const char *mode, const char *text) {
  char *path = formatted("%s.%d", options.log_path, getpid());
  if (!*options.log_path || !write_file(path, mode, text))
    dprintf(options.log_descriptor, "%s", text);
  free(path);
}

static void write_sarif(bool has_checked) {
  char *document = render_sarif(has_checked);
  if (options.format == SARIF)
    write_log("we", document);
  if (*options.sarif_path && !write_file(options.sarif_path, "we", document))
    _exit(EXIT_FAILURE);
  free(document);
}

void log_message(const char *message, const char *sarif) {
  if (*sarif)
    add_sarif_result(sarif);
  if (options.format != SARIF)
    write_log("ae", message);
  else if (*sarif && *options.log_path)
    write_sarif(false); /* in case the program crashes */
}

void say_and_free(const char *type, char *line) {
  add_sarif_notification(strcmp(type, "warning") == 0 ? "warning" : "note", line);
  struct text message;
  FILE *file = begin_message(&message, type);
  if (options.format == JSON)
    put_json_member(file, "message", line);
  else
    fprintf(file, "g1wb-check: %s\n", line);
  free(line);
  line = end_message(&message);
  log_message(line, "");
  free(line);
}

void finish_log(bool is_owed, bool has_checked) {
  if (is_owed || has_sarif())
    write_sarif(has_checked);
}
