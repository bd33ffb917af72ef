/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Walks a function's GENERIC, and makes a sink of each assignment, argument and store. */
#include "escapes/sinks.h"

#include "base/arguments.h"
#include "base/pointer-steps.h"
#include "base/runtime-symbols.h"
#include "base/walks.h"
#include "front/copy-calls.h"
#include "front/destinations.h"
#include "front/lent-addresses.h"
#include "types/annotations.h"
#include "types/foreign-calls.h"
#include "types/slots.h"

namespace g1wb {

namespace {

const use LEAVES_SIGHT = {OUT_OF_SIGHT, 0, UNBOUNDED, NULL_TREE, COPIED, false};
const use ANY_WORD = {STORE, 0, UNBOUNDED, NULL_TREE, COPIED, false};

/* 16 for `i * 8 + 16` and for `(i + 2) * 8`. */
HOST_WIDE_INT constant_part(tree sum) {
  STRIP_NOPS(sum);
  if (TREE_CODE(sum) == INTEGER_CST)
    return cst_and_fits_in_hwi(sum) && absu_hwi(int_cst_value(sum)) < INT_MAX ? int_cst_value(sum)
                                                                              : 0;
  if (TREE_CODE(sum) == PLUS_EXPR)
    return constant_part(TREE_OPERAND(sum, 0)) + constant_part(TREE_OPERAND(sum, 1));
  if (TREE_CODE(sum) == MULT_EXPR && TREE_CODE(TREE_OPERAND(sum, 1)) == INTEGER_CST)
    return (int)constant_part(TREE_OPERAND(sum, 0)) * constant_part(TREE_OPERAND(sum, 1));
  return 0;
}

/* 0                          CONSTANT
   (long)pointer, from[i]     COPIED: a pointer, or an element as a copying loop reads it
   k + 1, object->count       COMPUTED: an integer member is taken for a number  */
stored_value kind_of_value(tree value) {
  if (!value || !TREE_TYPE(value)) /* the bounds of an OpenMP loop may have no type */
    return COMPUTED;
  if (TREE_CODE(value) == INTEGER_CST || initializer_zerop(value))
    return CONSTANT;
  if (POINTER_TYPE_P(TREE_TYPE(value)) || reference_annotation(TREE_TYPE(value)) ||
      INDIRECT_REF_P(value) || TREE_CODE(value) == ARRAY_REF || AGGREGATE_TYPE_P(TREE_TYPE(value)))
    return COPIED;
  bool is_wrapped = CONVERT_EXPR_P(value) || TREE_CODE(value) == SAVE_EXPR;
  return is_wrapped ? kind_of_value(TREE_OPERAND(value, 0)) : COMPUTED;
}

/* Whether FUNCTION is known to write no reference through a `void *`, as in free(slots) or
   g1wb_post_range(&slots[1], 8). */
bool is_trusted(tree function) {
  using namespace runtime;
  for (const runtime_function *known :
       {&g1wb_post_range, &g1wb_pre_range, &g1wb_keep_alive, &g1wb_force_return_ref,
        &g1wb_set_young, &g1wb_set_old, &g1wb_verify, &g1wb_verify_accept})
    if (known->is(function))
      return true;
  return function && (fndecl_built_in_p(function) || is_hook(function));
}

bool is_address_of_automatic(tree pointer) {
  while (CONVERT_EXPR_P(pointer) || TREE_CODE(pointer) == POINTER_PLUS_EXPR)
    pointer = TREE_OPERAND(pointer, 0);
  return TREE_CODE(pointer) == ADDR_EXPR && auto_var_p(get_base_address(TREE_OPERAND(pointer, 0)));
}

struct sink_list {
  std::vector<sink> sinks;
  location_t location; /* of the latest expression that had one */

