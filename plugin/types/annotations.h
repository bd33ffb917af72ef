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
const char ATTR_OWNED[] = "g1wb_owned";
const char ATTR_BORROWED[] = "g1wb_borrowed";
const char ATTR_STATE[] = "g1wb_state";
const char ATTR_RAW[] = "g1wb_raw";
const char ATTR_NO_BARRIER[] = "g1wb_no_barrier";
const char ATTR_FORBID_BARRIER[] = "g1wb_forbid_barrier";
const char ATTR_YOUNG_ALLOC[] = "g1wb_young_alloc";
const char ATTR_BUFFER_ALLOC[] = "g1wb_buffer_alloc";
const char ATTR_EARLYRET[] = "g1wb_earlyret";
const char ATTR_NO_EARLYRET[] = "g1wb_no_earlyret";
const char ATTR_HOOK[] = "g1wb_hook";
const char ATTR_FALLBACK[] = "g1wb_fallback";

/* On the declaration of a struct, with a G1WB_REF attribute as its argument: a description has made
   every pointer to that struct a reference. */
const char NOTE_POINTERS[] = "g1wb pointers";

/* On a function, with a parameter's position: a description has made that G1WB_ROOTS. */
const char NOTE_ROOTS_PARAMETER[] = "g1wb roots parameter";

/* The attribute NAME of a declaration or type, or null. */
inline tree annotation(const_tree node, const char *name) {
  if (!node)
    return NULL_TREE;
  return lookup_attribute(name, DECL_P(node) ? DECL_ATTRIBUTES(node) : TYPE_ATTRIBUTES(node));
}

/* The string that is argument INDEX of an attribute, or null. */
const char *annotation_argument(tree attribute, int index);

/* "G1WB_REF" for ATTR_REF. */
std::string macro_name(const char *attribute);

/* The G1WB_REF attribute that holds for TYPE, or null. */
tree reference_annotation(const_tree type);

/* Whether an lvalue of TYPE is a slot, by its annotation or by the `tag` argument. */
bool is_slot_type(const_tree type);

/* Under barrier=hook a G1WB_OWNED pointer is a slot too, so that every way of writing one runs the
   `buffer` hook. Such slots are of a hook set that no program can name. */
bool is_buffer_slot(const_tree type);
const char BUFFER_SET[] = "(buffers)";

/* While one of these exists, all questions about slots are answered in another view. */
enum slot_view {
  SLOTS_WITH_BARRIERS,
  REFERENCES_ONLY, /* no G1WB_OWNED pointers, and under gc= no plain ones */
  ALL_WORDS        /* as under tag=words */
};
class viewing_slots {
public:
  explicit viewing_slots(slot_view view);
  ~viewing_slots();
  static slot_view current();

private:
  slot_view m_before;
};

/* True under tag=annotated. Under the other tags plain pointers are slots, and may hold
   anything. */
bool slots_need_annotation();

/* True under tag=bytes, where a store of any type may put a part of a reference in place. */
bool references_come_in_pieces();

/* Whether any type in this unit is a reference. If none is, the plugin leaves its stores alone. */
bool unit_has_references();
void note_references();

/* Whether anything in this unit is G1WB_ROOTS. Ask it first right after parsing. */
bool unit_has_roots();
void note_roots();

/* Whether TYPE can be a reference: a data pointer, or an integer of its size. */
bool can_be_reference(const_tree type);

/* TYPE with ATTRIBUTE on it, or on its elements if it is an array. */
tree annotate(tree type, tree attribute);

/* The name in G1WB_REF_IN(name), or "default". */
std::string hook_set_of(const_tree slot_type);

/* Whether TYPE is a G1WB_OBJECT, or a struct whose first member is its header and is one. */
bool is_object_type(tree type);

/* The outermost such object that LVALUE is a part of, as `*t` is for `t->fields[i]`; or null. */
tree enclosing_object(tree lvalue);

bool is_state_pointer(tree type);

/* Whether TYPE is a G1WB_ROOTS struct, or an array of them. */
bool is_roots_type(tree type);

/* Whether TYPE is one, or has one as a member at any depth. */
bool holds_roots(tree type);

/* A unit that defines such a TYPE defines this symbol, for the units where the type is opaque. */
std::string roots_symbol(tree type);

/* Whether LVALUE is a member of such a struct, at any depth: `vm->frames[i].code`. */
bool is_member_of_roots(tree lvalue);

/* Whether FUNCTION is a G1WB_HOOK or a G1WB_FALLBACK. */
bool is_hook(const_tree function);

/* Whether FUNCTION's own stores get no barrier: it is G1WB_NO_BARRIER, or a hook. */
bool has_barriers_off(const_tree function);

/* Whether a macro of <stdatomic.h>, or G1WB_RAW_STORE, declared VARIABLE for itself. */
bool is_macro_temporary(const_tree variable);

} // namespace g1wb

#endif
