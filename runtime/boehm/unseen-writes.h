/* SPDX-License-Identifier: MIT */
/* The writes that no dirty bit can tell of in time. Each time that libgc pushes its roots, the old
   objects that may have had one are scanned again. */
#ifndef G1WB_BOEHM_UNSEEN_WRITES_H
#define G1WB_BOEHM_UNSEEN_WRITES_H

#include <stdbool.h>
#include <stddef.h>

/* From now on any object may be written unseen. The first call says so, with its reason. It may be
   made under libgc's lock. */
__attribute__((format(printf, 1, 2))) void g1wb_boehm_distrust_barriers(const char *reason, ...);
bool g1wb_boehm_trusts_barriers(void);

/* With the world stopped. Scans the bytes again, if they are in an object that is marked. */
void g1wb_boehm_scan_again(void *begin, size_t size);

#endif
