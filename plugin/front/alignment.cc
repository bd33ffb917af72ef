/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks at the type that an allocation's result is converted to. */
#include "front/alignment.h"

#include "base/walks.h"

namespace g1wb {

namespace {

const unsigned OBJECT_ALIGNMENT = 16;

/* Whether VALUE is a call of g1wb_gc_alloc or its like, or of a wrapper that only returns one. */
bool is_new_object(tree value, int depth = 0) {
  const int MOST_WRAPPERS = 2;
  STRIP_NOPS(value);
  tree callee = TREE_CODE(value) == CALL_EXPR ? get_callee_fndecl(value) : NULL_TREE;
  if (!callee || has_prefix(name_of(callee), "g1wb_gc_alloc") ||
      id_equal(DECL_NAME(callee), "g1wb_gc_malloc"))
    return callee && !id_equal(DECL_NAME(callee), "g1wb_gc_alloc_with_"); /* G1WB_NEW checks */
  bool has_object = false, has_other = false;
  for_each_node(DECL_SAVED_TREE(callee), [&](tree node) {
    tree result =
        depth < MOST_WRAPPERS && TREE_CODE(node) == RETURN_EXPR ? TREE_OPERAND(node, 0) : NULL_TREE;
    if (result && TREE_CODE(result) == MODIFY_EXPR && !integer_zerop(TREE_OPERAND(result, 1)))
      (is_new_object(TREE_OPERAND(result, 1), depth + 1) ? has_object : has_other) = true;
  });
  return has_object && !has_other;
}

void check_conversion(tree node) {
  tree type = CONVERT_EXPR_P(node) && POINTER_TYPE_P(TREE_TYPE(node)) ? TREE_TYPE(TREE_TYPE(node))
                                                                      : NULL_TREE;
  if (type && needs_more_alignment_than_objects(type) && is_new_object(TREE_OPERAND(node, 0))) {
    auto_diagnostic_group group;
    location_t location = EXPR_LOCATION(tree_strip_nop_conversions(node));
    error_at(location, "g1wb: %qT needs an alignment of %u, and a collected object has %u", type,
             TYPE_ALIGN_UNIT(type), OBJECT_ALIGNMENT);
    inform(location, "keep that part in memory from %<aligned_alloc%>, which a finalizer frees");
  }
}

} // namespace

bool needs_more_alignment_than_objects(tree type) {
  return COMPLETE_TYPE_P(type) && TYPE_ALIGN_UNIT(type) > OBJECT_ALIGNMENT;
}

void check_alignment_of_objects(tree function) {
  for_each_node(DECL_SAVED_TREE(function), check_conversion);
}

} // namespace g1wb
