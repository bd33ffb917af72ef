/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks at the one statement that defines a pointer. What it does not know has an unknown home. */
#include "owners/steps.h"

#include "base/pointer-steps.h"
#include "mark/marker.h"
#include "owners/helpers.h"

namespace g1wb {

namespace {

/* Bit operations on these low bits set or clear a tag. On higher ones they may leave the buffer. */
const unsigned HOST_WIDE_INT TAG_BITS = 15;

std::map<tree, step> known_steps;
std::map<function *, step> known_results;

step step_of_place(tree lvalue) {
  tree object = enclosing_object(lvalue), base = whole_of(lvalue);
  if (auto_var_p(base) || TREE_CODE(base) == RESULT_DECL)
    return fixed_step(IN_AUTOMATIC);
  if (is_member_of_roots(lvalue))
    return fixed_step(IN_ROOTS);
  if (object)
    return {OBJECT, build_fold_addr_expr(unshare_expr(object)), 0};
  return TREE_CODE(base) == MEM_REF ? step{SAME, TREE_OPERAND(base, 0), 0} : fixed_step(IN_UNKNOWN);
}

step step_of_load(tree lvalue) {
  if (is_annotated_place(lvalue, ATTR_ROOTS))
    return fixed_step(IN_ROOTS);
  return is_annotated_place(lvalue, ATTR_OWNED) ? step_of_buffer(lvalue) : fixed_step(IN_UNKNOWN);
}

/* `word + 8`, `word | 1` and `word & ~7`. */
bool is_arithmetic_in_place(const gassign *assignment) {
  tree right = gimple_assign_rhs2(assignment);
  if (!right || TREE_CODE(right) != INTEGER_CST)
    return false;
  switch (gimple_assign_rhs_code(assignment)) {
  case PLUS_EXPR:
  case MINUS_EXPR:
    return true;
  case BIT_IOR_EXPR:
  case BIT_XOR_EXPR:
    return wi::leu_p(wi::to_wide(right), TAG_BITS);
  case BIT_AND_EXPR:
    return wi::leu_p(~wi::to_wide(right), TAG_BITS);
  default:
    return false;
  }
}

step step_of_assignment(const gassign *assignment) {
  tree source = gimple_assign_rhs1(assignment);
  if (gimple_assign_rhs_code(assignment) == ADDR_EXPR && !is_gimple_val(source))
    return step_of_place(TREE_OPERAND(source, 0));
  if (pointer_source(assignment) || is_arithmetic_in_place(assignment))
    return {SAME, source, 0};
  return gimple_assign_single_p(assignment) ? step_of_load(source) : fixed_step(IN_UNKNOWN);
}

step step_of_result(gcall *call) {
  auto known = known_results.find(body_of_callee(call));
  if (known == known_results.end() || !can_be_reference(gimple_call_return_type(call)))
    return fixed_step(IN_UNKNOWN);
  step found = known->second;
  if (found.from)
    found.from = gimple_call_arg(call, parameter_index(found.from));
  return found;
}

step step_of_call(gcall *call) {
  if (gimple_alloca_call_p(call))
    return fixed_step(IN_AUTOMATIC);
  if (is_counted_access(call))
    return {SAME, gimple_call_arg(call, 0), 0};
  int flags = gimple_call_return_flags(call);
  if (flags & ERF_RETURNS_ARG && unsigned(flags & ERF_RETURN_ARG_MASK) < gimple_call_num_args(call))
    return {SAME, gimple_call_arg(call, flags & ERF_RETURN_ARG_MASK), 0};
  /* Only the buffer hook makes up for the hooks that a new buffer is spared. */
  if (annotation(gimple_call_fndecl(call), ATTR_BUFFER_ALLOC))
    return fixed_step(find_hook("default", ROLE_BUFFER) ? IN_NEW_BUFFER : IN_UNKNOWN);
  return step_of_result(call);
}

step step_of_name(tree name) {
  if (SSA_NAME_IS_DEFAULT_DEF(name)) {
    if (!SSA_NAME_VAR(name) || TREE_CODE(SSA_NAME_VAR(name)) != PARM_DECL)
      return fixed_step(IN_NOTHING); /* it is not initialised */
    return is_roots_parameter(DECL_CONTEXT(SSA_NAME_VAR(name)), parameter_index(name))
               ? fixed_step(IN_ROOTS)
               : step{PARAMETER, NULL_TREE, 0};
  }
  gimple *definition = SSA_NAME_DEF_STMT(name);
  if (is_a<gphi *>(definition))
    return {MERGE, NULL_TREE, 0};
  if (gassign *assignment = dyn_cast<gassign *>(definition))
    return step_of_assignment(assignment);
  gcall *call = dyn_cast<gcall *>(definition);
  return call ? step_of_call(call) : fixed_step(IN_UNKNOWN);
}

} // namespace

step step_of(tree pointer) {
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return step_of_place(TREE_OPERAND(pointer, 0));
  if (TREE_CODE(pointer) != SSA_NAME)
    return fixed_step(integer_zerop(pointer) ? IN_NOTHING : IN_UNKNOWN);
  auto known = known_steps.find(pointer);
  /* In a recursion, a call may be asked about before its result is noted. That answer stays. */
  return (known != known_steps.end() ? known
                                     : known_steps.emplace(pointer, step_of_name(pointer)).first)
      ->second;
}

void note_result(function *fun, const step &result) {
  known_results.emplace(fun, result);
}

step step_of_buffer(tree lvalue) {
  step holder = step_of_place(lvalue);
  if (holder.kind == SAME)
    return {OWNED, holder.from, 0};
  return holder.kind == OBJECT ? holder : fixed_step(IN_UNKNOWN);
}

tree base_of(tree pointer) {
  for (step last = step_of(pointer); last.kind == SAME; last = step_of(pointer))
    pointer = last.from;
  return pointer;
}

bool is_annotated_place(tree lvalue, const char *name) {
  while (TREE_CODE(lvalue) == ARRAY_REF)
    lvalue = TREE_OPERAND(lvalue, 0);
  tree decl = TREE_CODE(lvalue) == COMPONENT_REF ? TREE_OPERAND(lvalue, 1) : lvalue;
  if (TREE_CODE(decl) != FIELD_DECL && !(VAR_P(decl) && is_global_var(decl)))
    return false;
  tree type = strip_array_types(TREE_TYPE(decl));
  return can_be_reference(type) && annotation(type, name);
}

bool is_roots_parameter(tree function, unsigned index) {
  for (tree note = annotation(function, NOTE_ROOTS_PARAMETER); note;
       note = lookup_attribute(NOTE_ROOTS_PARAMETER, TREE_CHAIN(note)))
    if (tree_to_uhwi(TREE_VALUE(TREE_VALUE(note))) == index)
      return true;
  tree declared = chain_index(index, TYPE_ARG_TYPES(TREE_TYPE(function)));
  tree defined = chain_index(index, DECL_ARGUMENTS(function));
  auto is_roots = [](tree type) { return can_be_reference(type) && annotation(type, ATTR_ROOTS); };
  return (declared && is_roots(TREE_VALUE(declared))) || (defined && is_roots(TREE_TYPE(defined)));
}

unsigned parameter_index(tree name) {
  tree parameter = SSA_NAME_VAR(name);
  return list_length(DECL_ARGUMENTS(DECL_CONTEXT(parameter))) - list_length(parameter);
}

void forget_steps() {
  known_steps.clear();
  known_results.clear();
}

} // namespace g1wb
