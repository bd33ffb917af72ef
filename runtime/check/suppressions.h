/* SPDX-License-Identifier: MIT */
/* The file of findings that the user has accepted. */
#ifndef G1WB_CHECK_SUPPRESSIONS_H
#define G1WB_CHECK_SUPPRESSIONS_H

#include "stacks.h"

/* Dies of a bad line. */
void read_suppressions(const char *path);

bool is_suppressed(const struct frame *frame);

#endif
