/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin's arguments. */
#ifndef G1WB_BASE_ARGUMENTS_H
#define G1WB_BASE_ARGUMENTS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Each in the order of its argument's words in arguments.cc. */
enum barrier_kind { BARRIER_G1, BARRIER_CARD, BARRIER_HOOK, BARRIER_NONE };
enum tag_kind { TAG_ANNOTATED, TAG_ALL, TAG_WORDS };
enum slow_path_kind { SLOW_PATH_STUB, SLOW_PATH_CALL };
enum earlyret_kind { EARLYRET_ANNOTATED, EARLYRET_ALL, EARLYRET_OFF };

struct plugin_options {
  int region_shift;
  int card_shift;
  int barrier;
  int region_filter;
  int heap_check;
  int satb;
  int tag;
  int untyped_copies;
  int slow_path;
  int elide;
  int earlyret;
  int step_lines;
  const char *report;
};
extern plugin_options options;

/* Fills OPTIONS. Returns false after reporting an error. */
bool parse_options(const plugin_name_args *plugin);

/* The value in force for KEY, as one would write it. */
std::string option_value(const char *key);

/* Whether barriers are markers, which are lowered to code that uses the runtime. */
inline bool barrier_uses_cards() {
  return options.barrier == BARRIER_G1 || options.barrier == BARRIER_CARD;
}

} // namespace g1wb

#endif
