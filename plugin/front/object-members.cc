/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Walks the members of each object, and of the buffers that it owns. */
#include "front/object-members.h"

#include "base/arguments.h"
#include "base/unit-facts.h"
#include "base/walks.h"
#include "front/declarations.h"
#include "types/slots.h"

namespace g1wb {

namespace {

const char RECORDS[] = "structs and unions";

/* What the pointer DECL, or each element of it, leads to. Null if it is no pointer. */
tree pointee_of(tree decl) {
  tree type = strip_array_types(TREE_TYPE(decl));
  return POINTER_TYPE_P(type) ? strip_array_types(TREE_TYPE(type)) : NULL_TREE;
}

bool is_annotated(tree decl, const char *name) {
  tree type = strip_array_types(TREE_TYPE(decl));
  return can_be_reference(type) && annotation(type, name);
}

void check_pointee(tree decl) {
  tree pointee = pointee_of(decl);
  if (pointee && chosen_barrier().calls_hooks() && !chosen_barrier().takes_exposures() &&
      reference_annotation(strip_array_types(TREE_TYPE(decl))) && holds_roots(pointee)) {
    auto_diagnostic_group group;
    error_at(DECL_SOURCE_LOCATION(decl),
             "g1wb: %qD refers to a collected object that has a %<G1WB_ROOTS%> struct in it", decl);
    inform(DECL_SOURCE_LOCATION(decl),
           "stores into that would run no hook; remove the annotation from its type");
  }
  for (const char *name : {ATTR_OWNED, ATTR_ROOTS}) {
    if (!pointee || !is_annotated(decl, name) ||
        !(is_object_type(pointee) || (name == ATTR_OWNED && is_roots_type(pointee))))
      continue;
    auto_diagnostic_group group;
    error_at(DECL_SOURCE_LOCATION(decl), "g1wb: %qs on %qD contradicts the %qs on %qT",
             macro_name(name).c_str(), decl, is_object_type(pointee) ? "G1WB_OBJECT" : "G1WB_ROOTS",
             pointee);
    inform(DECL_SOURCE_LOCATION(decl), is_object_type(pointee)
                                           ? "a pointer to a collected object is %<G1WB_REF%>"
                                           : "a pointer to roots needs no annotation");
  }
}

bool leads_to_unclaimed_slots(tree member) {
  tree type = strip_array_types(TREE_TYPE(member)), pointee = pointee_of(member);
  return pointee && holds_references(pointee) && !is_slot_type(type) && !TYPE_READONLY(pointee) &&
         !is_annotated(member, ATTR_ROOTS) && !is_annotated(member, ATTR_BORROWED) &&
         !is_object_type(pointee) && !is_roots_type(pointee) && !is_state_pointer(type);
}

/* TYPE lies in an object, or in a buffer that one owns. */
void check_part_of_object(tree type, std::set<tree> *checked) {
  type = TYPE_MAIN_VARIANT(strip_array_types(type));
  if (!RECORD_OR_UNION_TYPE_P(type) || !checked->insert(type).second)
    return;
  for (tree member : members_of(type)) {
    location_t location = DECL_SOURCE_LOCATION(member);
    system_header_warnings shown;
    auto_diagnostic_group group;
    if (leads_to_unclaimed_slots(member) &&
        warning_at(location, 0,
                   "g1wb: %qD leads from an object to slots, and is neither %<G1WB_OWNED%> nor "
                   "%<G1WB_ROOTS%>, so hooks get no owner for them",
                   member))
      inform(
          location,
          "if those slots are neither the object%'s nor roots, annotate it with %<G1WB_BORROWED%>");
    if (is_roots_type(TREE_TYPE(member)) && !chosen_barrier().takes_exposures()) {
      error_at(location, "g1wb: %qD puts a %<G1WB_ROOTS%> struct inside an object", member);
      inform(location, "stores into it would run no hook; remove the annotation from its type");
    }
    bool is_buffer = pointee_of(member) && is_annotated(member, ATTR_OWNED);
    check_part_of_object(is_buffer ? pointee_of(member) : TREE_TYPE(member), checked);
  }
}

} // namespace

void remember_record(tree type) {
  if (!RECORD_OR_UNION_TYPE_P(type) || !COMPLETE_TYPE_P(type))
    return;
  static std::set<unsigned> remembered;
  if (remembered.insert(TYPE_UID(type)).second)
    add_to_kept_list(RECORDS, type);
}

std::vector<tree> remembered_records() {
  std::vector<tree> records;
  for (tree link = unit_has_references() ? kept_list(RECORDS) : NULL_TREE; link;
       link = TREE_CHAIN(link))
    records.push_back(TREE_VALUE(link));
  std::reverse(records.begin(), records.end());
  std::set<tree> seen;
  records.erase(std::remove_if(records.begin(), records.end(),
                               [&](tree type) { return !seen.insert(type).second; }),
                records.end());
  return records;
}

void check_remembered_records() {
  std::set<tree> parts;
  for (tree type : remembered_records()) {
    check_layout(type); /* again, since a description may have annotated it after its definition */
    for (tree member : members_of(type))
      check_pointee(member);
    if (chosen_barrier().calls_hooks() && is_object_type(type))
      check_part_of_object(type, &parts);
  }
}

void check_pointer_parameters(tree function) {
  for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter)) {
    check_pointee(parameter);
    if (is_annotated(parameter, ATTR_OWNED) && !typedef_variant_p(TREE_TYPE(parameter))) {
      auto_diagnostic_group group;
      error_at(DECL_SOURCE_LOCATION(parameter),
               "g1wb: %<G1WB_OWNED%> is for a member, and %qD is a parameter", parameter);
      inform(DECL_SOURCE_LOCATION(parameter),
             "remove it: a static function gets the owner from its callers");
    }
  }
}

} // namespace g1wb
