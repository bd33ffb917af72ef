/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin's arguments, -fplugin-arg-g1wb-KEY=VALUE. */
#ifndef G1WB_BASE_ARGUMENTS_H
#define G1WB_BASE_ARGUMENTS_H

#include "base/barrier-kind.h"

namespace g1wb {

/* The values of each enum are in the order of its argument's words in arguments.cc. */
enum tag_choice { TAG_ANNOTATED, TAG_ALL, TAG_WORDS, TAG_BYTES };
enum slow_path_choice { SLOW_PATH_STUB, SLOW_PATH_CALL };
enum tune_choice { TUNE_DEFAULT, TUNE_FAST };
enum earlyret_choice { EARLYRET_ANNOTATED, EARLYRET_ALL, EARLYRET_OFF };
enum gc_choice { GC_OFF, GC_TYPED, GC_PLAIN };
enum keep_alive_choice { KEEP_ALIVE_OFF, KEEP_ALIVE_CALLS, KEEP_ALIVE_ON, KEEP_ALIVE_AUTO };

/* Each member is read only by the module that its comment names. Other code asks that module. */
struct plugin_options {
  /* kinds/ */
  int region_shift, card_shift, region_filter, heap_check, satb, slow_path, tune, plain_members;
  int elide; /* lower/hook-calls too */

  int gc;                  /* any code that differs for libg1wb-gc */
  int tag;                 /* types/annotations */
  int untyped_copies;      /* front/destinations */
  const char *report;      /* report/report */
  const char *description; /* any code that differs for the checker */
  const char *annotations; /* any code that differs for --insert-barriers */
  int step_lines;          /* lower/cfg-builder */
  int keep_alive;          /* keep/setting; it is never KEEP_ALIVE_AUTO there */
  int earlyret;            /* earlyret/eligibility */
};
extern const plugin_options &options;

/* The kind that `barrier=` has chosen. */
const barrier_kind &chosen_barrier();

/* barrier=check's kind, if it is to run beside barrier=hook and check the hooks. Else null. */
const barrier_kind *checker_of_hooks();

/* Call it before all the above. Returns false after reporting an error. */
bool parse_options(const plugin_name_args *plugin);

/* The value in force for KEY, as one would write it. */
std::string option_value(const char *key);

} // namespace g1wb

#endif
