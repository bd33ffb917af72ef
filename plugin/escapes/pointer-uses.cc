/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "escapes/pointer-uses.h"

#include "front/casts.h"
#include "types/annotations.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* Past this many uses of a variable, further ones lose their offsets and types. That also ends the
   search where functions pass `p + 1` to each other. */
const size_t MOST_EXACT_USES = 64;

/* A variable's value, displaced, goes to a sink. */
struct edge_to_sink {
  tree variable;
  displacement shift;
  const sink *place;
};

void list_origins(tree pointer, displacement shift, const sink *place,
                  std::vector<edge_to_sink> *edges) {
  use member;
  tree base = TREE_CODE(pointer) == ADDR_EXPR ? pointer_under(TREE_OPERAND(pointer, 0), &member)
                                              : NULL_TREE;
  tree callee = TREE_CODE(pointer) == CALL_EXPR ? get_callee_fndecl(pointer) : NULL_TREE;
  if (base) {
    bool is_fixed =
        member.end - member.begin == int_size_in_bytes(TREE_TYPE(TREE_OPERAND(pointer, 0)));
    list_origins(base, shift + displacement{member.begin, !is_fixed}, place, edges);
  } else if (TREE_CODE(pointer) == MODIFY_EXPR) {
    list_origins(TREE_OPERAND(pointer, 0), shift, place, edges);
  } else if (callee && DECL_SAVED_TREE(callee)) {
    edges->push_back({DECL_RESULT(callee), shift, place});
  } else if (DECL_P(pointer)) {
    bool advances = pointer == place->receiver && (shift.bytes || shift.varies);
    edges->push_back({pointer, advances ? displacement{0, true} : shift, place});
  } else {
    for (tree source : pointer_sources(pointer))
      list_origins(source, shift + displacement_of(pointer), place, edges);
  }
}

/* `struct header *header = payload; header -= 1;` is used only after that step. */
bool steps_back_to_header(const sink &place) {
  tree step = place.value;
  if (!place.receiver || TREE_CODE(view_at(place)) != RECORD_TYPE)
    return false;
  return TREE_CODE(step) == PREDECREMENT_EXPR || TREE_CODE(step) == POSTDECREMENT_EXPR ||
         (TREE_CODE(step) == POINTER_PLUS_EXPR && TREE_OPERAND(step, 0) == place.receiver &&
          displacement_of(step).bytes < 0);
}

/* Whether code that is not seen here can get the value of VARIABLE. */
bool is_exposed(tree variable) {
  if (TREE_CODE(variable) == RESULT_DECL)
    return TREE_PUBLIC(DECL_CONTEXT(variable)) && !DECL_EXTERNAL(DECL_CONTEXT(variable));
  return TREE_ADDRESSABLE(variable) || DECL_NONLOCAL(variable) || TREE_PUBLIC(variable);
}

} // namespace

tree view_at(const sink &place) {
  return POINTER_TYPE_P(place.type) ? strip_array_types(TREE_TYPE(place.type)) : void_type_node;
}

use_finder::use_finder(const std::vector<sink> &sinks) {
  std::vector<edge_to_sink> edges;
  for (const sink &place : sinks)
    if (steps_back_to_header(place))
      m_header_pointers.insert(place.receiver);
    else
      list_origins(place.value, {}, &place, &edges);
  std::multimap<tree, size_t> edges_into;
  std::set<size_t> pending;
  for (size_t i = 0; i < edges.size(); i++) {
    edges_into.emplace(edges[i].place->receiver, i);
    pending.insert(i);
  }
  while (!pending.empty()) {
    const edge_to_sink &next = edges[*pending.begin()];
    pending.erase(pending.begin());
    bool changed = false;
    for (const use &found : uses_at(*next.place))
      changed |= add(next.variable, next.shift.applied_to(found));
    auto affected = edges_into.equal_range(next.variable);
    for (auto i = affected.first; changed && i != affected.second; ++i)
      pending.insert(i->second);
  }
}

bool use_finder::add(tree variable, use found) {
  std::vector<use> &known = m_uses[variable];
  if (std::count(known.begin(), known.end(), found))
    return false;
  if (known.size() >= MOST_EXACT_USES) {
    found.begin = 0;
    found.end = UNBOUNDED;
    if (found.is_member)
      found.type = integer_type_node;
    if (std::count(known.begin(), known.end(), found))
      return false;
  }
  known.push_back(found);
  return true;
}

std::vector<use> use_finder::uses_at(const sink &place) const {
  if (m_header_pointers.count(place.receiver))
    return {};
  auto summary = m_uses.find(place.receiver);
  std::vector<use> all = summary == m_uses.end() ? std::vector<use>() : summary->second;
  if (!place.receiver || is_exposed(place.receiver))
    all.push_back(place.here);

  tree function = place.receiver ? decl_function_context(place.receiver) : NULL_TREE;
  bool is_plain_on_purpose =
      annotation(function, ATTR_NO_BARRIER) || annotation(function, ATTR_HOOK);
  tree view = view_at(place);
  std::vector<use> kept;
  for (use found : all) {
    if (is_plain_on_purpose && found.kind != COPY_FROM)
      found = place.here;
    else if (is_plain_on_purpose)
      continue;
    /* A pointer that shows its references is checked anew wherever it loses them. */
    if (holds_references(view)
            ? found.kind == STORE && (found.is_member || holds_references(found.type))
        : found.kind == OUT_OF_SIGHT ? POINTER_TYPE_P(place.type) && !TYPE_READONLY(view)
                                     : true)
      kept.push_back(found);
  }
  return kept;
}

} // namespace g1wb
