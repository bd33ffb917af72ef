/* SPDX-License-Identifier: MIT */
/* Where the checker's messages go: stderr, or a file for each process. docs/reference/formats.md
   has the JSON. All of this needs the lock. */
#ifndef G1WB_CHECK_LOG_H
#define G1WB_CHECK_LOG_H

#include "common.h"

/* Dies if `log_path` is in no folder that can be written. */
void check_log_path(void);

/* As JSON a message is one object of this TYPE, and the caller writes its other members, each after
   a comma. The caller frees the end's result. */
FILE *begin_message(struct text *message, const char *type);
char *end_message(struct text *message);

/* Writes a message at once, so that those of several processes do not mix. SARIF is a finding's
   result, or else empty. */
void log_message(const char *message, const char *sarif);

/* A message of one line, from a format of printf. */
#define say(type, ...) say_and_free(type, formatted(__VA_ARGS__))
void say_and_free(const char *type, char *line);

/* Writes any SARIF. With IS_OWED that is so even if it is empty. */
void finish_log(bool is_owed, bool has_checked);

#endif
