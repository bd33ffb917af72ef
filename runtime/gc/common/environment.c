/* SPDX-License-Identifier: MIT */
/* Both variables are lists of words, in either case. The heap's lock is held, so nothing is copied
   to malloc memory. */
#include "environment.h"

#include "crew.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char trace_path[PATH_MAX];
int given_threads;
uint64_t given_pause_goal;

/* Takes the next word from *REST, in which quotes may enclose separators. It is empty at the end.
 */
static struct text next_word(const char **rest) {
  static const char separators[] = ",:; \t\r\n";
  const char *begin = *rest + strspn(*rest, separators), *end = begin;
  for (; *end && !strchr(separators, *end); end++)
    if (end > begin && end[-1] == '=' && (*end == '"' || *end == '\'') && strchr(end + 1, *end))
      end = strchr(end + 1, *end);
  *rest = end;
  return (struct text){begin, (int)(end - begin)};
}

static struct text unquoted(struct text text) {
  bool has_quotes = text.length >= 2 && (*text.begin == '"' || *text.begin == '\'') &&
                    text.begin[text.length - 1] == *text.begin;
  return has_quotes ? (struct text){text.begin + 1, text.length - 2} : text;
}

/* Not by strncasecmp, since a Turkish locale does not take I for i. */
static char lower(char letter) {
  return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static bool is(struct text text, const char *expected) {
  for (int i = 0; i < text.length; i++)
    if (lower(text.begin[i]) != expected[i])
      return false;
  return !expected[text.length];
}

static bool add_debug_option(struct text option) {
  static const char *const names[] = {"stress", "poison", "verify", "log"}; /* by their bits */
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (is(option, names[i])) {
      config.debug |= 1U << i;
      return true;
    }
  if (is(option, "all"))
    config.debug |= G1WB_GC_STRESS | G1WB_GC_POISON | G1WB_GC_VERIFY;
  if (is(option, "all") || is(option, "0") || is(option, "off") || is(option, "none"))
    return true;
  say("G1WB_GC_DEBUG has '%.*s'; it takes stress, poison, verify, all and log", option.length,
      option.begin);
  return false;
}

/* Takes a number such as 12 or 1.5 from the beginning of *TEXT. Negative if there is none. */
static double take_number(struct text *text, bool *has_point) {
  double number = 0, scale = 1;
  bool has_digit = *has_point = false;
  for (; text->length; text->begin++, text->length--)
    if (*text->begin >= '0' && *text->begin <= '9') {
      number = 10 * number + (*text->begin - '0');
      scale /= *has_point ? 10 : 1;
      has_digit = true;
    } else if (*text->begin == '.' && !*has_point) {
      *has_point = true;
    } else {
      break;
    }
  return has_digit ? number * scale : -1;
}

/* Such as 4096, 512M, 2g, 1.5GB or 64KiB. Negative if it is none. */
static double parse_size(struct text text) {
  static const char units[] = "kmgt";
  bool has_point;
  double size = take_number(&text, &has_point);
  const char *unit = text.length ? strchr(units, lower(*text.begin)) : NULL;
  if (unit) {
    size *= (double)(UINT64_C(1024) << 10 * (unit - units));
    text = (struct text){text.begin + 1, text.length - 1};
  }
  bool has_ended = is(text, "") || is(text, "b") || (unit && is(text, "ib"));
  return has_ended && (unit || !has_point) ? size : -1;
}

static bool set_size(size_t *size, struct text key, struct text value) {
  double parsed = parse_size(value);
  if (parsed < 0 || parsed >= (double)SIZE_MAX) {
    say("G1WB_GC_OPTIONS: %.*s is '%.*s', which is %s", key.length, key.begin, value.length,
        value.begin, parsed < 0 ? "no size such as 512M or 2g" : "beyond the address space");
    return false;
  }
  *size = (size_t)parsed;
  return true;
}

static bool set_threads(struct text value) {
  struct text rest = value;
  bool has_point;
  double count = take_number(&rest, &has_point);
  if (count < 0 || has_point || rest.length) {
    say("G1WB_GC_OPTIONS: threads is '%.*s', which is no number", value.length, value.begin);
    return false;
  }
  given_threads = (int)MIN(count, MOST_WORKERS - 1);
  return true;
}

static bool set_pause_goal(struct text value) {
  struct text unit = value;
  bool has_point;
  double goal = take_number(&unit, &has_point);
  goal *= is(unit, "us") ? 1e3 : is(unit, "ms") || is(unit, "") ? 1e6 : is(unit, "s") ? 1e9 : 0;
  if (goal < 1) {
    say("G1WB_GC_OPTIONS: pause_goal is '%.*s', which is no time such as 5ms or 500us",
        value.length, value.begin);
    return false;
  }
  given_pause_goal = (uint64_t)MIN(goal, 1e15);
  return true;
}

/* The program may change its folder later. */
static bool set_trace_path(struct text value) {
  char folder[PATH_MAX] = "";
  bool is_relative = *value.begin != '/';
  if (value.length && (!is_relative || getcwd(folder, sizeof folder)) &&
      snprintf(trace_path, sizeof trace_path, "%s%s%.*s", folder, is_relative ? "/" : "",
               value.length, value.begin) < (int)sizeof trace_path)
    return true;
  say("G1WB_GC_OPTIONS: trace_events needs a path, of under %d bytes with its folder", PATH_MAX);
  return false;
}

static bool set_option(struct text option) {
  const char *equals = memchr(option.begin, '=', (size_t)option.length);
  if (!equals) {
    say("G1WB_GC_OPTIONS: '%.*s' is not of the form key=value", option.length, option.begin);
    return false;
  }
  struct text key = {option.begin, (int)(equals - option.begin)};
  struct text value = unquoted((struct text){equals + 1, option.length - key.length - 1});
  if (is(key, "trace_events"))
    return set_trace_path(value);
  if (is(key, "heap_size"))
    return set_size(&config.heap_size, key, value);
  if (is(key, "nursery_size"))
    return set_size(&config.nursery_size, key, value);
  if (is(key, "threads"))
    return set_threads(value);
  if (is(key, "pause_goal"))
    return set_pause_goal(value);
  say("G1WB_GC_OPTIONS: unknown option '%.*s'; there are heap_size, nursery_size, pause_goal, "
      "threads and trace_events",
      key.length, key.begin);
  return false;
}

static bool read_variable(const char *name, bool (*take)(struct text word)) {
  const char *rest = secure_getenv(name);
  for (struct text next; rest && (next = next_word(&rest)).length;)
    if (!take(next))
      return false;
  return true;
}

bool read_environment(void) {
  *trace_path = '\0';
  given_threads = -1;
  given_pause_goal = 0;
  return read_variable("G1WB_GC_OPTIONS", set_option) &&
         read_variable("G1WB_GC_DEBUG", add_debug_option);
}
