/* SPDX-License-Identifier: MIT */
/* The settings that the plugin recorded in the loaded objects. */
#ifndef G1WB_CARDS_SETTINGS_H
#define G1WB_CARDS_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct g1wb_settings {
  size_t region_size;
  size_t card_size;
  uintptr_t region_mask; /* the address bits that step 1 compares; 0 with region-filter=off */
  bool queueless;        /* barrier=card */
  bool satb;
  bool are_defaults; /* no object had a record */
};

/* Those of the current heap. */
extern struct g1wb_settings g1wb_settings;

/* Gives the defaults if no object has a record. ENOEXEC if the records disagree. Both are
   said on stderr. */
int g1wb_settings_read(struct g1wb_settings *settings);

/* Whether the program or shared object that has this CODE has a record. */
bool g1wb_is_built_with_plugin(const void *code);

#endif
