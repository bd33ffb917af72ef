/* SPDX-License-Identifier: MIT */
/* The library of system/keeper.h. */
#include "system/keeper.h"

static void **remembered;

void keeper_remember(void **place) {
  remembered = place;
}

void keeper_open(struct keeper_stream *stream) {
  remembered = &stream->next;
}

void keeper_write(void *value) {
  *remembered = value;
}

void keeper_look(void *const *place) {
  (void)place;
}

void keeper_remember_bytes(unsigned char *bytes) {
  keeper_remember((void **)bytes);
}
