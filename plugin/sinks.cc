/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "sinks.h"

#include "annotations.h"
#include "arguments.h"
#include "destinations.h"
#include "slots.h"
#include "writers.h"

namespace g1wb {

namespace {

struct sink_list {
  std::vector<sink> sinks;
  location_t location; /* of the latest expression that had one */

  void add(tree value, tree type, tree receiver = NULL_TREE, bool written = false) {
    if (TREE_CODE(value) == CONSTRUCTOR) {
      for (unsigned i = 0; i < CONSTRUCTOR_NELTS(value); i++)
        add(CONSTRUCTOR_ELT(value, i)->value, TREE_TYPE(CONSTRUCTOR_ELT(value, i)->value));
    } else if (TREE_TYPE(value) && type && POINTER_TYPE_P(type)) {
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
  std::vector<tree *> destinations = writer_destinations(call, &writer);
  for (tree *destination : destinations)
    if (!is_known_destination(*destination, writer.size) &&
        (writer.callee->effect != WRITES_NO_POINTER || options.satb))
      add(*destination, ptr_type_node, NULL_TREE, true);
  if (!destinations.empty())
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
    tree type = parameter ? TREE_TYPE(parameter) : declared ? TREE_VALUE(declared) : ptr_type_node;
    if (TREE_CODE(type) == UNION_TYPE && TYPE_TRANSPARENT_AGGR(type))
      type = TREE_TYPE(first_field(type));
    bool untyped = POINTER_TYPE_P(type) && VOID_TYPE_P(TREE_TYPE(type));
    bool harmless = declared || format ? untyped && (declared ? is_trusted(callee) : prints)
                                       : is_trusted(callee);
    if (!harmless && (POINTER_TYPE_P(TREE_TYPE(first[i])) || TREE_CODE(first[i]) == CONSTRUCTOR))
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
  list->location = TREE_CODE(*node) == OMP_CLAUSE ? OMP_CLAUSE_LOCATION(*node)
                                                  : EXPR_LOC_OR_LOC(*node, list->location);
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
  case OMP_CLAUSE: /* GCC writes a reduction's result after the tag pass */
    if (OMP_CLAUSE_CODE(*node) >= OMP_CLAUSE_REDUCTION &&
        OMP_CLAUSE_CODE(*node) <= OMP_CLAUSE_IN_REDUCTION &&
        TREE_CODE(OMP_CLAUSE_DECL(*node)) == MEM_REF)
      list->add(TREE_OPERAND(OMP_CLAUSE_DECL(*node), 0), ptr_type_node, NULL_TREE, true);
    break;
  case ASM_EXPR:
    list->add_asm(*node);
    break;
  default:
    break;
  }
  return NULL_TREE;
}

/* Appends the variables that POINTER may be computed from. */
void list_origins(tree pointer, std::vector<tree> *variables) {
  switch (TREE_CODE(pointer)) {
  case ADDR_EXPR: {
    tree base = get_base_address(TREE_OPERAND(pointer, 0));
    if (base && INDIRECT_REF_P(base))
      list_origins(TREE_OPERAND(base, 0), variables);
    break;
  }
  case PREINCREMENT_EXPR:
  case PREDECREMENT_EXPR:
  case POSTINCREMENT_EXPR:
  case POSTDECREMENT_EXPR:
  case MODIFY_EXPR:
    list_origins(TREE_OPERAND(pointer, 0), variables);
    break;
  default:
    if (DECL_P(pointer))
      variables->push_back(pointer);
    for (tree source : pointer_sources(pointer))
      list_origins(source, variables);
  }
}

/* By UID, since GCC may collect the trees. A variable that is absent is only read. */
std::map<unsigned, fate> fates;

/* Settles the fates of all of FUNCTION's variables, once. */
void survey(tree function) {
  static std::set<unsigned> surveyed;
  if (!surveyed.insert(DECL_UID(function)).second)
    return;
  std::vector<std::pair<tree, sink>> flows;
  for (const sink &place : sinks_of(function)) {
    std::vector<tree> variables;
    list_origins(place.value, &variables);
    for (tree variable : variables)
      flows.push_back({variable, place});
  }
  /* Backwards, since a pointer mostly flows forwards. */
  for (bool changed = true; changed;) {
    changed = false;
    for (auto flow = flows.rbegin(); flow != flows.rend(); ++flow) {
      fate found = fate_of(flow->second);
      if (found > fates[DECL_UID(flow->first)]) {
        fates[DECL_UID(flow->first)] = found;
        changed = true;
      }
    }
  }
}

} // namespace

std::vector<sink> sinks_of(tree function) {
  sink_list list = {{}, DECL_SOURCE_LOCATION(function)};
  walk_tree_without_duplicates(&DECL_SAVED_TREE(function), collect_sinks, &list);
  return list.sinks;
}

std::vector<sink> sinks_of_initialiser(tree variable) {
  sink_list list = {{}, DECL_SOURCE_LOCATION(variable)};
  if (DECL_INITIAL(variable) && DECL_INITIAL(variable) != error_mark_node)
    list.add(DECL_INITIAL(variable), TREE_TYPE(variable));
  return list.sinks;
}

fate fate_of(const sink &place) {
  tree pointee = TREE_TYPE(place.type);
  if (holds_references(pointee))
    return ONLY_READ;
  if (place.written)
    return WRITTEN_PLAINLY;
  tree variable = place.receiver ? as_receiver(place.receiver) : NULL_TREE;
  tree function = variable ? DECL_CONTEXT(variable) : NULL_TREE;
  if (function && (annotation(function, ATTR_NO_BARRIER) || annotation(function, ATTR_HOOK)))
    return OUT_OF_SIGHT; /* it writes plainly on purpose */
  fate result = OUT_OF_SIGHT;
  if (function && DECL_SAVED_TREE(function) && !DECL_NONLOCAL(variable)) {
    survey(function);
    result = fates[DECL_UID(variable)];
  }
  return result == OUT_OF_SIGHT && TYPE_READONLY(pointee) ? ONLY_READ : result;
}

} // namespace g1wb
