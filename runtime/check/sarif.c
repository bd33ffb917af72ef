/* SPDX-License-Identifier: MIT */
/* A file below the folder in which the run began is named relative to it, as a code host wants. */
#include "sarif.h"

#include "json.h"
#include "options.h"

#include <stdlib.h>
#include <string.h>

typedef VECTOR(char *) text_list;
static text_list results, notifications;

static void put_uri(FILE *file, const char *path) {
  for (const unsigned char *next = (const unsigned char *)path; *next; next++) {
    bool is_plain = strchr("/-._~", *next) || (*next >= '0' && *next <= '9') ||
                    ((*next | 32) >= 'a' && (*next | 32) <= 'z');
    fprintf(file, is_plain ? "%c" : "%%%02X", *next);
  }
}

/* In a message a brace would begin a placeholder, and `[a](b)` would be a link. */
static void put_message(FILE *file, const char *text) {
  char *escaped = or_die(malloc(2 * strlen(text) + 1)), *end = escaped;
  for (; *text; text++) {
    *end++ = *text;
    if (*text == '{' || *text == '}')
      *end++ = *text;
    else if (*text == ']' && text[1] == '(')
      *end++ = ' ';
  }
  *end = '\0';
  fputs("\"message\":{\"text\":", file);
  put_json_string(file, escaped, false);
  fputc('}', file);
  free(escaped);
}

/* The folder of a build may be gone, so `..` is resolved in the text: /a/gone/../b is /a/b. */
static char *plain_path(const char *folder, const char *given) {
  char *whole = formatted("%s/%s", *given == '/' ? "" : folder, given), *rest = whole;
  char *path = or_die(calloc(strlen(whole) + 2, 1));
  for (const char *name; (name = strsep(&rest, "/"));)
    if (strcmp(name, "..") == 0 && *path)
      *strrchr(path, '/') = '\0';
    else if (*name && strcmp(name, ".") != 0)
      stpcpy(stpcpy(strchr(path, '\0'), "/"), name);
  free(whole);
  return path;
}

static void put_artifact(FILE *file, const char *folder, const char *given) {
  char *plain = plain_path(folder, given), *real = realpath(plain, NULL);
  const char *path = real ? real : *folder == '/' || *given == '/' ? plain : plain + 1;
  path = relative_if_below(options.folder, path);
  fprintf(file, "\"artifactLocation\":{\"uri\":\"%s", *path == '/' ? "file://" : "");
  put_uri(file, path);
  fputs(*path == '/' ? "\"}" : "\",\"uriBaseId\":\"SRCROOT\"}", file);
  free(plain);
  free(real);
}

/* The members of a `location`. */
static void put_place(FILE *file, const char *folder, const struct frame *frame, unsigned column) {
  fputs("\"logicalLocations\":[{\"kind\":\"function\",\"name\":", file);
  put_json_string(file, frame->function ? frame->function : "?", false);
  fputs("}]", file);
  if (!frame->file || !frame->line || (frame->module && !frame->is_checked && *frame->file != '/'))
    return; /* a library was compiled in a folder that we do not know */
  fputs(",\"physicalLocation\":{", file);
  put_artifact(file, folder, frame->file);
  fprintf(file, ",\"region\":{\"startLine\":%u", frame->line);
  if (column)
    fprintf(file, ",\"startColumn\":%u", column);
  fputs("}}", file);
}

static void put_stack(FILE *file, const char *folder, const char *title, const frame_list *frames) {
  fputc('{', file);
  put_message(file, title);
  fputs(",\"frames\":[", file);
  for (size_t i = 0; i < frames->count; i++) {
    fprintf(file, "%s{\"location\":{", i ? "," : "");
    put_place(file, folder, &frames->items[i], 0);
    fputs("}}", file);
  }
  fputs("]}", file);
}

char *render_sarif_result(const struct sarif_result *result) {
  struct text text;
  FILE *file = begin_text(&text);
  fprintf(file, "{\"ruleId\":\"%s-barrier\",\"level\":\"error\",",
          result->is_early ? "early" : "missing");
  put_message(file, result->message);
  fputs(",\"locations\":[{", file);
  put_place(file, result->folder, result->store, result->column);
  fputs("}],\"stacks\":[", file);
  put_stack(file, result->folder, "The store was called from", result->callers);
  fputc(',', file);
  put_stack(file, result->folder, "After the store, the collector could have run at",
            result->collection);
  fputs("]}", file);
  return end_text(&text);
}

void add_sarif_result(const char *rendered) {
  PUSH(results) = or_die(strdup(rendered));
}

void add_sarif_notification(const char *level, const char *message) {
  struct text text;
  FILE *file = begin_text(&text);
  fprintf(file, "{\"level\":\"%s\",", level);
  put_message(file, message);
  fputc('}', file);
  PUSH(notifications) = end_text(&text);
}

void forget_sarif(void) {
  while (results.count)
    free(results.items[--results.count]);
  while (notifications.count)
    free(notifications.items[--notifications.count]);
}

bool has_sarif(void) {
  return results.count || notifications.count;
}

static void put_list(FILE *file, const char *key, const text_list *list) {
  fprintf(file, "\"%s\":[", key);
  for (size_t i = 0; i < list->count; i++)
    fprintf(file, "%s\n%s", i ? "," : "", list->items[i]);
  fputc(']', file);
}

static void put_rule(FILE *file, const char *name, const char *title, const char *help) {
  fprintf(
      file,
      "{\"id\":\"%s\",\"shortDescription\":{\"text\":\"%s\"},\"fullDescription\":{\"text\":\"%s, "
      "so the collector may free a value that is in use.\"},\"help\":{\"text\":\"%s\"}}",
      name, title, title, help);
}

char *render_sarif(bool has_checked) {
  struct text text;
  FILE *file = begin_text(&text);
  fputs("{\"$schema\":\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
        "sarif-schema-2.1.0.json\",\"version\":\"2.1.0\",\"runs\":[{\n"
        "\"tool\":{\"driver\":{\"name\":\"g1wb-check\",\"version\":\"" G1WB_RELEASE
        "\",\"rules\":[",
        file);
  put_rule(file, "missing-barrier", "A store of a reference has no write barrier",
           "Call the runtime's barrier for that owner and value before the collector can run.");
  fputc(',', file);
  put_rule(file, "early-barrier", "A store of a reference has its write barrier too early",
           "Move the barrier next to the store, with no allocation between them.");
  fputs("]}},\n\"originalUriBaseIds\":{\"SRCROOT\":{\"uri\":\"file://", file);
  put_uri(file, strcmp(options.folder, "/") == 0 ? "" : options.folder);
  fprintf(file, "/\"}},\n\"invocations\":[{\"executionSuccessful\":%s,",
          has_checked ? "true" : "false");
  put_list(file, "toolExecutionNotifications", &notifications);
  fputs("}],\n", file);
  put_list(file, "results", &results);
  fputs("}]}\n", file);
  return end_text(&text);
}
