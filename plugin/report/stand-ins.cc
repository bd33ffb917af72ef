/* SPDX-License-Identifier: GPL-3.0-or-later */
/* It goes by assembler names, since glibc's headers rename some functions themselves. */
#include "report/stand-ins.h"

#include "base/arguments.h"
#include "types/foreign-calls.h"

namespace g1wb {

namespace {

const std::set<std::string> names = {
    "realloc",
#define G1WB_HAS(minor) 1
#define G1WB_HAS_TIME64 1
#define G1WB_SHARED(name, arity, handler) #name,
#define G1WB_OWN(name, arity, handler) #name,
#define G1WB_TYPED(name) #name,
#include "../../runtime/abi/stand-ins.def"
};

/* A unit with satb=on may be for a collector of the program's own, unless it includes gc.h. */
bool is_for_collector() {
  return options.gc != GC_OFF || (options.satb && maybe_get_identifier("g1wb_gc_buffer_"));
}

} // namespace

void rename_to_stand_ins() {
  if (in_lto_p || !is_for_collector())
    return;
  std::vector<std::pair<tree, std::string>> found;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node) {
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(node->decl));
    name += *name == '*';
    if (DECL_EXTERNAL(node->decl) && !node->alias && is_of_system(node->decl) && names.count(name))
      found.push_back({node->decl, std::string("g1wb_gc_") + name + "_"});
  }
  for (const auto &function : found)
    set_user_assembler_name(function.first, function.second.c_str());
}

} // namespace g1wb
