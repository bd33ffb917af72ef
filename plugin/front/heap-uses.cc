/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks at GENERIC, where slots still have their types. */
#include "front/heap-uses.h"

#include "base/arguments.h"
#include "base/runtime-symbols.h"
#include "base/walks.h"
#include "types/foreign-calls.h"
#include "types/slots.h"
#include "types/word-kinds.h"

namespace g1wb {

namespace {

const char NOTE_HEAP_USES[] = "g1wb heap uses";

void set_heap_uses(tree function, unsigned uses) {
  DECL_ATTRIBUTES(function) =
      tree_cons(get_identifier(NOTE_HEAP_USES), build_tree_list(NULL_TREE, size_int(uses)),
                DECL_ATTRIBUTES(function));
}

unsigned uses_of_call(tree callee) {
  static const std::set<std::string> attaching = {"g1wb_gc_attach", "g1wb_gc_detach",
                                                  "g1wb_gc_init"};
  static const std::set<std::string> harmless = {"g1wb_gc_blocking", "g1wb_gc_read_counter",
                                                 "g1wb_gc_add_roots", "g1wb_gc_remove_roots"};
  if (!DECL_SAVED_TREE(callee) && !is_of_system(callee) && !has_prefix(name_of(callee), "g1wb"))
    return gives_pointers(TREE_TYPE(callee)) ? G1WB_USES_RESULTS : 0;
  if (!has_prefix(name_of(callee), "g1wb_gc_") || harmless.count(name_of(callee)))
    return 0;
  return attaching.count(name_of(callee)) ? G1WB_USES_ATTACHING : G1WB_USES_SLOTS;
}

bool uses_slot(tree node) {
  if (TREE_CODE(node) == CALL_EXPR)
    return reference_annotation(TREE_TYPE(node));
  if (TREE_CODE(node) == MODIFY_EXPR && AGGREGATE_TYPE_P(TREE_TYPE(node)))
    return holds_references(TREE_TYPE(node));
  tree base = REFERENCE_CLASS_P(node) || VAR_P(node) ? get_base_address(node) : NULL_TREE;
  return base && (!DECL_P(base) || is_global_var(base)) && reference_annotation(TREE_TYPE(node));
}

/* CALLERS has those of each function. */
void spread(const std::map<tree, std::vector<tree>> &callers) {
  std::vector<tree> changed;
  for (const auto &entry : callers)
    changed.push_back(entry.first);
  while (!changed.empty()) {
    auto entry = callers.find(changed.back());
    changed.pop_back();
    if (entry == callers.end())
      continue;
    for (tree caller : entry->second)
      if (heap_uses_of(caller) && heap_uses_of(entry->first) & ~heap_uses_of(caller)) {
        set_heap_uses(caller, heap_uses_of(caller) | heap_uses_of(entry->first));
        changed.push_back(caller);
      }
  }
}

} // namespace

bool gives_pointers(tree function_type) {
  for (tree list = TYPE_ARG_TYPES(function_type); list; list = TREE_CHAIN(list))
    if (POINTER_TYPE_P(TREE_VALUE(list)) && POINTER_TYPE_P(TREE_TYPE(TREE_VALUE(list))) &&
        !TYPE_READONLY(TREE_TYPE(TREE_VALUE(list))))
      return true;
  return has_pointers(TREE_TYPE(function_type));
}

unsigned heap_uses_of(tree function) {
  tree note = annotation(function, NOTE_HEAP_USES);
  return note ? tree_to_uhwi(TREE_VALUE(TREE_VALUE(note))) : 0;
}

void note_heap_uses(const std::vector<tree> &functions) {
  if (options.gc == GC_OFF)
    return;
  viewing_slots view(REFERENCES_ONLY);
  std::map<tree, std::vector<tree>> callers;
  for (tree function : functions) {
    unsigned uses = G1WB_USES_WORDS | (options.gc == GC_PLAIN ? G1WB_USES_NUMBERS : 0);
    for_each_node(DECL_SAVED_TREE(function), [&](tree node) {
      tree callee = TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
      uses |= (uses_slot(node) ? G1WB_USES_SLOTS : 0) | (callee ? uses_of_call(callee) : 0);
      if (TREE_CODE(node) == CALL_EXPR && !callee && CALL_EXPR_FN(node) &&
          gives_pointers(TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(node)))))
        uses |= G1WB_USES_RESULTS;
      if (callee)
        callers[callee].push_back(function);
    });
    set_heap_uses(function, uses);
  }
  spread(callers);
}

void spread_heap_uses() {
  std::map<tree, std::vector<tree>> callers;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
      callers[node->decl].push_back(call->caller->decl);
  spread(callers);
}

void announce_jumps(tree function) {
  if (options.gc == GC_OFF)
    return;
  for_each_node(DECL_SAVED_TREE(function), [](tree node) {
    tree callee = TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
    if (callee && fndecl_built_in_p(callee, BUILT_IN_LONGJMP)) {
      tree &buffer = CALL_EXPR_ARG(node, 0);
      buffer =
          build2(COMPOUND_EXPR, TREE_TYPE(buffer), runtime::g1wb_gc_will_jump_.call({}), buffer);
    }
  });
}

} // namespace g1wb
