/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A header's inline functions may be parsed before a description annotates the members that they
   use. Their expressions then have the members' earlier types. */
#ifndef G1WB_FRONT_RETYPING_H
#define G1WB_FRONT_RETYPING_H

#include "base/gcc-api.h"

namespace g1wb {

void retype_members_in(tree function);

} // namespace g1wb

#endif
