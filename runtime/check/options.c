/* SPDX-License-Identifier: MIT */
/* Pairs `key=value`, joined by colons. A value in quotes may have colons of its own. */
#include "options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct options options = {.exit_code = 66, .log_descriptor = STDERR_FILENO};

static bool is(const char *text, const char *expected) {
  return strcmp(text, expected) == 0;
}

static const char *parse_path(const char *key, const char *value) {
  if (!*value)
    die("G1WB_CHECK_OPTIONS: %s needs a path", key);
  char *folder = *value == '/' ? NULL : getcwd(NULL, 0);
  char *path = formatted("%s%s%s", folder ? folder : "", folder ? "/" : "", value);
  free(folder);
  return path;
}

static bool is_yes(const char *value) {
  return is(value, "1") || is(value, "true");
}

static bool is_no(const char *value) {
  return is(value, "0") || is(value, "false");
}

static void set_option(const char *key, const char *value) {
  if (is(key, "log_path")) {
    options.log_descriptor = is(value, "stdout") ? STDOUT_FILENO : STDERR_FILENO;
    options.log_path = is(value, "stdout") || is(value, "stderr") ? NULL : parse_path(key, value);
  } else if (is(key, "suppressions")) {
    options.suppressions = parse_path(key, value);
  } else if (is(key, "coverage")) {
    options.wants_coverage = !is_no(value);
    options.coverage_path = is_yes(value) || is_no(value) ? NULL : parse_path(key, value);
  } else if (is(key, "halt_on_error")) {
    if (!(options.halt_on_error = is_yes(value)) && !is_no(value))
      die("G1WB_CHECK_OPTIONS: halt_on_error must be 0 or 1, not '%s'", value);
  } else if (is(key, "format")) {
    if (!(options.json = is(value, "json")) && !is(value, "text"))
      die("G1WB_CHECK_OPTIONS: format must be text or json, not '%s'", value);
  } else if (is(key, "exitcode")) {
    char *end;
    long code = strtol(value, &end, 10);
    if (*end || end == value || code < 0 || code > 255)
      die("G1WB_CHECK_OPTIONS: exitcode must be a number from 0 to 255, not '%s'", value);
    options.exit_code = (int)code;
  } else {
    die("G1WB_CHECK_OPTIONS: unknown option '%s'; there are log_path, suppressions, "
        "halt_on_error, exitcode, coverage and format",
        key);
  }
}

void read_options(void) {
  const char *given = secure_getenv("G1WB_CHECK_OPTIONS");
  char *copy = or_die(strdup(given ? given : ""));
  for (char *rest = copy; rest && *(rest += strspn(rest, ": \r\n"));) {
    size_t length = strcspn(rest, "=:");
    if (rest[length] != '=')
      die("G1WB_CHECK_OPTIONS: '%.*s' is not of the form key=value", (int)length, rest);
    const char *key = strsep(&rest, "=");
    const char *ends = *rest == '"' ? "\"" : *rest == '\'' ? "'" : ":\r\n";
    rest += *ends != ':';
    const char *value = strsep(&rest, ends);
    if (!rest && *ends != ':')
      die("G1WB_CHECK_OPTIONS: the value of %s has no closing quote", key);
    set_option(key, value);
  }
  free(copy);
}
