/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A description can overlook a member, or be older than it. A member of an object that points to
   an object is a reference, whether the description says so or not. */
#ifndef G1WB_FRONT_OMITTED_MEMBERS_H
#define G1WB_FRONT_OMITTED_MEMBERS_H

#include "base/gcc-api.h"

namespace g1wb {

/* After the description has been applied. OBJECT_NAMES are the tags and typedefs that it calls
   G1WB_OBJECT, in any unit. */
void annotate_omitted_members(const std::set<std::string> &object_names,
                              const std::vector<tree> &functions);

} // namespace g1wb

#endif
