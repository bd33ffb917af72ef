/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows temporaries to their definitions, and prints expressions as C. */
#include "mark/source-view.h"

#include "base/pointer-steps.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

/* Deeper parts of an expression are printed as "...". */
const int DEEPEST_TEXT = 24;

/* An offset that depends on more variables is taken to be made of addresses. */
const size_t MOST_OFFSET_PARTS = 32;

/* A pointer is followed back through about this many assignments. */
const size_t MOST_POINTEES = 64;

bool is_temporary(tree variable) {
  return VAR_P(variable) && !is_global_var(variable) && !TREE_ADDRESSABLE(variable) &&
         (DECL_ARTIFICIAL(variable) || is_macro_temporary(variable));
}

/* GCC moves the variables that a nested function shares into a struct with such a name. */
bool is_frame_type(tree type) {
  tree name = TREE_CODE(type) == RECORD_TYPE ? TYPE_IDENTIFIER(type) : NULL_TREE;
  return name && has_prefix(IDENTIFIER_POINTER(name), "FRAME.");
}

bool is_conversion(const gimple *statement) {
  return is_gimple_assign(statement) &&
         (CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(statement)) ||
          (gimple_assign_single_p(statement) && is_gimple_val(gimple_assign_rhs1(statement))));
}

bool is_offset(const gimple *statement) {
  return is_gimple_assign(statement) && gimple_assign_rhs_code(statement) == POINTER_PLUS_EXPR;
}

/* An integer that was cast to a pointer says nothing about what that points to. */
tree typed_source(const gimple *step) {
  tree source = pointer_source(step);
  return source && POINTER_TYPE_P(TREE_TYPE(source)) ? source : NULL_TREE;
}

bool is_word(tree value) {
  return INTEGRAL_TYPE_P(TREE_TYPE(value)) && TYPE_PRECISION(TREE_TYPE(value)) >= POINTER_SIZE;
}

/* `(uintptr_t)new - (uintptr_t)old` may have been converted out of sight, or be in `distance()`. */
bool may_subtract_addresses(const gimple *step) {
  return is_word(gimple_get_lhs(step)) &&
         (is_gimple_call(step) ||
          (gimple_assign_rhs_code(step) == MINUS_EXPR && !TREE_CONSTANT(gimple_assign_rhs1(step)) &&
           !TREE_CONSTANT(gimple_assign_rhs2(step))));
}

std::string type_text(tree type) {
  if (tree name = TYPE_IDENTIFIER(type))
    return IDENTIFIER_POINTER(name);
  if (TREE_CODE(type) == ARRAY_TYPE)
    return type_text(TREE_TYPE(type)) + "[]";
  return POINTER_TYPE_P(type) ? type_text(TREE_TYPE(type)) + " *" : "{...}";
}

} // namespace

source_view::source_view(function *fun) {
  walk_stmt_info walk = {};
  walk.info = this;
  walk_gimple_seq(gimple_body(fun->decl), note_definition, NULL, &walk);
}

tree source_view::note_definition(gimple_stmt_iterator *position, bool *, walk_stmt_info *walk) {
  gimple *statement = gsi_stmt(*position);
  tree variable = gimple_get_lhs(statement);
  if (variable && DECL_P(variable) && !gimple_clobber_p(statement))
    static_cast<source_view *>(walk->info)->m_assignments[variable].push_back(statement);
  return NULL_TREE;
}

gimple *source_view::definition(tree temporary) const {
  if (TREE_CODE(temporary) == SSA_NAME)
    return SSA_NAME_DEF_STMT(temporary);
  auto found = m_assignments.find(temporary);
  return found != m_assignments.end() && found->second.size() == 1 && is_temporary(temporary)
             ? found->second[0]
             : NULL;
}

tree source_view::pointee(tree pointer) const {
  while (tree source = typed_source(definition(pointer)))
    pointer = source;
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return TREE_OPERAND(pointer, 0);
  tree type = TREE_TYPE(pointer);
  return build2(MEM_REF, TREE_TYPE(type), pointer, build_int_cst(type, 0));
}

tree source_view::only_pointee(tree pointer) const {
  tree target = pointee(pointer);
  tree variable = TREE_CODE(target) == MEM_REF ? TREE_OPERAND(target, 0) : NULL_TREE;
  auto found = m_assignments.find(variable);
  if (found == m_assignments.end() || found->second.size() != 1 || !VAR_P(variable) ||
      is_global_var(variable) || TREE_ADDRESSABLE(variable))
    return target;
  tree source = typed_source(found->second[0]);
  return source ? pointee(source) : target;
}

