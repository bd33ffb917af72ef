/* SPDX-License-Identifier: MIT */
/* The statements that tempt the plugin to remove a barrier. */
#include "statements.h"
#include "text.h"

/* The near miss of every rule: a collection, in one guise or another. Mostly there is none. */
static void maybe_collect(void) {
  if (one_in(3))
    line("%s;", ONE_OF("collect()", text("if %s collect()", condition()), "young_opaque(8)",
                       "young_inline(64)", "set_ref_opaque(&root_slot, v0)"));
}

/* The plugin may trust the first two allocators, until something could collect. */
static void point(const struct root *cursor) {
  const char *array = cursor->array->name;
  line("%s = %s;", cursor->name,
       ONE_OF(text("young_opaque(sizeof(%s))", array), text("young_opaque(sizeof(%s))", array),
              text("young_inline(sizeof(%s))", array), text("young_inline(sizeof(%s))", array),
              text("old_object(&%s_layout)", array), target_for(cursor)->name));
}

bool young_object(void) {
  if (focus)
    return false;
  focus = any_cursor();
  point(focus);
  if (one_in(4)) {
    line("if %s {", condition());
    point(focus);
    line("}");
  }
  bool repeats = one_in(4);
  if (repeats)
    line("for (unsigned round = 0; round <= %s; round++) {", number_below(3));
  for (unsigned count = 1 + below(3); count; count--) {
    maybe_collect();
    if (one_in(2) || !scalar_store())
      statement();
  }
  if (repeats) {
    if (one_in(2))
      point(focus);
    maybe_collect();
    line("}");
  }
  focus = NULL;
  return true;
}

/* A value of which something is known on one path: null, not null, or outside the heap. */
bool known_value(void) {
  struct place slot = find_destination(is_any_slot);
  if (!slot.code)
    return false;
  const char *value = text("v%u", below(4));
  const char *cast = slot.type->kind == WORD_SLOT ? "(uintptr_t)" : "";
  if (one_in(3))
    line("if (%s && (touched += *(char *)%s, 1)) {", value, value);
  else
    line("if (%s %s) {", value, ONE_OF("!= 0", "== 0", "== outside", "!= outside", "> (ref)4096"));
  assign(slot, text("%s%s", cast, value));
  line("} else {");
  assign(slot, one_in(2) ? text("%s%s", cast, value) : value_for(slot));
  line("}");
  return true;
}

bool overwritten_store(void) {
  struct place slot = find_destination(is_any_slot);
  if (!slot.code)
    return false;
  assign(slot, value_for(slot));
  maybe_collect();
  struct place other = one_in(4) ? find_source(slot) : slot; /* which may be the same slot */
  if (!other.code)
    other = slot;
  line("if (%s) {", one_in(4) ? condition() : "1");
  assign(other, one_in(3) ? "0" : value_for(other));
  line("}");
  return true;
}

static bool has_parts(struct place place) {
  return place.type->length > 1 && (!place.type->element || is_slot(place.type->element));
}

bool neighbouring_stores(void) {
  struct place whole = find_destination(has_parts);
  if (!whole.code)
    return false;
  unsigned length = whole.type->length;
  unsigned index = below(length);
  unsigned step = one_in(2) ? 1 + below(3) : length - 1;
  for (unsigned count = 2 + below(8); count; count--, index = (index + step) % length) {
    struct place part = part_of(whole, index);
    if (is_slot(part.type))
      assign(part, value_for(part));
    if (one_in(4))
      maybe_collect();
  }
  return true;
}

/* Old objects often lie across the end of a region, where only one of the two stores is filtered.
 */
bool mutual_stores(void) {
  line("{");
  line("linked *a = old_object(&linked_layout);");
  line("linked *b = %s;", ONE_OF("old_object(&linked_layout)", "old_object(&linked_layout)", "a",
                                 "young_opaque(sizeof *b)"));
  line("a->next = b, WROTE(a->next, 1, ref);");
  maybe_collect();
  line("b->previous = %s, WROTE(b->previous, 1, ref);", one_in(4) ? "v0" : "a");
  line("}");
  return true;
}

static bool is_pointer_slot(struct place place) {
  return is_slot(place.type) && place.type->kind != WORD_SLOT && !place.type->has_atomic &&
         !place.in_union;
}

/* `slot += 1` needs no barrier under tune=fast, but an earlier store to the slot keeps its own. */
bool moved_pointer(void) {
  struct place slot = find_destination(is_pointer_slot);
  if (!slot.code)
    return false;
  struct place source = find_source(slot);
  if (one_in(2))
    assign(slot, value_for(slot));
  maybe_collect();
  if (source.code && one_in(3)) {
    line("if (%s)", source.code);
    assign(slot, text("%s + 1", source.code));
    return true;
  }
  line("if (%s)", slot.code);
  line("%s += 1, WROTE(%s, 1, ref);", slot.code, slot.code);
  return true;
}

static bool is_flat_array(struct place place) {
  return is_array(place) && place.type->element->kind != DATA && place.type->element->words <= 8;
}

/* Writes element k, or some of its members. */
static void loop_body(struct place to, struct place from) {
  struct place element = element_at(to, "k");
  if (is_slot(element.type)) {
    assign(element, from.code ? element_at(from, "k").code : value_for(element));
  } else if (from.code && one_in(2)) {
    assign(element, element_at(from, "k").code);
  } else {
    for (unsigned i = 0; i < element.type->length; i++)
      if (is_slot(element.type->members[i]) && !one_in(8))
        assign(part_of(element, i), value_for(part_of(element, i)));
  }
}

static void loop_header(const char *begin, const char *end) {
  line("%s {", ONE_OF(text("for (size_t k = %s; k < %s; k++)", begin, end),
                      text("for (int k = %s; k < (int)(%s); k++)", begin, end),
                      text("for (size_t k = %s; k-- > %s;)", end, begin),
                      text("for (long k = (long)(%s) - 1; k >= (long)(%s); k--)", end, begin),
                      text("for (size_t k = %s; k < %s; k += %u)", begin, end, 1 + below(3))));
}

bool slot_loop(void) {
  struct place to = find_destination(is_flat_array);
  if (!to.code)
    return false;
  struct place from = one_in(2) ? find_source(to) : (struct place){0};
  unsigned length = to.type->length;
  if (from.code && from.type->length < length)
    length = from.type->length;
  const char *begin = one_in(2) ? "0" : number_below(length / 2 + 1);
  loop_header(begin, one_in(3) ? text("%u", length) : number_below(length + 1));

  const char *interruption =
      one_in(2) ? NULL : ONE_OF("collect()", "collect()", "break", "continue");
  const char *special = number_below(length);
  bool interrupts_early = one_in(2);
  if (interruption && interrupts_early)
    line("if (k == %s) %s;", special, interruption);
  loop_body(to, from);
  if (interruption && !interrupts_early)
    line("if (k == %s) %s;", special, interruption);
  line("}");
  return true;
}
