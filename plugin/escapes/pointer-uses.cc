/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Passes each use back from a sink to the variables that flow into it, until nothing changes. */
#include "escapes/pointer-uses.h"

#include "base/pointer-steps.h"
#include "types/annotations.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* Past this many uses of a variable, further ones lose their offsets and types. That also ends the
   search where functions pass `p + 1` to each other. */
const size_t MOST_EXACT_USES = 64;

/* `q = p + 2` is an edge from p to the sink q, with a shift of two elements. */
struct edge_to_sink {
  tree variable;
  displacement shift;
  const sink *place;
};

/* Appends an edge from each variable that POINTER is made from. */
void list_origins(tree pointer, displacement shift, const sink *place,
                  std::vector<edge_to_sink> *edges) {
  use member;
  tree base = TREE_CODE(pointer) == ADDR_EXPR ? pointer_under(TREE_OPERAND(pointer, 0), &member)
                                              : NULL_TREE;
  tree callee = TREE_CODE(pointer) == CALL_EXPR ? get_callee_fndecl(pointer) : NULL_TREE;
  if (base) { /* &p->member, or &p->items[i] with a shift that varies */
    bool is_fixed =
        member.end - member.begin == int_size_in_bytes(TREE_TYPE(TREE_OPERAND(pointer, 0)));
    list_origins(base, shift + displacement{member.begin, !is_fixed}, place, edges);
  } else if (TREE_CODE(pointer) == MODIFY_EXPR) { /* use(p = q) */
    list_origins(TREE_OPERAND(pointer, 0), shift, place, edges);
  } else if (callee && DECL_SAVED_TREE(callee)) { /* use(helper()) */
    edges->push_back({DECL_RESULT(callee), shift, place});
  } else if (DECL_P(pointer)) {
    /* `p = p + 1` may run any number of times. */
    bool advances = pointer == place->receiver && (shift.bytes || shift.varies);
    edges->push_back({pointer, advances ? displacement{0, true} : shift, place});
  } else {
    for (tree source : pointer_sources(pointer))
      list_origins(source, shift + displacement_of(pointer), place, edges);
  }
}

/* Whether PLACE is the step in `struct header *header = payload; header -= 1;`. Such a variable is
   taken to be used only after it, so that `header->size = n` is no write to the payload. */
bool steps_back_to_header(const sink &place) {
  tree step = place.value;
  if (!place.receiver || TREE_CODE(view_at(place)) != RECORD_TYPE)
    return false;
  return TREE_CODE(step) == PREDECREMENT_EXPR || TREE_CODE(step) == POSTDECREMENT_EXPR ||
         (TREE_CODE(step) == POINTER_PLUS_EXPR && TREE_OPERAND(step, 0) == place.receiver &&
          displacement_of(step).bytes < 0);
}

/* Whether code that is not seen here can get the value of VARIABLE: it is an extern variable, the
   result of an extern function, or passed on as in `library(&p)`. */
bool is_exposed(tree variable) {
  if (TREE_CODE(variable) == RESULT_DECL)
    return TREE_PUBLIC(DECL_CONTEXT(variable)) && !DECL_EXTERNAL(DECL_CONTEXT(variable));
  return TREE_ADDRESSABLE(variable) || DECL_NONLOCAL(variable) || TREE_PUBLIC(variable);
}

/* Whether the use FOUND, of a pointer that has reached PLACE, counts against its origins. */
bool counts_at(const sink &place, const use &found) {
  /* After `struct node *n = p;` a `library((long *)n)` gets its own warning, at that cast. What
     remains is `n->name = s` or `n->next = v`, which are wrong if p is of another type. */
  tree view = view_at(place);
  if (holds_references(view))
    return found.kind == STORE && (found.is_member || holds_references(found.type));
  /* A library is trusted not to write through a `const void *` or a `uintptr_t`. */
  return found.kind != OUT_OF_SIGHT || (POINTER_TYPE_P(place.type) && !TYPE_READONLY(view));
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
    /* `p->name = s` at an unknown offset would be reported for any struct with a slot. So it counts
       as the store of a number, which is quiet for a struct. */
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

  /* `G1WB_NO_BARRIER void move(void *p)` writes plainly on purpose, so it counts as a library.
     Its `memcpy(to, p, n)` is no use of p at all, since reading was never the danger there. */
  bool is_like_library = place.receiver && has_barriers_off(decl_function_context(place.receiver));
  std::vector<use> kept;
  for (use found : all) {
    if (is_like_library && found.kind == COPY_FROM)
      continue;
    if (is_like_library)
      found = place.here;
    if (counts_at(place, found))
      kept.push_back(found);
  }
  return kept;
}

} // namespace g1wb
