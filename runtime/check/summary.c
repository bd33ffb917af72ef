/* SPDX-License-Identifier: MIT */
/* A run that saw objects, barriers and collection points, and had no finding, prints nothing. */
#include "summary.h"

#include "coverage.h"
#include "log.h"
#include "options.h"

#include <unistd.h>

struct summary summary;

struct unchecked {
  const site *site;
  size_t count;
};
static VECTOR(struct unchecked) unchecked;

void count_unchecked_store(const site *site) {
  size_t i = 0;
  while (i < unchecked.count && unchecked.items[i].site != site)
    i++;
  if (i == unchecked.count)
    PUSH(unchecked) = (struct unchecked){site, 0};
  unchecked.items[i].count++;
}

static void warn_of_gaps(const char *stop_reason) {
  if (stop_reason)
    say("warning", "checking stopped early: %s", stop_reason);
  if (!summary.has_seen_object)
    say("warning", "saw no object, so nothing was checked; does the description fit this program?");
  else if (!summary.has_seen_epoch_end)
    say("warning", "saw no place where the collector could run");
  if (!summary.has_seen_barrier)
    say("warning", "saw no barrier");
  if (summary.has_missed_large_block)
    say("warning", "a block of more than 1 GiB was not checked");
  for (const struct unchecked *one = unchecked.items; one < unchecked.items + unchecked.count;
       one++)
    say("warning",
        "%zu stores to %s at %s:%zu had no barrier and were not checked, since their owners could "
        "not be searched, or not so often",
        one->count, one->site->member, one->site->file ? one->site->file : "?",
        (size_t)one->site->line);
}

void conclude(const char *stop_reason) {
  warn_of_gaps(stop_reason);
  if (options.wants_coverage)
    write_coverage();
  if (!summary.finding_count)
    return;
  say("summary", "%zu finding%s", summary.finding_count, summary.finding_count == 1 ? "" : "s");
  if (options.exit_code) {
    fflush(NULL);
    _exit(options.exit_code);
  }
}

void count_finding(void) {
  summary.finding_count++;
  if (options.halt_on_error) {
    conclude("halt_on_error is set");
    fflush(NULL);
    _exit(options.exit_code);
  }
}
