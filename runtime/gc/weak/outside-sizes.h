/* SPDX-License-Identifier: MIT */
/* Memory elsewhere that an object's death will free. This needs the heap's lock. */
#ifndef G1WB_GC_OUTSIDE_SIZES_H
#define G1WB_GC_OUTSIDE_SIZES_H

#include "watches.h"

/* Of all objects that have not been found dead. */
extern INTERNAL uint64_t outside_bytes;

/* Size 0 removes it. False if there is no memory. */
bool set_outside_size(char *object, size_t size);

#endif
