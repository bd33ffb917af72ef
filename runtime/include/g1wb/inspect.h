/* SPDX-License-Identifier: MIT */
/* Counters, and a verifier for writes that no compiler can see. */
#ifndef G1WB_INSPECT_H
#define G1WB_INSPECT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum g1wb_counter {
  G1WB_CARDS_LOGGED,        /* put in a queue since g1wb_init */
  G1WB_BUFFERS_HANDED_OVER, /* since g1wb_init, of cards and of overwritten values */
  G1WB_SLOW_CALLS,          /* of g1_wb_post and g1_wb_pre since g1wb_init */
  G1WB_BACKLOG,             /* cards handed over and not yet taken */
  G1WB_TABLE_BYTES,         /* the card table, and a bit for each region */
  G1WB_BUFFER_BYTES         /* queue buffers, in use or spare */
};

/* Any thread, any time. An unknown counter reads 0. */
uint64_t g1wb_read_counter(enum g1wb_counter counter);

/* Other mutators are stopped. Records that the collector knows what these heap bytes hold now.
   From the first call on, so does every visit of a card. EINVAL: not in the heap. ENOMEM. */
int g1wb_verify_accept(void *begin, size_t size);

/* Other mutators are stopped. Looks in these heap bytes for an aligned word on a clean card that
   points into another region, and that the collector does not know. Returns EFAULT and puts the
   first such address in `*slot` (if `slot` is not null), or 0. EINVAL: not in the heap. */
int g1wb_verify(void *begin, size_t size, void **slot);

#ifdef __cplusplus
}
#endif

#endif
