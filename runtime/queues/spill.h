/* SPDX-License-Identifier: MIT */
/* Overwritten values that no buffer can hold. They exist nowhere else, so none may be dropped.
   Everything here needs the lock. */
#ifndef G1WB_QUEUES_SPILL_H
#define G1WB_QUEUES_SPILL_H

#include "abi/entry-points.h"

/* When marking starts, and when it ends. ENOMEM. */
int g1wb_spill_open(void);
void g1wb_spill_close(void);

void g1wb_spill_value(void *value);

/* Removes and visits the values, and returns the count. It lets go of the lock meanwhile. */
size_t g1wb_spill_visit(g1wb_value_visitor *visit, void *data);

#endif
