/* SPDX-License-Identifier: MIT */
/* What the stubs in arch/ call once they have saved the registers. This is a file apart from
   g1_wb_post so that a program can wrap or interpose that function. */
#include "abi/entry-points.h"

void g1wb_post_from_stub(uint8_t *card);
void g1wb_pre_from_stub(void *value);
void g1wb_post_slot_from_stub(void *slot);
void g1wb_pre_slot_from_stub(void *slot);

void g1wb_post_from_stub(uint8_t *card) {
  g1_wb_post(card, g1wb_current_thread);
}

void g1wb_pre_from_stub(void *value) {
  g1_wb_pre(value, g1wb_current_thread);
}

void g1wb_post_slot_from_stub(void *slot) {
  g1wb_post_slot(slot);
}

void g1wb_pre_slot_from_stub(void *slot) {
  g1wb_pre_slot(slot);
}
