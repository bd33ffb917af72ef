/* SPDX-License-Identifier: MIT */
/* Defines the backlogs, each with what it does with an entry that no buffer can hold. */
#include "queues/backlogs.h"

#include "queues/spill.h"

atomic_bool g1wb_sweep_needed;

/* The card is dirty in the table, where a sweep will find it. */
static void spill_card(void *card) {
  (void)card;
  g1wb_sweep_needed = true;
}

struct g1wb_backlog g1wb_card_backlog = {.spill = spill_card};
struct g1wb_backlog g1wb_value_backlog = {.spill = g1wb_spill_value, .starts_null = true};
