/* SPDX-License-Identifier: MIT */
/* The verifier's copy of the heap as the collector last saw it. */
#ifndef G1WB_CARDS_VERIFY_H
#define G1WB_CARDS_VERIFY_H

#include <stddef.h>

/* Null until the first g1wb_verify_accept. */
extern char *g1wb_verify_known;

/* Copies these heap bytes into it. */
void g1wb_verify_record(const void *begin, size_t size);

void g1wb_verify_forget(void);

#endif
