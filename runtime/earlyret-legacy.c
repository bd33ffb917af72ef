/* SPDX-License-Identifier: MIT */
/* The checks of objects that were compiled before requests had tickets. */
#include "lock.h"
#include "thread.h"

#include <string.h>

int g1wb_earlyret_take(unsigned kinds) {
  return g1wb_earlyret_claim(kinds) != 0;
}

static int64_t finish(void) {
  g1wb_lock();
  uintptr_t ticket = g1wb_current_thread->request.ticket;
  g1wb_unlock();
  return g1wb_earlyret_redeem(ticket);
}

void g1wb_earlyret_finish_void(void) {
  finish();
}

int64_t g1wb_earlyret_finish_int(void) {
  return finish();
}

float g1wb_earlyret_finish_float(void) {
  uint32_t bits = (uint32_t)finish();
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

double g1wb_earlyret_finish_double(void) {
  int64_t bits = finish();
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

void *g1wb_earlyret_finish_ref(void) {
  return (void *)(uintptr_t)finish();
}
