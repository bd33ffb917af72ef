/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's headers, in the order that they need, and every difference between its versions. */
#ifndef G1WB_GCC_API_H
#define G1WB_GCC_API_H

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR

#if G1WB_GCC_MAJOR < 12 /* it does not know INCLUDE_MEMORY */
#include <memory>
#endif

/* clang-format off */
#include <gcc-plugin.h>
#include <tree.h>
#include <target.h>
#include <function.h>
#include <basic-block.h>
#include <gimple.h>
#include <cfghooks.h>
#include <context.h>
#include <tree-pass.h>
#include <stringpool.h>
#include <attribs.h>
#include <ssa.h>
#include <cgraph.h>
#include <diagnostic.h>
#include <fold-const.h>
#include <langhooks.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <cfgloopmanip.h>
#include <gimple-iterator.h>
#include <gimple-fold.h>
#include <gimple-walk.h>
#include <gimple-low.h>
#include <gimplify.h>
#include <gimplify-me.h>
#include <builtins.h>
#include <output.h>
#include <stor-layout.h>
#include <toplev.h>
#include <tree-cfg.h>
#include <tree-dfa.h>
#include <tree-into-ssa.h>
#include <tree-nested.h>
#include <tree-eh.h>
#include <tree-pretty-print.h>
#include <tree-ssa.h>
#include <tree-ssa-loop.h>
#include <tree-ssa-loop-manip.h>
#include <tree-ssa-loop-niter.h>
#include <tree-data-ref.h>
#include <tree-scalar-evolution.h>
#include <varasm.h>
#include <alias.h>
#include <calls.h>
#include <tree-ssa-loop-ivopts.h>
/* clang-format on */

/* The Makefile passes the major version of the compiler that will load the plugin. */
#if G1WB_GCC_MAJOR < 11
#error "g1wb needs GCC 11 or later"
#endif

namespace g1wb {

/* A location that warnings are not silenced at, even inside a system header's macro. */
inline location_t user_location(location_t location) {
  return expansion_point_location_if_in_system_header(location);
}

inline std::vector<class loop *> innermost_loops(function *fun) {
  std::vector<class loop *> loops;
  for (class loop *loop : *get_loops(fun))
    if (loop && loop_outer(loop) && !loop->inner)
      loops.push_back(loop);
  return loops;
}

inline bool has_prefix(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The name of a declaration, or "" for none. */
inline const char *name_of(const_tree decl) {
  return decl && DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
}

/* Whether a macro of <stdatomic.h> or <g1wb.h> declared VARIABLE for itself. */
inline bool is_macro_temporary(const_tree variable) {
  return DECL_NAME(variable) && (has_prefix(IDENTIFIER_POINTER(DECL_NAME(variable)), "__atomic_") ||
                                 has_prefix(IDENTIFIER_POINTER(DECL_NAME(variable)), "g1wb_"));
}

/* The size of a target pointer in bytes. One plugin serves -m32 and -m64. */
inline HOST_WIDE_INT word_size() {
  return int_size_in_bytes(ptr_type_node);
}

} // namespace g1wb

#endif