  /* VALUE is assigned to something of TYPE, which is the variable RECEIVER if there is one. */
  void add_flow(tree value, tree type, tree receiver = NULL_TREE) {
    if (TREE_CODE(value) == CONSTRUCTOR) {
      for (unsigned i = 0; i < CONSTRUCTOR_NELTS(value); i++)
        add_flow(CONSTRUCTOR_ELT(value, i)->value, TREE_TYPE(CONSTRUCTOR_ELT(value, i)->value));
    } else if (TREE_TYPE(value) && type && TREE_CODE(value) != INTEGER_CST &&
               (POINTER_TYPE_P(type) || (receiver && can_be_reference(type)))) {
      sinks.push_back({location, value, type, receiver, LEAVES_SIGHT});
    }
  }

  void add_use(tree pointer, tree type, use what) {
    if (what.kind == STORE && !what.type)
      what.type = ptr_type_node;
    sinks.push_back({location, pointer, type, NULL_TREE, what});
  }

  void add_store(tree lvalue, tree value);
  bool add_library_call(tree call);
  void add_call(tree call);
  void add_asm(tree statement);
};

void sink_list::add_store(tree lvalue, tree value) {
  use store = {
      STORE, 0, 0, TREE_TYPE(lvalue), kind_of_value(value), TREE_CODE(lvalue) == COMPONENT_REF};
  tree pointer = pointer_under(lvalue, &store);
  /* `*(weak_ref *)p = v` gets a barrier. It can only go wrong by running the hook of
     another set. */
  bool has_barrier = holds_references(store.type) || overlapped_union(lvalue);
  if (pointer && (!has_barrier || (chosen_barrier().calls_hooks() && holds_references(store.type))))
    add_use(pointer, TREE_TYPE(pointer), store);
}

/* Some calls get their barrier, or none, by the type that POINTER has there. That goes wrong if
   POINTER really is the address of slots. This gives that type for such a call, and otherwise null:

     qsort(longs, n, sizeof(long), compare)     it gets no barrier
     memcpy(doubles, from, n)                   nor does this
     memcpy((weak_ref *)p, from, n)             it runs the hooks of one set  */
tree trusted_type(tree pointer, const library_call &copy, const destination &found) {
  if (found.untyped)
    return NULL_TREE;
  if (found.slots.type)
    return chosen_barrier().calls_hooks() ? found.slots.stated : NULL_TREE;
  while (CONVERT_EXPR_P(pointer) && VOID_TYPE_P(TREE_TYPE(TREE_TYPE(pointer))) &&
         POINTER_TYPE_P(TREE_TYPE(TREE_OPERAND(pointer, 0))))
    pointer = TREE_OPERAND(pointer, 0);
  tree type = TREE_TYPE(TREE_TYPE(pointer));
  return copy.callee->effect == SORTS || SCALAR_FLOAT_TYPE_P(type) ? type : NULL_TREE;
}

/* Returns whether CALL is one of memcpy or the like. */
bool sink_list::add_library_call(tree call) {
  library_call copy;
  std::vector<tree *> destinations = destination_arguments(call, &copy);
  if (destinations.empty())
    return false;
  /* memset(p, 0, n) stores no reference. It matters only to a barrier that wants the old ones. */
  if (copy.callee->effect == WRITES_NO_POINTER && !chosen_barrier().has_pre_write_barrier())
    return true;
  use bytes = ANY_WORD;
  if (tree_fits_shwi_p(copy.size))
    bytes.end = MIN(tree_to_shwi(copy.size), UNBOUNDED);
  for (tree *pointer : destinations) {
    destination found = examine_destination(*pointer, copy);
    if (tree type = trusted_type(*pointer, copy, found))
      add_use(*pointer, build_pointer_type(type),
              {STORE, 0, MAX(int_size_in_bytes(type), 1), type, COPIED, false});
    /* With a `long *p`, `__atomic_store_n(p, k, order)` has no barrier, and counts as `*p = k`. */
    if (copy.atomic ? found.slots.type != NULL_TREE : !found.is_uncovered)
      continue;
    bytes.kind = copy.atomic ? STORE : COPY_INTO;
    add_use(*pointer, ptr_type_node, bytes);
    /* memcpy(buffer, p, n) takes references away unseen, unless the buffer is a local array or n is
       less than a word. */
    bytes.kind = COPY_FROM;
    if (!copy.atomic && copy.origin && bytes.end >= word_size() &&
        !is_address_of_automatic(*pointer))
      add_use(copy.origin, ptr_type_node, bytes);
  }
  return true;
}

void sink_list::add_call(tree call) {
  if (!CALL_EXPR_FN(call) || add_library_call(call))
    return;
  tree callee = get_callee_fndecl(call);
  tree *first = CALL_EXPR_ARGP(call);
  tree callee_type = TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(call)));
  const char *format = NULL;
  if (tree attribute = annotation(callee_type, "format"))
    format = IDENTIFIER_POINTER(TREE_VALUE(TREE_VALUE(attribute)));
  bool prints = format && strstr(format, "printf");
  tree declared = TYPE_ARG_TYPES(callee_type);
  tree parameter = callee && DECL_SAVED_TREE(callee) ? DECL_ARGUMENTS(callee) : NULL_TREE;
  for (int i = 0; i < call_expr_nargs(call); i++) {
    /* An argument for `...` is taken as a `void *` that goes out of sight. */
    tree type = parameter ? TREE_TYPE(parameter) : declared ? TREE_VALUE(declared) : ptr_type_node;
    if (TREE_CODE(type) == UNION_TYPE && TYPE_TRANSPARENT_AGGR(type))
      type = TREE_TYPE(first_field(type));
    /* free(p) and printf("%p", p) are harmless, but sscanf(text, "%p", p) is not. */
    bool untyped = POINTER_TYPE_P(type) && VOID_TYPE_P(TREE_TYPE(type));
    bool harmless = declared || format ? untyped && (declared ? is_trusted(callee) : prints)
                                       : is_trusted(callee);
    harmless |= (i == 0 && is_collectors_visitor(callee_type)) || is_fully_covered(call, i);
    if (!harmless &&
        (parameter || POINTER_TYPE_P(TREE_TYPE(first[i])) || TREE_CODE(first[i]) == CONSTRUCTOR))
      add_flow(first[i], type, parameter);
    declared = declared ? TREE_CHAIN(declared) : NULL_TREE;
    parameter = parameter ? DECL_CHAIN(parameter) : NULL_TREE;
  }
}

