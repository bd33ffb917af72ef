/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "escapes.h"

#include "annotations.h"
#include "destinations.h"
#include "slots.h"
#include "writers.h"

namespace g1wb {

namespace {

/* A place that a pointer flows into, and may be written through from. */
struct sink {
  location_t location;
  tree value;
  tree type;     /* the pointer's type there */
  tree receiver; /* the local variable or parameter that gets it, if that is known */
  bool written;  /* the write is right here */
};

struct sink_list {
  std::vector<sink> sinks;
  location_t location; /* of the latest expression that had one */

  void add(tree value, tree type, tree receiver = NULL_TREE, bool written = false) {
    if (TREE_CODE(value) == CONSTRUCTOR) {
      for (unsigned i = 0; i < CONSTRUCTOR_NELTS(value); i++)
        add(CONSTRUCTOR_ELT(value, i)->value, TREE_TYPE(CONSTRUCTOR_ELT(value, i)->value));
    } else if (POINTER_TYPE_P(type)) {
      sinks.push_back({location, value, type, receiver, written});
    }
  }

  void add_write(tree lvalue) {
    while (handled_component_p(lvalue))
      lvalue = TREE_OPERAND(lvalue, 0);
    if (INDIRECT_REF_P(lvalue) || TREE_CODE(lvalue) == MEM_REF)
      add(TREE_OPERAND(lvalue, 0), TREE_TYPE(TREE_OPERAND(lvalue, 0)), NULL_TREE, true);
  }

  void add_call(tree call);
  void add_asm(tree statement);
};

/* Whether what FUNCTION does with a `void *` is known to be covered or harmless. */
bool is_trusted(tree function) {
  return function && (fndecl_built_in_p(function) || has_prefix(name_of(function), "g1wb_"));
}

void sink_list::add_call(tree call) {
  if (!CALL_EXPR_FN(call))
    return;
  tree callee = get_callee_fndecl(call);
  tree *first = CALL_EXPR_ARGP(call);
  writer_call writer;
  if (match_writer(callee, {first, first + call_expr_nargs(call)}, &writer))
    return;

  tree callee_type = TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(call)));
  const char *format = NULL;
  if (tree attribute = annotation(callee_type, "format"))
    format = IDENTIFIER_POINTER(TREE_VALUE(TREE_VALUE(attribute)));
  bool prints = format && strstr(format, "printf");
  tree declared = TYPE_ARG_TYPES(callee_type);
  tree parameter = callee && DECL_SAVED_TREE(callee) ? DECL_ARGUMENTS(callee) : NULL_TREE;
  for (int i = 0; i < call_expr_nargs(call); i++) {
    /* What a variadic function makes of an argument cannot be seen. */
    tree type = declared ? TREE_VALUE(declared) : ptr_type_node;
    bool untyped = POINTER_TYPE_P(type) && VOID_TYPE_P(TREE_TYPE(type));
    bool harmless = declared || format ? untyped && (declared ? is_trusted(callee) : prints)
                                       : is_trusted(callee);
    if (!harmless && POINTER_TYPE_P(TREE_TYPE(first[i])))
      add(first[i], type, parameter);
    declared = declared ? TREE_CHAIN(declared) : NULL_TREE;
    parameter = parameter ? DECL_CHAIN(parameter) : NULL_TREE;
  }
}

void sink_list::add_asm(tree statement) {
  for (tree output = ASM_OUTPUTS(statement); output; output = TREE_CHAIN(output))
    add_write(TREE_VALUE(output));
  /* An asm that is more than a compiler barrier, and clobbers memory, may write through inputs. */
  tree text = ASM_STRING(statement);
  if (TREE_CODE(text) == STRING_CST && !*TREE_STRING_POINTER(text))
    return;
  for (tree clobber = ASM_CLOBBERS(statement); clobber; clobber = TREE_CHAIN(clobber))
    if (strcmp(TREE_STRING_POINTER(TREE_VALUE(clobber)), "memory") == 0)
      for (tree input = ASM_INPUTS(statement); input; input = TREE_CHAIN(input)) {
        tree type = TREE_TYPE(TREE_VALUE(input));
        if (POINTER_TYPE_P(type) && !TYPE_READONLY(TREE_TYPE(type)))
          add(TREE_VALUE(input), ptr_type_node, NULL_TREE, true);
      }
}

