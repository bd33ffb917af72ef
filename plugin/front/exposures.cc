/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the pointers to expose in GENERIC, and passes each through a call. */
#include "front/exposures.h"

#include "base/arguments.h"
#include "base/externals.h"
#include "base/pointer-steps.h"
#include "base/walks.h"
#include "front/alignment.h"
#include "front/pointees.h"
#include "types/annotations.h"
#include "types/foreign-calls.h"

namespace g1wb {

namespace {

enum cause { ROOTS, MAYBE_ROOTS, KEPT_BY_LIBRARY, ALIGNMENT, ROOTS_FROM_CALL };

struct exposure {
  tree *operand;
  cause why;
  tree subject; /* the type it points to; for ROOTS_FROM_CALL, the pointer that the call sets */
};

struct finder {
  std::vector<exposure> found;
  std::set<tree> written; /* lvalues that are assigned, or whose address is taken */

  void examine(tree &node);
  void add(tree *operand, cause why, tree subject);
  void examine_conversion(tree conversion);
  void examine_store(tree place, tree *value);
  void examine_call(tree *call);
};

bool leads_to_roots(tree type) {
  return POINTER_TYPE_P(type) && holds_roots(TREE_TYPE(type));
}

bool may_be_in_heap(tree pointer) {
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return !DECL_P(get_base_address(TREE_OPERAND(pointer, 0))) && !TREE_CONSTANT(pointer);
  tree callee = TREE_CODE(pointer) == CALL_EXPR ? get_callee_fndecl(pointer) : NULL_TREE;
  return !TREE_CONSTANT(pointer) &&
         !(callee && fndecl_built_in_p(callee) && DECL_IS_MALLOC(callee));
}

bool is_from_other_type(tree value) {
  return CONVERT_EXPR_P(value) && POINTER_TYPE_P(TREE_TYPE(value)) &&
         !same_pointee(TREE_TYPE(TREE_OPERAND(value, 0)), TREE_TYPE(value));
}

/* Only the unit that defines such a struct knows whether it has roots. */
bool is_opaque(tree type) {
  return RECORD_OR_UNION_TYPE_P(type) && !COMPLETE_TYPE_P(type) &&
         TYPE_STUB_DECL(TYPE_MAIN_VARIANT(type)) &&
         !is_of_system(TYPE_STUB_DECL(TYPE_MAIN_VARIANT(type)));
}

void finder::add(tree *operand, cause why, tree subject) {
  tree value = tree_strip_nop_conversions(*operand);
  if (may_be_in_heap(value) && !(TREE_CODE(value) == CALL_EXPR && CALL_EXPR_MUST_TAIL_CALL(value)))
    found.push_back({operand, why, subject});
}

void finder::examine_conversion(tree conversion) {
  tree *operand = &TREE_OPERAND(conversion, 0), from = TREE_TYPE(*operand);
  tree to = TREE_TYPE(TREE_TYPE(conversion));
  bool was_untyped = POINTER_TYPE_P(from) && VOID_TYPE_P(TREE_TYPE(from));
  if (holds_roots(to) && !leads_to_roots(from))
    add(operand, ROOTS, to);
  else if (was_untyped && is_opaque(to) && !chosen_barrier().calls_hooks())
    add(operand, MAYBE_ROOTS, to);
  if (was_untyped && needs_more_alignment_than_objects(to))
    add(operand, ALIGNMENT, to);
}

/* PLACE is a member or a variable. */
void finder::examine_store(tree place, tree *value) {
  tree type = TREE_TYPE(place);
  if (!POINTER_TYPE_P(type) || TREE_CODE(*value) == TREE_VEC /* of an OpenMP loop */ ||
      !POINTER_TYPE_P(TREE_TYPE(*value)))
    return;
  /* `vm->stack = allocate(size)`, where that member is a G1WB_ROOTS pointer. */
  tree first = tree_strip_nop_conversions(*value);
  first = auto_var_p(first) && VAR_P(first) && DECL_INITIAL(first) ? DECL_INITIAL(first) : *value;
  if (annotation(type, ATTR_ROOTS) && !leads_to_roots(type) &&
      (is_from_other_type(*value) || is_from_other_type(first)))
    add(value, ROOTS, TREE_TYPE(type));

  if (TREE_CODE(place) != FIELD_DECL || !is_of_system(place) || TYPE_READONLY(TREE_TYPE(type)) ||
      FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type)) || is_stream(DECL_CONTEXT(place)) ||
      reference_annotation(type) || is_based_on_unchecked(*value) ||
      !chosen_barrier().takes_any_bytes() || chosen_barrier().takes_description())
    return;
  tree slots = find_references_at(*value, NULL_TREE).type;
  if (slots || may_lead_to_anything(*value))
    add(value, KEPT_BY_LIBRARY, slots ? slots : void_type_node);
}

