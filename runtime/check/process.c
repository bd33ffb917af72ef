/* SPDX-License-Identifier: MIT */
/* The checker's beginning and end, in a program or in a host that loads it late. */
#include "base/release.h"
#include "coverage.h"
#include "judge.h"
#include "log.h"
#include "options.h"
#include "summary.h"
#include "suppressions.h"

#include <pthread.h>
#include <unistd.h>

/* A child of vfork shares our memory, and must not conclude for its parent. */
static pid_t own_process;

static void begin_child(void) {
  own_process = getpid();
  summary.finding_count = 0;
}

__attribute__((constructor)) static void begin(void) {
  own_process = getpid();
  read_options();
  if (options.log_path)
    check_log_path();
  if (options.suppressions)
    read_suppressions(options.suppressions);
  if (options.coverage_path)
    check_coverage_file();
  start_stacks();
  start_epochs(end_epoch);
  if (pthread_atfork(NULL, NULL, begin_child))
    or_die(NULL);
}

void g1wb_check_loaded_(site *begin, site *end) {
  g1wb_refuse_other_releases();
  ENTERED_IF (true)
    add_sites(begin, end);
}

/* This library's destructor runs after those of the code that needs it. */
__attribute__((destructor)) static void finish(void) {
  if (getpid() != own_process)
    return;
  end_epoch();
  const char *reason = current_epoch && current_epoch->is_busy ? INTERRUPTED : stop_reason;
  stop_reason = NULL;
  struct epoch *epoch = enter();
  stop_reason = "the process is ending";
  own_process = 0;
  conclude(reason);
  if (epoch)
    leave(epoch);
}

void g1wb_check_exit(void) {
  finish();
}
