/* SPDX-License-Identifier: MIT */
/* The heap as a .heapsnapshot file, which docs/reference/formats.md describes. */
#ifndef G1WB_GC_SNAPSHOT_H
#define G1WB_GC_SNAPSHOT_H

#include "output.h"

/* To a `struct output`. The world is stopped, and every object is live and old. */
void write_snapshot(void *output);

#endif