std::vector<tree> source_view::possible_pointees(tree pointer) const {
  std::vector<tree> found = {pointee(pointer)};
  std::set<tree> seen;
  for (size_t i = 0; i < found.size() && found.size() < MOST_POINTEES; i++) {
    tree variable = TREE_CODE(found[i]) == MEM_REF ? TREE_OPERAND(found[i], 0) : NULL_TREE;
    auto assignments = m_assignments.find(variable);
    if (assignments == m_assignments.end() || !seen.insert(variable).second)
      continue;
    for (const gimple *step : assignments->second)
      if (tree source = typed_source(step))
        found.push_back(pointee(source));
  }
  return found;
}

bool source_view::is_automatic(tree lvalue) const {
  for (;;) {
    lvalue = whole_of(lvalue);
    if (DECL_P(lvalue))
      return !is_global_var(lvalue) || (VAR_P(lvalue) && DECL_HARD_REGISTER(lvalue));
    if (TREE_CODE(lvalue) != MEM_REF || is_frame_type(TREE_TYPE(lvalue)))
      return TREE_CODE(lvalue) == MEM_REF;

    lvalue = pointee(TREE_OPERAND(lvalue, 0));
    if (TREE_CODE(lvalue) == MEM_REF) {
      /* A variable-length array is reached through the result of an alloca. */
      gcall *call = safe_dyn_cast<gcall *>(definition(TREE_OPERAND(lvalue, 0)));
      return call && gimple_alloca_call_p(call);
    }
  }
}

/* It looks at every assignment in the function, since their order is not known yet. */
bool source_view::may_be_made_of_addresses(tree number, std::set<tree> *seen) const {
  if (POINTER_TYPE_P(TREE_TYPE(number)) || seen->size() > MOST_OFFSET_PARTS)
    return true;
  auto uses_addresses = [&](const gimple *step) {
    if (!step || !gimple_get_lhs(step))
      return false;
    if (may_subtract_addresses(step))
      return true;
    for (unsigned i = 1; is_gimple_assign(step) && i < gimple_num_ops(step); i++)
      if (may_be_made_of_addresses(gimple_op(step, i), seen))
        return true;
    return false;
  };
  auto found = m_assignments.find(number);
  if (found == m_assignments.end())
    return TREE_CODE(number) == SSA_NAME && seen->insert(number).second &&
           uses_addresses(definition(number));
  return seen->insert(number).second &&
         (found->second.size() > MOST_OFFSET_PARTS ||
          std::any_of(found->second.begin(), found->second.end(), uses_addresses));
}

bool source_view::is_offset_of_old_value(tree value, const gimple *store) const {
  const gimple *sum = definition(value);
  const gimple *load = sum && is_offset(sum) ? definition(gimple_assign_rhs1(sum)) : NULL;
  std::set<tree> seen;
  if (!load || !gimple_assign_single_p(load) || !is_gimple_assign(store) ||
      TREE_THIS_VOLATILE(gimple_assign_lhs(store)) ||
      !operand_equal_p(gimple_assign_rhs1(load), gimple_assign_lhs(store), 0) ||
      may_be_made_of_addresses(gimple_assign_rhs2(sum), &seen))
    return false;
  /* In `p->top = p->top + f()` the call may change the slot, or collect. */
  const gimple *between = load->next;
  while (between && between != store && is_gimple_assign(between) &&
         !gimple_has_volatile_ops(between) && definition(gimple_assign_lhs(between)) == between)
    between = between->next;
  return between == store;
}

bool source_view::is_indexed(tree pointer) const {
  const gimple *sum = definition(pointer);
  return sum && is_offset(sum) && !TREE_CONSTANT(gimple_assign_rhs2(sum));
}

bool source_view::may_bring_address(tree value, tree lvalue) const {
  const gimple *step = definition(value);
  if (!step || !is_gimple_assign(step))
    return !CONSTANT_CLASS_P(value) && !initializer_zerop(value);
  tree first = gimple_assign_rhs1(step), second = gimple_assign_rhs2(step);
  if (gimple_assign_single_p(step))
    return may_bring_address(first, lvalue);
  tree_code code = gimple_assign_rhs_code(step);
  bool keeps_payload = code == COMPLEX_EXPR || code == NEGATE_EXPR || code == ABS_EXPR;
  if ((FLOAT_TYPE_P(TREE_TYPE(value)) && !keeps_payload) || truth_value_p(code))
    return false;
  if (!second || !CONSTANT_CLASS_P(second))
    return second || may_bring_address(first, lvalue);
  while ((step = definition(first)) && is_conversion(step))
    first = gimple_assign_rhs1(step);
  return !step || !gimple_assign_single_p(step) ||
         !operand_equal_p(gimple_assign_rhs1(step), lvalue, 0);
}

