/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks that a type leaves no slot in doubt, and builds a call for each slot in GENERIC. */
#include "front/visit-slots.h"

#include "base/walks.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* The macro calls this with its three operands in variables, and a null pointer to the type of the
   first. */
const char PLACEHOLDER[] = "g1wb_visit_slots_needs_the_plugin_";
enum { OBJECT, VISIT, DATA, POINTER_TO_TYPE, ARGUMENT_COUNT };

/* True for `union { struct { ref left, right; }; ref child[2]; }`. False with MANY_SLOTS. */
bool members_have_same_slots(tree type) {
  HOST_WIDE_INT size = int_size_in_bytes(type);
  size_t count = slots_within(type, 0, size).size();
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
    if (slots_within(TREE_TYPE(field), 0, size).size() != count)
      return false;
  return count < MANY_SLOTS;
}

class slot_visit {
public:
  slot_visit(tree call, tree function)
      : m_call(call), m_function(function), m_location(user_location(EXPR_LOCATION(call))) {}

  tree expand();

private:
  bool check(tree type, const std::string &name, bool is_last) const;
  bool refuse(const char *cause, const std::string &name, const char *way_out) const;
  void add_visits(tree type, tree address, tree *code) const;
  void add_loop(tree array, tree address, tree *code) const;

  tree m_call, m_function;
  location_t m_location;
  tree m_type = NULL_TREE;
};

bool slot_visit::refuse(const char *cause, const std::string &name, const char *way_out) const {
  auto_diagnostic_group group;
  if (name.empty())
    error_at(m_location, "g1wb: cannot visit the slots of %qT: it %s", m_type, cause);
  else
    error_at(m_location, "g1wb: cannot visit the slots of %qT: %qs %s", m_type, name.c_str(),
             cause);
  inform(m_location, "%s", way_out);
  return false;
}

/* TYPE is that of the member NAME, or of the whole if NAME is empty. IS_LAST: nothing follows it.
 */
bool slot_visit::check(tree type, const std::string &name, bool is_last) const {
  if (!holds_references(type) || is_slot_type(type))
    return true;
  if (!RECORD_OR_UNION_TYPE_P(type)) {
    HOST_WIDE_INT size = int_size_in_bytes(type);
    if (size <= 0)
      return refuse("is a flexible array, or of variable length", name,
                    "visit its elements in a loop, and the other members one by one");
    if (is_last && !name.empty() && size == int_size_in_bytes(TREE_TYPE(type)))
      warning_at(m_location, 0,
                 "g1wb: only one element of %qs is visited; if %qT is allocated with more, "
                 "visit them in a loop",
                 name.c_str(), m_type);
    return check(TREE_TYPE(type), name, false);
  }
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
    if (!check(TREE_TYPE(field),
               !DECL_NAME(field) ? name : name + (name.empty() ? "" : ".") + name_of(field),
               is_last && !DECL_CHAIN(field)))
      return false;
  if (int_size_in_bytes(type) < 0)
    return refuse("has a variable size", name, "visit its members one by one");
  return TREE_CODE(type) != UNION_TYPE || members_have_same_slots(type) ||
         refuse("has a union whose members may differ in their slots", name,
                "find out which member is in use, and visit that one");
}

/* for (char *element = address; element != end; element += stride) VISITS */
void slot_visit::add_loop(tree array, tree address, tree *code) const {
  tree element = create_tmp_var_raw(ptr_type_node);
  DECL_CONTEXT(element) = m_function;
  tree end = fold_build_pointer_plus(unshare_expr(address), TYPE_SIZE_UNIT(array));
  tree next = fold_build_pointer_plus(element, TYPE_SIZE_UNIT(TREE_TYPE(array)));

  tree body = NULL_TREE;
  add_visits(element_of(array), element, &body);
  append_to_statement_list(build2(MODIFY_EXPR, void_type_node, element, next), &body);
  append_to_statement_list_force(
      build1(EXIT_EXPR, void_type_node, build2(EQ_EXPR, boolean_type_node, element, end)), &body);

  tree loop = NULL_TREE;
  append_to_statement_list(build2(MODIFY_EXPR, void_type_node, element, address), &loop);
  append_to_statement_list_force(build1(LOOP_EXPR, void_type_node, body), &loop);
  append_to_statement_list_force(build3(BIND_EXPR, void_type_node, element, loop, NULL_TREE), code);
}

void slot_visit::add_visits(tree type, tree address, tree *code) const {
  if (!holds_references(type))
    return;
  if (is_slot_type(type)) {
    tree visit = CALL_EXPR_ARG(m_call, VISIT);
    append_to_statement_list(
        build_call_nary(void_type_node, unshare_expr(visit), 2,
                        fold_convert(build_pointer_type(ptr_type_node), address),
                        unshare_expr(CALL_EXPR_ARG(m_call, DATA))),
        code);
    SET_EXPR_LOCATION(tsi_stmt(tsi_last(*code)), m_location);
  } else if (!RECORD_OR_UNION_TYPE_P(type)) {
    add_loop(type, address, code);
  } else {
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
      if (!DECL_BIT_FIELD_TYPE(field))
        add_visits(TREE_TYPE(field),
                   fold_build_pointer_plus(unshare_expr(address), byte_position(field)), code);
      if (TREE_CODE(type) == UNION_TYPE)
        break; /* the others have the same slots */
    }
  }
}

tree slot_visit::expand() {
  tree code = alloc_stmt_list();
  tree pointer = TREE_TYPE(TREE_TYPE(CALL_EXPR_ARG(m_call, POINTER_TO_TYPE)));
  m_type = POINTER_TYPE_P(pointer) ? TREE_TYPE(pointer) : pointer;
  if (TREE_CODE(pointer) == ARRAY_TYPE)
    refuse("is an array, and no pointer", "", "write &array for all of it, or &array[i] for one");
  else if (!POINTER_TYPE_P(pointer))
    refuse("is no pointer", "", "give the address of the object");
  else if (!COMPLETE_TYPE_P(m_type))
    refuse("is incomplete", "", "cast the pointer to the type of the object");
  else if (layout_of(m_type).packed)
    refuse("is packed, so a slot may be misaligned", "", "a visitor takes only aligned slots");
  else if (check(m_type, "", true))
    add_visits(m_type, CALL_EXPR_ARG(m_call, OBJECT), &code);
  TREE_SIDE_EFFECTS(code) = 1;
  return code;
}

} // namespace

void expand_slot_visits(tree function) {
  viewing_slots view(REFERENCES_ONLY);
  if (maybe_get_identifier(PLACEHOLDER))
    for_each_node(DECL_SAVED_TREE(function), [&](tree &node) {
      if (TREE_CODE(node) == CALL_EXPR && call_expr_nargs(node) == ARGUMENT_COUNT &&
          strcmp(name_of(get_callee_fndecl(node)), PLACEHOLDER) == 0)
        node = slot_visit(node, function).expand();
    });
}

} // namespace g1wb
