/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether the plugin can run in the compiler that has loaded it. Each check reports its error. */
#ifndef G1WB_BASE_LOADING_H
#define G1WB_BASE_LOADING_H

#include "base/gcc-api.h"

namespace g1wb {

/* Comes first: in another compiler, few of GCC's functions can be called. */
bool check_compiler(const plugin_gcc_version *running);

/* GCC refuses two plugins of one name, but not g1wb.so beside a copy with another name. */
bool check_only_copy(const plugin_name_args *plugin);

} // namespace g1wb

#endif