tree as_receiver(tree lvalue) {
  bool is_local = TREE_CODE(lvalue) == PARM_DECL || (VAR_P(lvalue) && !is_global_var(lvalue));
  return is_local && !TREE_ADDRESSABLE(lvalue) ? lvalue : NULL_TREE;
}

tree collect_sinks(tree *node, int *, void *data) {
  sink_list *list = static_cast<sink_list *>(data);
  list->location = EXPR_LOC_OR_LOC(*node, list->location);
  switch (TREE_CODE(*node)) {
  case MODIFY_EXPR:
  case INIT_EXPR: {
    tree target = TREE_OPERAND(*node, 0);
    list->add(TREE_OPERAND(*node, 1), TREE_TYPE(target), as_receiver(target));
    list->add_write(target);
    break;
  }
  case PREINCREMENT_EXPR:
  case PREDECREMENT_EXPR:
  case POSTINCREMENT_EXPR:
  case POSTDECREMENT_EXPR:
    list->add_write(TREE_OPERAND(*node, 0));
    break;
  case DECL_EXPR: {
    tree variable = DECL_EXPR_DECL(*node);
    if (VAR_P(variable) && DECL_INITIAL(variable))
      list->add(DECL_INITIAL(variable), TREE_TYPE(variable), as_receiver(variable));
    break;
  }
  case CALL_EXPR:
    list->add_call(*node);
    break;
  case ASM_EXPR:
    list->add_asm(*node);
    break;
  default:
    break;
  }
  return NULL_TREE;
}

std::vector<sink> sinks_of(tree function) {
  sink_list list = {{}, DECL_SOURCE_LOCATION(function)};
  walk_tree_without_duplicates(&DECL_SAVED_TREE(function), collect_sinks, &list);
  return list.sinks;
}

bool derives_from(tree pointer, tree variable) {
  if (TREE_CODE(pointer) == ADDR_EXPR) {
    tree base = get_base_address(TREE_OPERAND(pointer, 0));
    return base && INDIRECT_REF_P(base) && derives_from(TREE_OPERAND(base, 0), variable);
  }
  if (TREE_CODE(pointer) == POSTINCREMENT_EXPR || TREE_CODE(pointer) == PREINCREMENT_EXPR ||
      TREE_CODE(pointer) == POSTDECREMENT_EXPR || TREE_CODE(pointer) == PREDECREMENT_EXPR ||
      TREE_CODE(pointer) == MODIFY_EXPR)
    return derives_from(TREE_OPERAND(pointer, 0), variable);
  for (tree source : pointer_sources(pointer))
    if (derives_from(source, variable))
      return true;
  return pointer == variable;
}

tree find_writer_of(tree *node, int *, void *variable) {
  if (TREE_CODE(*node) != CALL_EXPR)
    return NULL_TREE;
  tree *first = CALL_EXPR_ARGP(*node);
  writer_call call;
  if (match_writer(get_callee_fndecl(*node), {first, first + call_expr_nargs(*node)}, &call))
    for (int position : {call.callee->destination, call.callee->second})
      if (position != NO_ARGUMENT && derives_from(first[position], static_cast<tree>(variable)))
        return *node;
  return NULL_TREE;
}

/* Follows a pointer through local variables, and into the functions defined so far. */
bool could_be_written(const sink &place) {
  if (place.written || TYPE_READONLY(TREE_TYPE(place.type)))
    return place.written;
  tree variable = place.receiver ? as_receiver(place.receiver) : NULL_TREE;
  if (!variable || DECL_NONLOCAL(variable) || !DECL_SAVED_TREE(DECL_CONTEXT(variable)))
    return true;

  static std::map<unsigned, bool> known;
  auto entry = known.emplace(DECL_UID(variable), false); /* a cycle adds no write */
  if (entry.second) {
    tree function = DECL_CONTEXT(variable);
    bool written =
        walk_tree_without_duplicates(&DECL_SAVED_TREE(function), find_writer_of, variable);
    for (const sink &next : sinks_of(function))
      written = written || (derives_from(next.value, variable) && could_be_written(next));
    entry.first->second = written;
  }
  return entry.first->second;
}

/* Whether a FROM, seen as a TO, has slots that can be written as plain memory. */
bool view_loses_slots(tree from, tree to) {
  from = strip_array_types(from);
  to = strip_array_types(to);
  if (is_slot_type(from))
    return !holds_references(to) && !TYPE_READONLY(to);
  if (POINTER_TYPE_P(from) && POINTER_TYPE_P(to))
    return !VOID_TYPE_P(TREE_TYPE(to)) && view_loses_slots(TREE_TYPE(from), TREE_TYPE(to));
  /* Casts between structs, and to bytes, are how C spells inheritance and allocation. */
  return holds_references(from) && POINTER_TYPE_P(to) && !is_slot_type(to) && !TYPE_READONLY(to);
}

