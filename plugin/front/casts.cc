/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Watches each conversion of a pointer, through GCC's convert_to_type hook. */
#include "front/casts.h"

#include "base/pointer-steps.h"
#include "types/annotations.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* An attribute of a pointer type. The space keeps a program from spelling it. */
const char CAST_FROM[] = "g1wb cast from";

tree (*target_convert_to_type)(tree, tree);

/* Folding can only lose a type that a cast gave; a variable or a member keeps its own. */
bool comes_from_cast(tree pointer) {
  if (CONVERT_EXPR_P(pointer))
    return true;
  std::vector<tree> sources = pointer_sources(pointer);
  return std::any_of(sources.begin(), sources.end(), comes_from_cast);
}

/* A variant of the pointer type TYPE, as a typedef makes one, that names ORIGIN. */
tree remembering(tree type, tree origin) {
  for (tree variant = TYPE_MAIN_VARIANT(type); variant; variant = TYPE_NEXT_VARIANT(variant)) {
    tree attribute = annotation(variant, CAST_FROM);
    if (attribute && TREE_VALUE(TREE_VALUE(attribute)) == origin && !TYPE_QUALS(variant))
      return variant;
  }
  tree variant = build_variant_type_copy(TYPE_MAIN_VARIANT(type));
  TYPE_ATTRIBUTES(variant) =
      tree_cons(get_identifier(CAST_FROM), build_tree_list(NULL, origin), TYPE_ATTRIBUTES(variant));
  return variant;
}

/* The type that converting VALUE to TYPE would lose, or null. */
tree type_at_risk(tree type, tree value) {
  tree from = TREE_TYPE(value);
  if (!POINTER_TYPE_P(from) ||
      TYPE_ADDR_SPACE(TREE_TYPE(type)) != TYPE_ADDR_SPACE(TREE_TYPE(from)) ||
      holds_references(TREE_TYPE(type)) || !comes_from_cast(value))
    return NULL_TREE;
  tree origin = holds_references(TREE_TYPE(from)) ? strip_array_types(TREE_TYPE(from))
                                                  : type_before_cast(value);
  if (!origin || !variably_modified_type_p(origin, NULL_TREE))
    return origin;
  /* Such a type names local variables, so it must not outlive its function. */
  std::vector<tree> slots;
  list_slot_types(origin, &slots);
  return variably_modified_type_p(slots[0], NULL_TREE) ? NULL_TREE : slots[0];
}

/* GCC rewrites `__atomic_store((ref *)raw, &v)`, and so `*(_Atomic ref *)raw = v`, to a call with
   `(unsigned long *)raw`, and does not call the hook for that. The hook next sees that argument
   converted to `volatile void *`. It then looks here for what `raw` was last cast to. */
class recent_casts {
public:
  void forget() {
    m_casts.clear();
  }

  void note(tree type, tree value) {
    if (m_casts.size() == MOST_CASTS)
      m_casts.erase(m_casts.begin());
    m_casts.push_back({base_of(value), TREE_TYPE(type)});
  }

  /* The slot type, if converting VALUE to TYPE passes such an argument; otherwise null. */
  tree atomic_slot_type(tree type, tree value) const {
    if (!VOID_TYPE_P(TREE_TYPE(type)) || !TYPE_VOLATILE(TREE_TYPE(type)) ||
        !POINTER_TYPE_P(TREE_TYPE(value)) ||
        TREE_CODE(TREE_TYPE(TREE_TYPE(value))) != INTEGER_TYPE || !comes_from_cast(value))
      return NULL_TREE;
    tree base = base_of(value);
    for (auto cast = m_casts.rbegin(); cast != m_casts.rend(); ++cast)
      if (cast->first == base ||
          (EXPR_HAS_LOCATION(base) && EXPR_LOCATION(base) == EXPR_LOCATION(cast->first)))
        return is_slot_type(cast->second) ? cast->second : NULL_TREE;
    return NULL_TREE;
  }

private:
  static const size_t MOST_CASTS = 32;

  static tree base_of(tree pointer) {
    std::vector<tree> sources = pointer_sources(pointer);
    return sources.empty() ? pointer : base_of(sources[0]);
  }

  /* The operand, and the type that it was cast to point to. */
  std::vector<std::pair<tree, tree>> m_casts;
} latest_casts;

tree convert_to_type(tree type, tree value) {
  if (!current_function_decl || !POINTER_TYPE_P(type) || seen_error() || !unit_has_references() ||
      symtab->state != PARSING)
    return target_convert_to_type(type, value);
  tree origin = type_at_risk(type, value);
  origin = origin ? origin : latest_casts.atomic_slot_type(type, value);
  if (!VOID_TYPE_P(TREE_TYPE(type)))
    latest_casts.note(type, value);
  if (!origin)
    return target_convert_to_type(type, value);
  /* Left unfolded, `(void *)(ref *)raw` stays whole in a call's argument, where pointees.cc reads
     it. */
  if (VOID_TYPE_P(TREE_TYPE(type)))
    return build1_loc(EXPR_LOCATION(value), NOP_EXPR, remembering(type, origin), value);
  return fold_build1_loc(EXPR_LOCATION(value), NOP_EXPR, remembering(type, origin), value);
}

} // namespace

void watch_casts() {
  target_convert_to_type = std::exchange(targetm.convert_to_type, convert_to_type);
}

void forget_casts() {
  latest_casts.forget();
}

tree type_before_cast(tree pointer) {
  tree attribute = annotation(TREE_TYPE(pointer), CAST_FROM);
  return attribute ? TREE_VALUE(TREE_VALUE(attribute)) : NULL_TREE;
}

} // namespace g1wb