void sink_list::add_asm(tree statement) {
  for (tree output = ASM_OUTPUTS(statement); output; output = TREE_CHAIN(output))
    add_store(TREE_VALUE(output), NULL_TREE);
  /* asm("mov %1, (%0)" : : "r"(p), "r"(v) : "memory") may write through p. One with no
     text cannot. */
  tree text = ASM_STRING(statement);
  if (TREE_CODE(text) == STRING_CST && !*TREE_STRING_POINTER(text))
    return;
  for (tree clobber = ASM_CLOBBERS(statement); clobber; clobber = TREE_CHAIN(clobber))
    if (strcmp(TREE_STRING_POINTER(TREE_VALUE(clobber)), "memory") == 0)
      for (tree input = ASM_INPUTS(statement); input; input = TREE_CHAIN(input)) {
        tree type = TREE_TYPE(TREE_VALUE(input));
        if (POINTER_TYPE_P(type) && !TYPE_READONLY(TREE_TYPE(type)))
          add_use(TREE_VALUE(input), ptr_type_node, ANY_WORD);
      }
}

tree as_receiver(tree lvalue) {
  return TREE_CODE(lvalue) == PARM_DECL || TREE_CODE(lvalue) == RESULT_DECL || VAR_P(lvalue)
             ? lvalue
             : NULL_TREE;
}

