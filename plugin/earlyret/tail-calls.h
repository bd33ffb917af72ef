/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the calls after which a function of high GIMPLE only returns their result. */
#ifndef G1WB_EARLYRET_TAIL_CALLS_H
#define G1WB_EARLYRET_TAIL_CALLS_H

#include "base/gcc-api.h"

namespace g1wb {

std::set<const gimple *> find_tail_calls(gimple_seq body);

} // namespace g1wb

#endif
