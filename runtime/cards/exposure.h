/* SPDX-License-Identifier: MIT */
/* Heap memory that is written with no barrier: by a library that was given its address, or as a
   G1WB_ROOTS struct. */
#ifndef G1WB_CARDS_EXPOSURE_H
#define G1WB_CARDS_EXPOSURE_H

/* Logs the cards of all that is exposed in old regions, as if it had just been written. */
void g1wb_log_exposed_cards(void);

/* When the heap is gone. */
void g1wb_reset_exposure(void);

#endif