void collect_sinks(tree node, sink_list *list) {
  list->location = TREE_CODE(node) == OMP_CLAUSE ? OMP_CLAUSE_LOCATION(node)
                                                 : EXPR_LOC_OR_LOC(node, list->location);
  switch (TREE_CODE(node)) {
  case MODIFY_EXPR:
  case INIT_EXPR: {
    tree target = TREE_OPERAND(node, 0);
    list->add_flow(TREE_OPERAND(node, 1), TREE_TYPE(target), as_receiver(target));
    list->add_store(target, TREE_OPERAND(node, 1));
    break;
  }
  case PREINCREMENT_EXPR:
  case PREDECREMENT_EXPR:
  case POSTINCREMENT_EXPR:
  case POSTDECREMENT_EXPR:
    if (tree variable = as_receiver(TREE_OPERAND(node, 0)))
      list->add_flow(node, TREE_TYPE(variable), variable);
    list->add_store(TREE_OPERAND(node, 0), NULL_TREE);
    break;
  case DECL_EXPR: {
    tree variable = DECL_EXPR_DECL(node);
    if (VAR_P(variable) && DECL_INITIAL(variable)) {
      if (DECL_NAME(variable) && !is_macro_temporary(variable))
        list->location = DECL_SOURCE_LOCATION(variable);
      list->add_flow(DECL_INITIAL(variable), TREE_TYPE(variable), variable);
    }
    break;
  }
  case CALL_EXPR:
    list->add_call(node);
    break;
  case OMP_CLAUSE: /* reduction(| : p[0 : n]), which GCC writes after the mark pass */
    if (OMP_CLAUSE_CODE(node) >= OMP_CLAUSE_REDUCTION &&
        OMP_CLAUSE_CODE(node) <= OMP_CLAUSE_IN_REDUCTION &&
        TREE_CODE(OMP_CLAUSE_DECL(node)) == MEM_REF)
      list->add_use(TREE_OPERAND(OMP_CLAUSE_DECL(node), 0), ptr_type_node, ANY_WORD);
    break;
  case ASM_EXPR:
    list->add_asm(node);
    break;
  default:
    break;
  }
}

} // namespace

displacement displacement_of(tree pointer) {
  switch (TREE_CODE(pointer)) {
  case POINTER_PLUS_EXPR:
  case PLUS_EXPR:
  case MINUS_EXPR: {
    tree amount = TREE_OPERAND(pointer, 1);
    return {TREE_CODE(pointer) == MINUS_EXPR ? -constant_part(amount) : constant_part(amount),
            TREE_CODE(amount) != INTEGER_CST};
  }
  case PREINCREMENT_EXPR:
  case PREDECREMENT_EXPR:
  case POSTINCREMENT_EXPR:
  case POSTDECREMENT_EXPR:
    return {0, true};
  default:
    return {};
  }
}

tree pointer_under(tree lvalue, use *bytes) {
  tree base = whole_of(lvalue);
  if (!INDIRECT_REF_P(base))
    return NULL_TREE;
  byte_range place = place_in_whole(lvalue);
  bytes->begin = place.begin;
  bytes->end = place.size < 0 ? UNBOUNDED : MIN(place.begin + place.size, UNBOUNDED);
  return TREE_OPERAND(base, 0);
}

std::vector<sink> sinks_of(tree function) {
  sink_list list = {{}, DECL_SOURCE_LOCATION(function)};
  for_each_node(DECL_SAVED_TREE(function), [&](tree node) { collect_sinks(node, &list); });
  return list.sinks;
}

std::vector<sink> sinks_of_initialiser(tree variable) {
  sink_list list = {{}, DECL_SOURCE_LOCATION(variable)};
  if (DECL_INITIAL(variable) && DECL_INITIAL(variable) != error_mark_node)
    list.add_flow(DECL_INITIAL(variable), TREE_TYPE(variable), variable);
  return list.sinks;
}

} // namespace g1wb
