/* SPDX-License-Identifier: MIT */
/* A library that keeps an address, and writes there later. It is built without the plugin. */
#ifndef KEEPER_H
#define KEEPER_H

struct keeper_stream {
  long count;
  void *next;
};

void keeper_remember_bytes(unsigned char *bytes);
void keeper_remember(void **place);
void keeper_open(struct keeper_stream *stream);
void keeper_write(void *value);
void keeper_look(void *const *place);

#endif
