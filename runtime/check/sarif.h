/* SPDX-License-Identifier: MIT */
/* The process's findings and other messages, as one document of SARIF 2.1.0. All of this needs the
   lock. */
#ifndef G1WB_CHECK_SARIF_H
#define G1WB_CHECK_SARIF_H

#include "frames.h"

struct sarif_result {
  bool is_early;
  const char *message;
  const char *folder; /* from which the frames' relative paths lead */
  const struct frame *store;
  unsigned column;
  const frame_list *callers, *collection;
};

/* The text of one object of `results`, which the caller frees. */
char *render_sarif_result(const struct sarif_result *result);

void add_sarif_result(const char *rendered);
void add_sarif_notification(const char *level, const char *message);
void forget_sarif(void);
bool has_sarif(void);

/* The caller frees it. HAS_CHECKED is false if nothing was checked, or checking had to stop. */
char *render_sarif(bool has_checked);

#endif