bool conversion_loses_slots(tree from, tree to) {
  return POINTER_TYPE_P(from) && POINTER_TYPE_P(to) && !VOID_TYPE_P(TREE_TYPE(to)) &&
         view_loses_slots(TREE_TYPE(from), TREE_TYPE(to));
}

/* Whether calling an ACTUAL function as if it were a DECLARED one loses an annotation. */
bool call_loses_slots(tree actual, tree declared) {
  tree taken = TYPE_ARG_TYPES(actual);
  for (tree given = TYPE_ARG_TYPES(declared); given && taken; given = TREE_CHAIN(given)) {
    if (conversion_loses_slots(TREE_VALUE(given), TREE_VALUE(taken)))
      return true;
    taken = TREE_CHAIN(taken);
  }
  return conversion_loses_slots(TREE_TYPE(actual), TREE_TYPE(declared));
}

/* Whether POINTER, which goes to PLACE, is or comes from a slot's address that PLACE misreads. */
bool escapes(tree pointer, const sink &place) {
  tree to = TREE_TYPE(place.type);
  bool is_address = TREE_CODE(pointer) == ADDR_EXPR;
  tree from = is_address                           ? TREE_TYPE(TREE_OPERAND(pointer, 0))
              : POINTER_TYPE_P(TREE_TYPE(pointer)) ? TREE_TYPE(TREE_TYPE(pointer))
                                                   : void_type_node;
  if (TREE_CODE(from) == FUNCTION_TYPE && TREE_CODE(to) == FUNCTION_TYPE &&
      call_loses_slots(from, to))
    return true;

  std::vector<tree> sources = pointer_sources(pointer);
  if (!view_loses_slots(from, to))
    return std::any_of(sources.begin(), sources.end(),
                       [&](tree source) { return escapes(source, place); });

  while (CONVERT_EXPR_P(pointer) || TREE_CODE(pointer) == POINTER_PLUS_EXPR)
    pointer = TREE_OPERAND(pointer, 0);
  tree object = TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : NULL_TREE;
  if (object && holds_references(TREE_TYPE(object)) && auto_var_p(get_base_address(object)))
    return false; /* it would get no barrier anyway */
  if (VOID_TYPE_P(to) && !place.written && !(object && is_slot_type(TREE_TYPE(object))))
    return false; /* a whole array */
  bool only_an_address = VOID_TYPE_P(to) || int_size_in_bytes(to) == 1;
  return !only_an_address || could_be_written(place);
}

void warn(location_t location, tree type) {
  auto_diagnostic_group group;
  location = user_location(location);
  if (warning_at(location, 0,
                 "g1wb: the address of a reference slot loses its annotation here, and a write "
                 "through %qT gets no barrier",
                 type))
    inform(location, "point to the annotated type, or to %<const%>; or wrap the address in "
                     "%<G1WB_UNCHECKED%> and call %<g1wb_post_range%> after writing");
}

void check_sinks(const std::vector<sink> &sinks) {
  for (const sink &place : sinks)
    if (escapes(place.value, place))
      warn(place.location, place.type);
}

} // namespace

void check_escapes_in_function(tree function) {
  if (annotation(function, ATTR_NO_BARRIER) || annotation(function, ATTR_HOOK))
    return;
  /* C lets a definition drop an annotation that its prototype has. */
  tree declared = TYPE_ARG_TYPES(TREE_TYPE(function));
  for (tree parameter = DECL_ARGUMENTS(function); parameter && declared;
       parameter = DECL_CHAIN(parameter), declared = TREE_CHAIN(declared))
    if (conversion_loses_slots(TREE_VALUE(declared), TREE_TYPE(parameter)))
      warn(DECL_SOURCE_LOCATION(parameter), TREE_TYPE(parameter));
  check_sinks(sinks_of(function));
}

void check_escapes_in_global(tree variable) {
  sink_list list = {{}, DECL_SOURCE_LOCATION(variable)};
  if (DECL_INITIAL(variable) && DECL_INITIAL(variable) != error_mark_node)
    list.add(DECL_INITIAL(variable), TREE_TYPE(variable));
  check_sinks(list.sinks);
}

} // namespace g1wb
