/* SPDX-License-Identifier: MIT */
/* A run that saw objects, barriers and collection points, and had no finding, prints nothing. Nor
   does one that never met the runtime, as a configure probe or a tool of the build. */
#include "summary.h"

#include "coverage.h"
#include "log.h"
#include "run.h"
#include "sarif.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t finding_count; /* of this process */
static bool is_unfinished;   /* and counted so. The child of a fork is not, as most go on to exec */

struct unchecked {
  const site *site;
  const char *why;
  size_t count;
};
static VECTOR(struct unchecked) unchecked;

void expect_conclusion(bool is_expected) {
  run->unfinished_count += (size_t)(is_expected - is_unfinished);
  is_unfinished = is_expected;
}

void forget_summary(void) {
  is_unfinished = false;
  finding_count = unchecked.count = 0;
  forget_sarif();
}

void count_unchecked_store(const site *site, const char *why) {
  size_t i = 0;
  while (i < unchecked.count && (unchecked.items[i].site != site || unchecked.items[i].why != why))
    i++;
  if (i == unchecked.count)
    PUSH(unchecked) = (struct unchecked){site, why, 0};
  unchecked.items[i].count++;
}

void note_large_block(void) {
  add_gap(formatted("a block of more than 1 GiB was not checked"), false);
}

void note_stop(const char *reason) {
  char *text = formatted("checking stopped early: %s", reason);
  add_note(&(struct note){hash_of_text(text), .kind = STOP}, text, "");
  free(text);
}

static void share_unchecked_stores(void) {
  for (const struct unchecked *one = unchecked.items; one < unchecked.items + unchecked.count;
       one++) {
    char *text =
        formatted("to %s at %s:%zu %s", one->site->member, one->site->file ? one->site->file : "?",
                  (size_t)one->site->line, one->why);
    add_note(&(struct note){hash_of_text(text), GAP, .count = one->count}, text, "");
    free(text);
  }
}

/* Prints the notes of the kinds FIRST to LAST. Says whether one was a STOP. */
static bool tell_notes(enum note_kind first, enum note_kind last) {
  bool has_stopped = false;
  size_t offset = 0;
  for (const struct note *note; (note = take_note(&offset, first, last));) {
    has_stopped |= note->kind == STOP;
    if (note->kind <= REMARK)
      log_message(note->text, note->text + strlen(note->text) + 1);
    else if (note->count)
      say("warning", "%zu store%s %s", note->count, note->count == 1 ? "" : "s", note->text);
    else
      say("warning", "%s", note->text);
  }
  return has_stopped;
}

static bool has_met_runtime(void) {
  return run->has_seen_object || run->has_seen_barrier || run->has_seen_epoch_end;
}

/* Null if something was checked. By itself a process may be one of many tests, and store nothing.
 */
static const char *why_nothing_was_checked(void) {
  if (!has_met_runtime())
    return "the tests ran no code that was built with the checker and is described";
  if (!run->has_seen_object)
    return "saw no object";
  if (!run->has_seen_epoch_end)
    return "saw no place where the collector could run";
  if (!run->has_seen_store && (run->has_seen_barrier_for_reference || run->is_supervised))
    return "saw no store of a reference into an object";
  return NULL;
}

/* Says whether the run has checked something, and to its end. */
static bool tell_gaps(bool leads) {
  bool has_checked = !tell_notes(STOP, GAP);
  const char *why = leads ? why_nothing_was_checked() : NULL;
  if (why)
    say("warning", "%s, so nothing was checked%s%s", why, *run->objects ? "; objects are " : "",
        run->objects);
  else if (leads && run->has_seen_store && !run->has_seen_barrier)
    say("warning", "saw no barrier");
  size_t unfinished = leads ? run->unfinished_count : 0;
  if (unfinished)
    say("warning",
        "%zu checked process%s been killed or replaced, or not ended yet, so the last stores and "
        "the coverage there are missing",
        unfinished, unfinished == 1 ? " has" : "es have");
  if (run->has_lost_notes)
    say("warning", "there were more than 64 MiB of messages, and the rest are lost");
  return has_checked && !why;
}

static void tell_count(size_t count, bool has_checked) {
  const char *ending = count == 1 ? "" : "s";
  if (count > finding_count && !run->is_supervised)
    say("summary", "%zu finding%s, with %zu in other processes", count, ending,
        count - finding_count);
  else if (count)
    say("summary", "%zu finding%s", count, ending);
  else if (!has_checked)
    say("summary", "no finding, but the program was not checked");
  else if (run->is_supervised)
    say("summary", "no finding");
}

void conclude(void) {
  share_unchecked_stores();
  expect_conclusion(false);
  bool leads = run->leader == getpid();
  run->has_ended |= leads;
  bool is_supervisor = leads && run->is_supervised;
  bool has_supervisor = run->is_supervised && !run->has_ended;
  bool speaks_for_run = run->has_ended && (has_met_runtime() || is_supervisor);
  if (speaks_for_run)
    tell_notes(FINDING, REMARK);
  /* The command's list goes with its copy. */
  if (options.wants_coverage && (!run->is_supervised || has_supervisor || leads))
    write_coverage(is_supervisor);
  if (has_supervisor)
    return;
  bool has_checked = !speaks_for_run || tell_gaps(leads);
  size_t count = leads ? run->finding_count : finding_count;
  if (leads || count || !has_checked)
    tell_count(count, has_checked);
  finish_log(leads && speaks_for_run, has_checked);
  if ((count || !has_checked) && options.exit_code) {
    fflush(NULL);
    _exit(options.exit_code);
  }
}

void count_finding(void) {
  finding_count++;
  run->finding_count++;
  if (options.halt_on_error) {
    note_stop("halt_on_error is set");
    conclude();
    fflush(NULL);
    _exit(options.exit_code);
  }
}
