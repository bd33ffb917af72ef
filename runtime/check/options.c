/* SPDX-License-Identifier: MIT */
/* Pairs `key=value`, with colons, commas or white space between them. */
#include "options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct options options = {.exit_code = 66, .log_descriptor = STDERR_FILENO};

static const char SEPARATORS[] = ":, \t\r\n";
static const char KEYS[] = "log_path format suppressions halt_on_error exitcode coverage";

/* Whether TEXT, in either case, is among the WORDS, which have spaces between them. */
static bool is_one_of(const char *text, size_t length, const char *words) {
  for (const char *end; *words; words = end + (*end != '\0')) {
    end = strchrnul(words, ' ');
    if ((size_t)(end - words) == length && strncasecmp(text, words, length) == 0)
      return true;
  }
  return false;
}

static bool is(const char *text, const char *words) {
  return is_one_of(text, strlen(text), words);
}

void set_path(char path[PATH_MAX], const char *key, const char *value) {
  const char *folder = *value == '/' ? "" : options.folder;
  if (!*value || snprintf(path, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", value) >= PATH_MAX)
    die("G1WB_CHECK_OPTIONS: %s needs a path, of under %d bytes with its folder", key, PATH_MAX);
}

static void set_exit_code(const char *value) {
  char *end;
  long code = strtol(value, &end, 10);
  if (*end || end == value || code < 0 || code > 255)
    die("G1WB_CHECK_OPTIONS: exitcode must be a number from 0 to 255, not '%s'", value);
  options.exit_code = (int)code;
}

void set_option(const char *key, const char *value) {
  bool is_yes = is(value, "1 true yes on"), is_no = is(value, "0 false no off");
  if (is(key, "log_path")) {
    options.log_descriptor = is(value, "stdout") ? STDOUT_FILENO : STDERR_FILENO;
    *options.log_path = '\0';
    if (!is(value, "stdout stderr"))
      set_path(options.log_path, key, value);
  } else if (is(key, "suppressions")) {
    set_path(options.suppressions, key, value);
  } else if (is(key, "coverage")) {
    options.wants_coverage = !is_no;
    *options.coverage_path = '\0';
    if (!is_yes && !is_no)
      set_path(options.coverage_path, key, value);
  } else if (is(key, "halt_on_error")) {
    if (!(options.halt_on_error = is_yes) && !is_no)
      die("G1WB_CHECK_OPTIONS: halt_on_error must be 0 or 1, not '%s'", value);
  } else if (is(key, "format")) {
    if (!is(value, "text json sarif"))
      die("G1WB_CHECK_OPTIONS: format must be text, json or sarif, not '%s'", value);
    options.format = is(value, "text") ? TEXT : is(value, "json") ? JSON : SARIF;
  } else if (is(key, "exitcode")) {
    set_exit_code(value);
  } else {
    die("G1WB_CHECK_OPTIONS: unknown option '%s'; there are: %s", key, KEYS);
  }
}

/* A comma or a space ends a value only before another option, so `log_path=my logs/a` is one. */
static size_t unquoted_length(const char *value) {
  for (const char *end = value;; end++) {
    end += strcspn(end, SEPARATORS);
    const char *next = end + strspn(end, SEPARATORS);
    size_t length = strspn(next, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-");
    if (!*next || end + strspn(end, ", \t") < next || next[length] == '=' ||
        (strchr(SEPARATORS, next[length]) && is_one_of(next, length, KEYS)))
      return (size_t)(end - value);
  }
}

const char *given_options(void) {
  const char *given = secure_getenv("G1WB_CHECK_OPTIONS");
  return given ? given : "";
}

void read_options(void) {
  if (!getcwd(options.folder, sizeof options.folder))
    *options.folder = '\0';
  options.hash = hash_of_text(given_options());
  char *copy = or_die(strdup(given_options()));
  for (char *rest = copy; *(rest += strspn(rest, SEPARATORS));) {
    size_t length = strcspn(rest, "=:, \t\r\n");
    if (rest[length] != '=')
      die("G1WB_CHECK_OPTIONS: '%.*s' is not of the form key=value", (int)length, rest);
    const char *key = strsep(&rest, "=");
    bool is_quoted = *rest == '"' || *rest == '\'';
    char *value = rest + is_quoted;
    char *end = is_quoted ? strchr(value, *rest) : value + unquoted_length(value);
    if (!end)
      die("G1WB_CHECK_OPTIONS: the value of %s has no closing quote", key);
    rest = end + (*end != '\0');
    *end = '\0';
    set_option(key, value);
  }
  free(copy);
}
