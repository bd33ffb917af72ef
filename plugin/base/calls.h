/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds calls, of the runtime and of hooks, as C would through a prototype. */
#ifndef G1WB_BASE_CALLS_H
#define G1WB_BASE_CALLS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Empty for a function with no prototype, or with `...`. */
std::vector<tree> parameter_types(tree function);

/* A call in GENERIC, at input_location. Each argument is converted to the type of its parameter. */
tree build_converting_call(tree function, std::vector<tree> arguments);

} // namespace g1wb

#endif
