/* SPDX-License-Identifier: MIT */
/* Where the checker's messages go: stderr, or a file for each process. docs/reference/formats.md
   has the JSON. All of this needs the lock. */
#ifndef G1WB_CHECK_LOG_H
#define G1WB_CHECK_LOG_H

#include "common.h"

#include <stdio.h>

/* Dies if `log_path` is in no folder that can be written. */
void check_log_path(void);

/* A message is written at once when it ends, so that those of several processes do not mix. As JSON
   it is one object of this TYPE, and the caller writes its other members, each after a comma. */
FILE *begin_message(const char *type);
void end_message(FILE *message);

/* `,"key":"text"`, or null for no text. */
void put_json_member(FILE *message, const char *key, const char *text);

/* A message of one line, from a format of printf. */
#define say(type, ...) say_and_free(type, formatted(__VA_ARGS__))
void say_and_free(const char *type, char *line);

#endif