/* `allocate(size, (void **)&vm)` */
void finder::examine_call(tree *call) {
  for (int i = 0; i < call_expr_nargs(*call); i++) {
    tree given = CALL_EXPR_ARG(*call, i), address = tree_strip_nop_conversions(given);
    if (TREE_CODE(address) == ADDR_EXPR && !TREE_SIDE_EFFECTS(address) &&
        leads_to_roots(TREE_TYPE(TREE_OPERAND(address, 0))) && is_from_other_type(given) &&
        !TYPE_READONLY(TREE_TYPE(TREE_TYPE(given))) && !AGGREGATE_TYPE_P(TREE_TYPE(*call)))
      found.push_back({call, ROOTS_FROM_CALL, TREE_OPERAND(address, 0)});
  }
}

void finder::examine(tree &node) {
  tree_code code = TREE_CODE(node);
  if (code == MODIFY_EXPR || code == ADDR_EXPR || code == PREINCREMENT_EXPR ||
      code == PREDECREMENT_EXPR || code == POSTINCREMENT_EXPR || code == POSTDECREMENT_EXPR)
    written.insert(TREE_OPERAND(node, 0));
  for (tree output = code == ASM_EXPR ? ASM_OUTPUTS(node) : NULL_TREE; output;
       output = TREE_CHAIN(output))
    written.insert(TREE_VALUE(output));

  if (is_from_other_type(node))
    examine_conversion(node);
  if (code == CALL_EXPR)
    examine_call(&node);
  if (code == MODIFY_EXPR) {
    tree place = TREE_OPERAND(node, 0);
    bool is_member = TREE_CODE(place) == COMPONENT_REF;
    examine_store(is_member ? TREE_OPERAND(place, 1) : place, &TREE_OPERAND(node, 1));
  }
  for (unsigned i = 0; code == CONSTRUCTOR && i < CONSTRUCTOR_NELTS(node); i++) {
    constructor_elt *element = CONSTRUCTOR_ELT(node, i);
    if (element->index && TREE_CODE(element->index) == FIELD_DECL)
      examine_store(element->index, &element->value);
  }
  /* Reading a union's member may convert a pointer, as a cast does. */
  if (code == COMPONENT_REF && leads_to_roots(TREE_TYPE(node)) &&
      TREE_CODE(TREE_TYPE(TREE_OPERAND(node, 0))) == UNION_TYPE)
    add(&node, ROOTS, TREE_TYPE(TREE_TYPE(node)));
}

/* A `void *` leads to at least one word. */
tree known_size(tree type) {
  return size_int(MAX(int_size_in_bytes(type), word_size()));
}

/* `if (&g1wb_has_roots_vm) CALL` */
tree if_marked_as_roots(tree type, tree call) {
  std::string name = roots_symbol(type);
  tree symbol = find_external(name.c_str());
  return if_linked(symbol ? symbol : declare_external_variable(name.c_str(), char_type_node), call);
}

/* The call that exposes VALUE, or null if the chosen kind of barrier has none. */
tree call_for(const exposure &one, tree value) {
  const barrier_kind &kind = chosen_barrier();
  switch (one.why) {
  case ROOTS:
    return kind.exposure_of_roots(value, known_size(one.subject));
  case MAYBE_ROOTS:
    value = kind.exposure_of_roots(value, size_int(word_size()));
    return value ? if_marked_as_roots(one.subject, value) : NULL_TREE;
  case KEPT_BY_LIBRARY:
    return kind.exposure(value, known_size(one.subject), NULL_TREE);
  case ALIGNMENT:
    return kind.exposure_of_aligned(value, size_int(TYPE_ALIGN_UNIT(one.subject)));
  default:
    return kind.exposure_of_roots(unshare_expr(one.subject),
                                  known_size(TREE_TYPE(TREE_TYPE(one.subject))));
  }
}

/* `(copy = operand, expose(copy), copy)` */
void insert(const exposure &one) {
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(*one.operand));
  tree copy = VOID_TYPE_P(type) ? NULL_TREE : create_tmp_var_raw(type);
  tree call = call_for(one, copy), first = *one.operand;
  if (!call)
    return;
  if (copy) {
    first = build4(TARGET_EXPR, type, copy, first, NULL_TREE, NULL_TREE);
    TREE_SIDE_EFFECTS(first) = 1;
  }
  tree both = build2(COMPOUND_EXPR, void_type_node, first, call);
  *one.operand = copy ? build2(COMPOUND_EXPR, type, both, copy) : both;
}

} // namespace

void add_exposures(tree function) {
  if (is_hook(function))
    return;
  finder all;
  for_each_node(DECL_SAVED_TREE(function), [&](tree &node) { all.examine(node); });
  for (const exposure &one : all.found)
    if (TREE_CODE(*one.operand) != COMPONENT_REF || one.why != ROOTS ||
        !leads_to_roots(TREE_TYPE(*one.operand)) || !all.written.count(*one.operand))
      insert(one);
}

} // namespace g1wb
