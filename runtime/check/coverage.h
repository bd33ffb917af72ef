/* SPDX-License-Identifier: MIT */
/* The list of reference stores that never ran with a reference. docs/reference/formats.md has its
   files. The functions need the lock. */
#ifndef G1WB_CHECK_COVERAGE_H
#define G1WB_CHECK_COVERAGE_H

#include "common.h"

/* Dies if the file cannot be written, or is something else. */
void check_coverage_file(void);

/* The sites of one program or shared object. Each of its units gives the same ones. */
void add_sites(const site *begin, const site *end);

/* Adds this run to the file, or else prints its list. */
void write_coverage(void);

#endif
