/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin's passes. plugin.cc says where each stands among GCC's, and why. */
#ifndef G1WB_PASSES_H
#define G1WB_PASSES_H

#include "base/gcc-api.h"

namespace g1wb {

/* Each returns TODO flags. */
unsigned insert_return_checks(function *fun); /* earlyret.cc */
unsigned tag_stores(function *fun);           /* tag.cc */
unsigned prune_markers(function *fun);        /* prune.cc */
unsigned settle_young_objects(function *fun); /* prune.cc */
unsigned merge_loop_markers(function *fun);   /* loops.cc */
unsigned lower_markers(function *fun);        /* lower.cc */

} // namespace g1wb

#endif
