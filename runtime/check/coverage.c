/* SPDX-License-Identifier: MIT */
/* A store is known by its line of text, so runs of different programs can be joined. */
#include "coverage.h"

#include "log.h"
#include "modules.h"
#include "options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char HEADING[] = "# g1wb-coverage 1: ";

/* The command's summary lists this many of the stores that never ran. */
enum { MOST_SHOWN = 20 };

struct entry {
  char *text;
  bool has_run;
};
static VECTOR(struct entry) entries;

static void add_entry(const site *site) {
  char *text = formatted("%s:%zu:%zu: %s in %s", site->file, (size_t)site->line,
                         (size_t)site->column, site->member, site->function);
  for (char *odd = text; (odd = strpbrk(odd, "\r\n"));)
    *odd = '?';
  PUSH(entries) = (struct entry){text, site->has_run};
}

/* Locks it, and adds its lines to the entries. Says whether it had a heading. */
static FILE *open_list(const char *path, bool has_run, bool *has_heading) {
  FILE *file = fopen(path, "a+e");
  if (!file || flock(fileno(file), LOCK_EX))
    die("cannot write the coverage to %s: %s", path, strerror(errno));
  if (fseek(file, 0, SEEK_SET))
    die("the coverage needs a regular file, and %s is none; coverage=1 prints it", path);
  char *line = NULL;
  size_t size = 0;
  *has_heading = getline(&line, &size, file) > 0;
  if (*has_heading && strncmp(line, HEADING, strlen(HEADING)) != 0)
    die("%s is no coverage file of this version, and is left alone", path);
  while (getline(&line, &size, file) > 0)
    PUSH(entries) = (struct entry){or_die(strndup(line, strcspn(line, "\r\n"))), has_run};
  free(line);
  return file;
}

static void drop_entries(size_t kept) {
  while (entries.count > kept)
    free(entries.items[--entries.count].text);
}

void check_coverage_file(void) {
  bool has_heading;
  fclose(open_list(options.coverage_path, false, &has_heading));
  drop_entries(0);
}

static int by_text(const void *left, const void *right) {
  return strverscmp(((const struct entry *)left)->text, ((const struct entry *)right)->text);
}

/* A header's function has a site in each unit, and a macro may put several on one spot. Returns how
   many have never run. */
static size_t merge_entries(void) {
  if (entries.count)
    qsort(entries.items, entries.count, sizeof *entries.items, by_text);
  size_t count = 0, never = 0;
  for (size_t i = 0; i < entries.count; i++)
    if (count && by_text(&entries.items[count - 1], &entries.items[i]) == 0) {
      entries.items[count - 1].has_run |= entries.items[i].has_run;
      free(entries.items[i].text);
    } else {
      entries.items[count++] = entries.items[i];
    }
  for (entries.count = count; count--;)
    never += !entries.items[count].has_run;
  return never;
}

static void rewrite_list(FILE *file, bool has_run, size_t count) {
  rewind(file);
  bool is_empty = ftruncate(fileno(file), 0) == 0;
  fprintf(file, "%s%zu of %zu reference stores %s with a reference\n", HEADING, count,
          entries.count, has_run ? "ran" : "never ran");
  for (size_t i = 0; i < entries.count; i++)
    if (entries.items[i].has_run == has_run)
      fprintf(file, "%s\n", entries.items[i].text);
  if (fclose(file) || !is_empty)
    die("cannot write the coverage to %s: %s", options.coverage_path, strerror(errno));
}

/* PATH has what never ran, and PATH.ran the rest. Deleting the first starts both afresh. */
static void update_files(void) {
  char *ran_path = formatted("%s.ran", options.coverage_path);
  bool goes_on, has_heading;
  FILE *never_file = open_list(options.coverage_path, false, &goes_on);
  size_t count = entries.count;
  FILE *ran_file = open_list(ran_path, true, &has_heading);
  if (!goes_on)
    drop_entries(count);
  size_t never = merge_entries();
  rewrite_list(ran_file, true, entries.count - never);
  rewrite_list(never_file, false, never);
  free(ran_path);
}

static void print_list(size_t most) {
  size_t never = merge_entries(), shown = 0;
  say("coverage", "%zu of %zu reference stores never ran with a reference", never, entries.count);
  for (size_t i = 0; i < entries.count; i++)
    if (!entries.items[i].has_run && shown++ < most)
      say("coverage", "never ran: %s", entries.items[i].text);
  if (never > most)
    say("coverage", "never ran: %zu more; --coverage FILE gets them all", never - most);
}

void write_coverage(bool is_summary) {
  for (const struct module *module = modules; module; module = module->next)
    for (const site *site = module->sites; site < module->end_of_sites; site++)
      if (site->is_reference && !is_helper(site->file))
        add_entry(site);
  if (*options.coverage_path)
    update_files();
  if (is_summary || !*options.coverage_path)
    print_list(is_summary ? MOST_SHOWN : SIZE_MAX);
  drop_entries(0);
}
