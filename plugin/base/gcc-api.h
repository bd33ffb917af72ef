/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's headers in the order that they need, every difference between its versions, and a few
   one-line additions to its API. */
#ifndef G1WB_BASE_GCC_API_H
#define G1WB_BASE_GCC_API_H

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
#include <internal-fn.h>
#include <cfghooks.h>
#include <context.h>
#include <tree-iterator.h>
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
#include <tree-cfgcleanup.h>
#include <tree-dfa.h>
#include <tree-into-ssa.h>
#include <tree-nested.h>
#include <except.h>
#include <tree-eh.h>
#include <tree-pretty-print.h>
#include <tree-ssa.h>
#include <tree-ssa-address.h>
#include <tree-ssa-loop.h>
#include <tree-ssa-loop-manip.h>
#include <tree-ssa-loop-niter.h>
#include <tree-data-ref.h>
#include <tree-scalar-evolution.h>
#include <varasm.h>
#include <alias.h>
#include <calls.h>
#include <tree-ssa-loop-ivopts.h>
#include <attr-fnspec.h>
#include <opts.h>
#include <file-prefix-map.h>
#include <cpplib.h>
#include <value-query.h>
/* clang-format on */

/* The Makefile passes the major version of the compiler that will load the plugin. */
#if G1WB_GCC_MAJOR < 11
#error "g1wb needs GCC 11 or later"
#endif

namespace g1wb {

/* Where the user's code expands the macro, if LOCATION is in a macro of a system header. GCC would
   hide a warning at LOCATION itself. */
inline location_t user_location(location_t location) {
  return expansion_point_location_if_in_system_header(location);
}

/* A statement that GCC made up may have no location. It then gets its function's. */
inline location_t statement_location(const gimple *statement) {
  return gimple_has_location(statement) ? gimple_location(statement)
                                        : DECL_SOURCE_LOCATION(cfun->decl);
}

/* While one exists, GCC also shows warnings whose location is in a system header. */
class system_header_warnings {
public:
  system_header_warnings() : m_before(std::exchange(setting(), true)) {}
  ~system_header_warnings() {
    setting() = m_before;
  }

private:
  static bool &setting() {
#if G1WB_GCC_MAJOR < 14
    return global_dc->dc_warn_system_headers;
#else
    return global_dc->m_warn_system_headers;
#endif
  }
  bool m_before;
};

/* Gives an error or a warning, even in a system header. Returns whether it was shown. */
inline bool diagnose(bool is_error, location_t location, const char *message, va_list *arguments) {
  system_header_warnings shown;
#if G1WB_GCC_MAJOR < 16
  return emit_diagnostic_valist(is_error ? DK_ERROR : DK_WARNING, location, 0, message, arguments);
#else
  using diagnostics::kind;
  return emit_diagnostic_valist(is_error ? kind::error : kind::warning, location, 0, message,
                                arguments);
#endif
}

inline void silence_warnings(tree expression) {
#if G1WB_GCC_MAJOR < 12
  TREE_NO_WARNING(expression) = 1;
#else
  suppress_warning(expression);
#endif
}

/* C23 lets a struct be defined twice, and GCC does from version 14 on. */
inline bool structs_may_repeat() {
  return G1WB_GCC_MAJOR >= 14 && strncmp(lang_hooks.name, "GNU C2", strlen("GNU C2")) == 0;
}

/* From version 15 on, GCC reaches a `counted_by` array through a call that returns its address. */
inline bool is_counted_access(const gimple *statement) {
  return is_gimple_call(statement) && gimple_call_internal_p(statement) &&
         strcmp(internal_fn_name(gimple_call_internal_fn(statement)), "ACCESS_WITH_SIZE") == 0;
}

/* The bounds that GCC has found for an integer SSA name, wherever it is used. */
inline bool known_range(tree name, widest_int *lowest, widest_int *highest) {
  int_range<2> range;
#if G1WB_GCC_MAJOR < 12
  get_range_info(name, range);
#else
  get_global_range_query()->range_of_expr(range, name);
#endif
  if (range.undefined_p() || range.varying_p())
    return false;
  *lowest = widest_int::from(range.lower_bound(), TYPE_SIGN(TREE_TYPE(name)));
  *highest = widest_int::from(range.upper_bound(), TYPE_SIGN(TREE_TYPE(name)));
  return true;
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

/* Under -flto a parameter's or member's type may point to an incomplete copy of its struct. This is
   the same for both. */
inline tree pointee_identity(const_tree pointer) {
  tree pointee = TYPE_MAIN_VARIANT(TREE_TYPE(pointer));
  return TYPE_CANONICAL(pointee) ? TYPE_CANONICAL(pointee) : pointee;
}

/* Whether TYPE is a pointer to what the pointer type OTHER points to, qualifiers aside. */
inline bool same_pointee(const_tree type, const_tree other) {
  return POINTER_TYPE_P(type) && pointee_identity(type) == pointee_identity(other);
}

/* The size of a target pointer in bytes. One plugin serves -m32 and -m64. */
inline HOST_WIDE_INT word_size() {
  return int_size_in_bytes(ptr_type_node);
}

/* The edges into BLOCK. `block->preds` itself is null if there has never been one. */
inline std::vector<edge> edges_into(basic_block block) {
  if (!block->preds)
    return {};
  return {block->preds->begin(), block->preds->end()};
}

} // namespace g1wb

#endif
