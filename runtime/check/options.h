/* SPDX-License-Identifier: MIT */
/* G1WB_CHECK_OPTIONS. */
#ifndef G1WB_CHECK_OPTIONS_H
#define G1WB_CHECK_OPTIONS_H

#include "common.h"

#include <limits.h>

enum format { TEXT, JSON, SARIF };

/* It has no pointers, since the processes of a run share it. Each path is absolute, since the
   program may change its folder, or empty. */
struct options {
  uint64_t hash; /* of the variable's text */
  char folder[PATH_MAX], log_path[PATH_MAX], suppressions[PATH_MAX], coverage_path[PATH_MAX];
  char sarif_path[PATH_MAX], copy[PATH_MAX]; /* of `folder`. Only g1wb-check gives these */
  bool wants_coverage, halt_on_error;
  enum format format;
  int exit_code;
  int log_descriptor; /* if there is no log_path */
};
extern INTERNAL struct options options;

/* The text of the variable. */
const char *given_options(void);

/* These die of a bad one. */
void read_options(void);
void set_option(const char *key, const char *value);
void set_path(char path[PATH_MAX], const char *key, const char *value);

#endif