std::string source_view::value_text(const gimple *definition, int depth) const {
  if (is_gimple_call(definition))
    return name_of(gimple_call_fndecl(definition)) + std::string("()");
  if (!is_gimple_assign(definition))
    return "...";
  std::string left = text(gimple_assign_rhs1(definition), depth);
  if (gimple_num_ops(definition) != 3)
    return left;
  tree_code code = gimple_assign_rhs_code(definition);
  tree right = gimple_assign_rhs2(definition);
  return "(" + left + " " + op_symbol_code(code) + " " + text(right, depth + 4) + ")";
}

std::string source_view::text(tree expression, int depth) const {
  if (depth++ > DEEPEST_TEXT)
    return "...";
  if (const gimple *origin = definition(expression))
    return value_text(origin, depth);

  switch (TREE_CODE(expression)) {
  case COMPONENT_REF: {
    tree object = TREE_OPERAND(expression, 0);
    while (TREE_CODE(object) == COMPONENT_REF && !DECL_NAME(TREE_OPERAND(object, 1)))
      object = TREE_OPERAND(object, 0);
    std::string member = name_of(TREE_OPERAND(expression, 1));
    if (is_frame_type(TREE_TYPE(object)))
      return member;
    std::string whole = text(object, depth);
    if (TREE_CODE(object) == MEM_REF && integer_zerop(TREE_OPERAND(object, 1)) && whole[0] == '*')
      return whole.substr(1) + "->" + member;
    return whole + "." + member;
  }
  case ARRAY_REF:
    return text(TREE_OPERAND(expression, 0), depth) + "[" +
           text(TREE_OPERAND(expression, 1), depth) + "]";
  case MEM_REF: {
    /* `p[i]` is `*(p + i * size)` by now. */
    tree pointer = TREE_OPERAND(expression, 0);
    const gimple *sum = definition(pointer);
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(expression));
    if (sum && is_offset(sum) && size > 0 &&
        size == int_size_in_bytes(TREE_TYPE(TREE_TYPE(gimple_assign_rhs1(sum))))) {
      std::string array = text(gimple_assign_rhs1(sum), depth) + "[";
      tree offset = gimple_assign_rhs2(sum);
      if (TREE_CODE(offset) == INTEGER_CST && int_cst_value(offset) % size == 0)
        return array + std::to_string(int_cst_value(offset) / size) + "]";
      const gimple *product = definition(offset);
      if (product && is_gimple_assign(product) && gimple_assign_rhs_code(product) == MULT_EXPR &&
          TREE_CODE(gimple_assign_rhs2(product)) == INTEGER_CST &&
          int_cst_value(gimple_assign_rhs2(product)) == size)
        return array + text(gimple_assign_rhs1(product), depth) + "]";
    }
    std::string address = text(pointer, depth);
    if (!integer_zerop(TREE_OPERAND(expression, 1)))
      return "*(" + address + " + " + text(TREE_OPERAND(expression, 1), depth) + ")";
    return address[0] == '&' ? address.substr(1) : "*" + address;
  }
  case ADDR_EXPR:
    return "&" + text(TREE_OPERAND(expression, 0), depth);
  case INTEGER_CST:
    return cst_and_fits_in_hwi(expression) ? std::to_string(int_cst_value(expression)) : "...";
  default:
    if (handled_component_p(expression) || TREE_CODE(expression) == WITH_SIZE_EXPR)
      return text(TREE_OPERAND(expression, 0), depth);
    return DECL_P(expression) && DECL_NAME(expression) && !DECL_ARTIFICIAL(expression)
               ? name_of(expression)
               : "...";
  }
}

std::string source_view::member_text(tree lvalue) const {
  if (handled_component_p(lvalue)) {
    std::string whole = member_text(TREE_OPERAND(lvalue, 0));
    if (TREE_CODE(lvalue) != COMPONENT_REF)
      return TREE_CODE(lvalue) == ARRAY_REF ? whole + "[]" : whole;
    tree object = TREE_OPERAND(lvalue, 0), member = TREE_OPERAND(lvalue, 1);
    if (TREE_CODE(object) == MEM_REF && TYPE_IDENTIFIER(TREE_TYPE(object)))
      whole = type_text(TREE_TYPE(object));
    return DECL_NAME(member) ? whole + "." + name_of(member) : whole;
  }
  if (TREE_CODE(lvalue) != MEM_REF)
    return text(lvalue);
  /* `tmp = t->array; *(tmp + i)` */
  tree start = pointee(TREE_OPERAND(lvalue, 0));
  if (TREE_CODE(start) != MEM_REF)
    return member_text(start);
  const gimple *load = definition(TREE_OPERAND(start, 0));
  if (load && gimple_assign_single_p(load) && handled_component_p(gimple_assign_rhs1(load)))
    return member_text(gimple_assign_rhs1(load)) + "[]";
  return VOID_TYPE_P(TREE_TYPE(lvalue)) ? "untyped memory" : type_text(TREE_TYPE(lvalue)) + "[]";
}

} // namespace g1wb
