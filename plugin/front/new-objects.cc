/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks that the collector can hold objects of a type, and gives its layout's number. */
#include "front/new-objects.h"

#include "../../runtime/abi/abi.h"
#include "base/arguments.h"
#include "base/calls.h"
#include "base/walks.h"
#include "front/alignment.h"
#include "report/unit-table.h"
#include "types/type-names.h"
#include "types/word-kinds.h"

namespace g1wb {

namespace {

/* The macros call this with a fact, and a null pointer to the type. */
const char FACT_PLACEHOLDER[] = "g1wb_gc_type_needs_the_plugin_";
enum fact { LAYOUT, ARRAY_LAYOUT, FLEXIBLE_LAYOUT, FLEXIBLE_OFFSET, FLEXIBLE_STRIDE };

/* Why there can be no such object, or null. */
const char *obstacle(tree type, fact wanted) {
  HOST_WIDE_INT offset;
  if (options.gc == GC_OFF)
    return "the unit is not built with g1wb-gcc --gc=typed, or the flags of pkg-config g1wb-gc";
  if (int_size_in_bytes(type) < 0)
    return "it has no constant size; use G1WB_NEW_ARRAY or G1WB_NEW_FLEXIBLE";
  if (needs_more_alignment_than_objects(type))
    return "it needs more than the alignment of 16 that a collected object has";
  if (wanted >= FLEXIBLE_LAYOUT && !trailing_array(type, &offset))
    return "it is no struct that ends in an array; use G1WB_NEW or G1WB_NEW_ARRAY";
  if (wanted == ARRAY_LAYOUT && has_flexible_array(type))
    return "it has a flexible array member, so it cannot be an element; use G1WB_NEW_FLEXIBLE";
  return NULL;
}

tree number_of_layout(tree type, fact wanted, location_t location) {
  tree misaligned;
  bool is_flexible = wanted == FLEXIBLE_LAYOUT || has_flexible_array(type);
  std::string text = layout_text(type, is_flexible, &misaligned);
  bool may_repeat = wanted == ARRAY_LAYOUT && text != std::string{G1WB_WORD_DATA};
  if (misaligned)
    error_at(location, "g1wb: cannot allocate %qT: a pointer in %qD is not aligned to a word", type,
             misaligned);
  else if (may_repeat && int_size_in_bytes(strip_array_types(type)) % word_size())
    error_at(location, "g1wb: cannot allocate an array of %qT: its pointers would be misaligned",
             type);
  return layout_variable(
      text, names_for(c_name_of(type) + (wanted == ARRAY_LAYOUT ? "[]" : ""), type, is_flexible));
}

tree answer(tree call) {
  fact wanted = fact(tree_to_shwi(fold(CALL_EXPR_ARG(call, 0))));
  tree type = TREE_TYPE(TREE_TYPE(CALL_EXPR_ARG(call, 1)));
  location_t location = user_location(EXPR_LOCATION(call));
  if (const char *cause = obstacle(type, wanted)) {
    if (wanted <= FLEXIBLE_LAYOUT)
      error_at(location, "g1wb: cannot allocate %qT: %s", type, cause);
    return size_zero_node;
  }
  if (wanted <= FLEXIBLE_LAYOUT)
    return number_of_layout(type, wanted, location);
  HOST_WIDE_INT offset;
  tree array = trailing_array(type, &offset);
  return wanted == FLEXIBLE_OFFSET ? size_int(offset) : TYPE_SIZE_UNIT(TREE_TYPE(array));
}

/* gc.h's, which takes a size and a layout. */
tree allocator_with_layout() {
  static tree found;
  cgraph_node *node;
  if (!found)
    FOR_EACH_FUNCTION (node)
      if (id_equal(DECL_NAME(node->decl), "g1wb_gc_alloc_with_"))
        found = node->decl;
  return found;
}

void name_new_object(tree conversion) {
  static const std::map<std::string, std::string> texts = {
      {"g1wb_gc_malloc", {G1WB_TEXT_PLAIN, G1WB_WORD_AMBIGUOUS}},
      {"g1wb_gc_alloc", {G1WB_TEXT_TRACED, G1WB_WORD_EXACT}},
      {"g1wb_gc_alloc_bytes", {G1WB_WORD_DATA}}};
  tree type = TREE_TYPE(TREE_TYPE(conversion)), &call = TREE_OPERAND(conversion, 0);
  tree callee = TREE_CODE(call) == CALL_EXPR ? get_callee_fndecl(call) : NULL_TREE;
  auto text = texts.find(name_of(callee));
  if (text == texts.end() || call_expr_nargs(call) != 1 || !allocator_with_layout() ||
      !(RECORD_OR_UNION_TYPE_P(type) || POINTER_TYPE_P(type)))
    return;
  std::string names = names_for(c_name_of(type) + (POINTER_TYPE_P(type) ? "[]" : ""), type,
                                has_flexible_array(type));
  location_t location = EXPR_LOCATION(call);
  call = build_converting_call(allocator_with_layout(),
                               {CALL_EXPR_ARG(call, 0), layout_variable(text->second, names)});
  protected_set_expr_location(call, location);
}

} // namespace

void name_new_objects(tree function) {
  if (options.gc != GC_OFF)
    for_each_node(DECL_SAVED_TREE(function), [](tree node) {
      if (CONVERT_EXPR_P(node) && POINTER_TYPE_P(TREE_TYPE(node)))
        name_new_object(node);
    });
}

void expand_type_facts(tree function) {
  if (maybe_get_identifier(FACT_PLACEHOLDER))
    for_each_node(DECL_SAVED_TREE(function), [&](tree &node) {
      if (TREE_CODE(node) == CALL_EXPR && call_expr_nargs(node) == 2 &&
          strcmp(name_of(get_callee_fndecl(node)), FACT_PLACEHOLDER) == 0)
        node = fold_convert(TREE_TYPE(node), answer(node));
    });
}

} // namespace g1wb
