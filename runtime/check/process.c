/* SPDX-License-Identifier: MIT */
/* The checker's beginning and end, in a program or in a host that loads it late. */
#include "abi/entry-points.h"
#include "base/release.h"
#include "coverage.h"
#include "judge.h"
#include "log.h"
#include "modules.h"
#include "run.h"
#include "summary.h"
#include "suppressions.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

/* A child of vfork shares our memory, and must not conclude for its parent. */
static pid_t own_process;

static void begin_child(void) {
  own_process = getpid();
  forget_summary();
}

static void open_files(void) {
  if (*options.log_path)
    check_log_path();
  if (*options.suppressions)
    read_suppressions(options.suppressions);
  if (*options.coverage_path)
    check_coverage_file();
}

static void end_thread(void) {
  end_epoch();
  if (current_epoch->is_busy)
    stop_checking(INTERRUPTED);
}

__attribute__((constructor)) static void begin(void) {
  int saved_errno = errno, cancel_state = hold_cancellation();
  own_process = getpid();
  join_run();
  expect_conclusion(true);
  open_files();
  add_module(__extension__(const void *) begin, NULL, NULL);
  start_epochs(end_thread);
  if (pthread_atfork(NULL, NULL, begin_child))
    or_die(NULL);
  restore_cancellation(cancel_state);
  errno = saved_errno;
}

void g1wb_check_supervise_(const char *suppressions, const char *coverage, const char *sarif,
                           const char *copy) {
  if (*suppressions)
    set_path(options.suppressions, "--suppressions", suppressions);
  set_path(options.coverage_path, "--coverage", coverage);
  options.wants_coverage = true;
  expect_conclusion(false);
  set_path(options.copy, "the copy", copy);
  lead_run(true);
  if (*sarif)
    set_path(options.sarif_path, "--sarif", sarif);
  open_files();
}

void g1wb_check_loaded_(void (*code)(void), site *begin, site *end) {
  g1wb_refuse_other_releases();
  add_module(__extension__(const void *) code, begin, end);
}

void g1wb_check_unchecked_unit_(const char *file) {
  add_gap(formatted("%s is not C, so its stores were not checked", file), false);
}

void g1wb_check_names(const char *lines) {
  for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
    add_gap(formatted("%.*s", (int)(end - lines - 1), lines + 1), *lines == '+');
}

/* This library's destructor runs after those of the code that needs it. */
__attribute__((destructor)) static void finish(void) {
  if (getpid() != own_process)
    return;
  int cancel_state = hold_cancellation();
  end_epoch();
  if (current_epoch && current_epoch->is_busy)
    stop_checking(INTERRUPTED);
  has_stopped = false;
  struct epoch *epoch = enter();
  has_stopped = true;
  own_process = 0;
  conclude();
  if (epoch)
    leave(epoch);
  restore_cancellation(cancel_state);
}

void g1wb_check_exit(void) {
  finish();
}
