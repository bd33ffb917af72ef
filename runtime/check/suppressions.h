/* SPDX-License-Identifier: MIT */
/* The file of findings that the user has accepted. */
#ifndef G1WB_CHECK_SUPPRESSIONS_H
#define G1WB_CHECK_SUPPRESSIONS_H

#include "frames.h"

/* Dies of a bad line. */
void read_suppressions(const char *path);

/* Each suppression that matches counts as used. */
bool is_suppressed(const struct frame *frame);

#endif
