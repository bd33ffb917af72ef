/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The attributes behind the macros of <g1wb/annotations.h>, and which types they
   make references. */
#ifndef G1WB_TYPES_ANNOTATIONS_H
#define G1WB_TYPES_ANNOTATIONS_H

#include "base/gcc-api.h"

namespace g1wb {

const char ATTR_REF[] = "g1wb_ref";
const char ATTR_OBJECT[] = "g1wb_object";
const char ATTR_ROOTS[] = "g1wb_roots";
const char ATTR_RAW[] = "g1wb_raw";
const char ATTR_NO_BARRIER[] = "g1wb_no_barrier";
const char ATTR_FORBID_BARRIER[] = "g1wb_forbid_barrier";
const char ATTR_YOUNG_ALLOC[] = "g1wb_young_alloc";
const char ATTR_EARLYRET[] = "g1wb_earlyret";
const char ATTR_NO_EARLYRET[] = "g1wb_no_earlyret";
const char ATTR_HOOK[] = "g1wb_hook";

/* The second argument of G1WB_HOOK. */
enum hook_role { ROLE_BEFORE, ROLE_AFTER, ROLE_BEFORE_RANGE, ROLE_AFTER_RANGE, ROLE_OWNER };
const char *const HOOK_ROLE_NAMES[] = {"before", "after", "before_range", "after_range", "owner"};

void register_annotations(void *, void *);

/* The attribute NAME of a declaration or type, or null. */
inline tree annotation(const_tree node, const char *name) {
  if (!node)
    return NULL_TREE;
  return lookup_attribute(name, DECL_P(node) ? DECL_ATTRIBUTES(node) : TYPE_ATTRIBUTES(node));
}

/* The string that is argument INDEX of an attribute, or null. */
const char *annotation_argument(tree attribute, int index);

/* Whether an lvalue of TYPE is a reference slot, by its annotation or by the `tag` argument. */
bool is_slot_type(const_tree type);

/* False under tag=all and tag=words. Plain pointers are slots there, so a slot may
   hold anything. */
bool slots_need_annotation();

/* Whether any type in this unit is a reference. If none is, the plugin leaves its stores alone. */
bool unit_has_references();

/* Whether TYPE can be a reference: a data pointer, or an integer of its size. */
bool can_be_reference(const_tree type);

/* TYPE with the G1WB_REF attribute ATTRIBUTE on it, or on its elements if it is an array. */
tree annotate(tree type, tree attribute);

/* The name in G1WB_REF_IN(name), or "default". */
std::string hook_set_of(const_tree slot_type);

/* Whether TYPE is a G1WB_ROOTS struct, or an array of them. */
bool is_roots_type(tree type);

/* Whether LVALUE is a member of such a struct, at any depth: `vm->frames[i].code`. */
bool is_member_of_roots(tree lvalue);

/* Whether FUNCTION's own stores get no barrier: it is G1WB_NO_BARRIER, or a hook. */
bool has_barriers_off(const_tree function);

/* Whether a macro of <stdatomic.h>, or G1WB_RAW_STORE, declared VARIABLE for itself. */
bool is_macro_temporary(const_tree variable);

} // namespace g1wb

#endif
