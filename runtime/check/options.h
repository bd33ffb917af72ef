/* SPDX-License-Identifier: MIT */
/* G1WB_CHECK_OPTIONS. */
#ifndef G1WB_CHECK_OPTIONS_H
#define G1WB_CHECK_OPTIONS_H

#include "common.h"

/* Each path is absolute, since the program may change its folder, or null. */
extern INTERNAL struct options {
  const char *log_path, *suppressions, *coverage_path;
  bool wants_coverage, halt_on_error, json;
  int exit_code;
  int log_descriptor; /* if there is no log_path */
} options;

/* Dies of a bad one. */
void read_options(void);

#endif
