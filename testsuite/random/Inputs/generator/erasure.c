/* SPDX-License-Identifier: MIT */
/* Writes whose types no longer show the references. Each is one line, so that a warning about it
   can be told from a warning about another. */
#include "statements.h"
#include "text.h"

/* Every one of these is the address of PLACE. */
static const char *erased_address(struct place place) {
  const char *address = text("&%s", place.code);
  const char *root = place.root->name;
  /* The last two say that aligned references are there, which must be true if there are any. */
  bool may_claim = !place.misaligned && !place.type->has_packed &&
                   (place.type->words > 1 || is_slot(place.type));
  switch (below(may_claim ? 10 : 8)) {
  case 0:
    return text("(%s *)%s", ONE_OF("void", "char", "data", "struct header"), address);
  case 1:
    return text("(char *)%s + ((char *)%s - (char *)%s)", root, address, root);
  case 2:
    return text("(struct header *)((char *)%s - sizeof(struct header)) + 1", address);
  case 3:
    return text("(void *)(uintptr_t)%s", address);
  case 4:
    return text("%s(%s)", ONE_OF("erase_inline", "erase_opaque"), address);
  case 5: /* as a base type: what it begins with */
    while (place.type->length && !place.type->packed)
      place = part_of(place, 0);
    return text("(%s *)%s", place.type->name, address);
  case 6:
    return text("(%s ? (void *)%s : (void *)%s)", condition(), address, address);
  case 8:
    return text("((struct hack *)((char *)%s - offsetof(struct hack, items)))->items", address);
  case 9:
    return text("(struct completed_later *)%s", address);
  default:
    return address;
  }
}

/* A root by itself is a pointer variable, and not the array. */
static bool is_plain_object(struct place place) {
  return !place.in_union && place.code != place.root->name;
}

/* An array may be longer than another with the same elements. */
static struct place find_twin(struct place place) {
  struct place twin = place.code ? find_source(place) : place;
  return twin.code && twin.type == place.type && is_plain_object(twin) ? twin : (struct place){0};
}

bool erased_copy(void) {
  struct place to = find_destination(is_plain_object);
  struct place from = find_twin(to);
  if (!from.code)
    return false;
  const char *type = to.type->name;
  const char *size = one_in(2) ? text("sizeof(%s)", type) : text("hide(sizeof(%s))", type);
  const char *target = erased_address(to);
  const char *source = erased_address(from);
  const char *copier = ONE_OF("memmove", "memmove", "memmove", "copy_inline", "copy_opaque",
                              "copy_defined_later", "copy_by_pointer");
  line(
      "%s; COPIED(%s, %s);",
      ONE_OF(text("%s(%s, %s, %s)", copier, target, source, size),
             text("%s(%s, %s, %s)", copier, target, source, size),
             text("{ void *to = %s, *from = %s; %s(to, from, %s); }", target, source, copier, size),
             text("{ char *to; to = (char *)(%s) - 8; %s(to += 8, %s, %s); }", target, copier,
                  source, size)),
      to.code, type);
  return true;
}

bool erased_swap(void) {
  struct place left = find_destination(is_plain_object);
  struct place right = find_twin(left);
  if (!right.code)
    return false;
  const char *type = left.type->name;
  line("swap_bytes(&%s, &%s, sizeof(%s)); COPIED(%s, %s); COPIED(%s, %s);", left.code, right.code,
       type, left.code, type, right.code, type);
  return true;
}

static bool is_plain_pointer_slot(struct place place) {
  return place.type == &pointer_slot && is_addressable(place);
}

bool redeclared_store(void) {
  struct place slot = find_destination(is_plain_pointer_slot);
  if (!slot.code)
    return false;
  const char *value = value_for(slot);
  write_with(
      slot,
      ONE_OF(text("*(repeated_ref *)&%s = %s", slot.code, value),
             text("redeclared_cursor = &%s, *redeclared_cursor = %s", slot.code, value),
             text("set_redeclared(&%s, %s)", slot.code, value),
             text("__atomic_store((ref *)erase_opaque(&%s), &(void *){%s}, 0)", slot.code, value)));
  return true;
}

static bool is_struct_with_first_slot(struct place place) {
  return place.type->kind == STRUCT && !place.type->packed && is_addressable(place) &&
         is_slot(place.type->members[0]);
}

/* These get no barrier, so they must get a warning. */
bool plain_store(void) {
  struct place whole =
      find_destination(one_in(2) ? is_plain_pointer_slot : is_struct_with_first_slot);
  if (!whole.code)
    return false;
  struct place slot = is_slot(whole.type) ? whole : part_of(whole, 0);
  const char *value = text("v%u", below(4));
  const char *at = whole.code;
  line("%s; WROTE_UNLESS_WARNED(%s, %s);",
       ONE_OF(
           text("*(plain_pointer *)&%s = %s", at, value),
           text("{ plain_word *words = (plain_word *)&%s; words[0] = (uintptr_t)%s; }", at, value),
           text("{ uintptr_t address = (uintptr_t)&%s; *(plain_pointer *)address = %s; }", at,
                value),
           text("((struct plain_cell *)&%s)->next = %s", at, value),
           text("poke(&%s, %s)", at, value),
           text("*(plain_pointer *)erase_inline_for_poke(&%s) = %s", at, value),
           text("copy_by_bytes(&%s, &%s, sizeof(ref))", slot.code, value)),
       slot.code, slot.type->name);
  return true;
}
