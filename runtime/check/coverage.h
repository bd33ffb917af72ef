/* SPDX-License-Identifier: MIT */
/* The list of reference stores that never ran with a reference. docs/reference/formats.md has its
   files. The functions need the lock. */
#ifndef G1WB_CHECK_COVERAGE_H
#define G1WB_CHECK_COVERAGE_H

#include "common.h"

/* Dies if the file cannot be written, or is something else. */
void check_coverage_file(void);

/* Adds this process to the file, or else prints its list. With IS_SUMMARY it does both. */
void write_coverage(bool is_summary);

#endif
