/* SPDX-License-Identifier: MIT */
/* What the hand-written barriers need of the collector. Link statically, and wrap these calls. */
#include "hand-barriers.h"

#include "cards/table.h"
#include "queues/backlogs.h"

#include <string.h>

int __real_g1wb_init(const struct g1wb_config *config);
int __wrap_g1wb_init(const struct g1wb_config *config) {
  int error = __real_g1wb_init(config);
#ifdef HAND_FENCED
  if (!error && config->starts_young)
    memset(g1wb_card_table.cards, FENCED_YOUNG, g1wb_card_count());
#endif
  return error;
}

int __real_g1wb_set_young(void *begin, size_t size);
int __wrap_g1wb_set_young(void *begin, size_t size) {
  int error = __real_g1wb_set_young(begin, size);
#ifdef HAND_FENCED
  memset(g1wb_card_of((uintptr_t)begin), FENCED_YOUNG, size >> CARD_SHIFT);
#endif
  return error;
}

size_t __real_g1wb_drain(g1wb_card_visitor *visit, void *data);
size_t __wrap_g1wb_drain(g1wb_card_visitor *visit, void *data) {
#ifdef HAND_CARD
  g1wb_sweep_needed = true;
#endif
  return __real_g1wb_drain(visit, data);
}
