/* SPDX-License-Identifier: MIT */
/* The statements that write a slot, one function for each form. */
#include "statements.h"
#include "text.h"

void write_with(struct place place, const char *code) {
  line("%s; WROTE(%s, 1, %s);", code, place.code, place.type->name);
}

void assign(struct place place, const char *value) {
  write_with(place, text("%s = %s", place.code, value));
}

bool is_any_slot(struct place place) {
  return is_slot(place.type);
}

bool is_array(struct place place) {
  return place.type->kind == ARRAY;
}

static bool is_scalar(struct place place) {
  return is_slot(place.type) || place.type->kind == DATA;
}

static bool is_word(struct place place) {
  return place.type->kind == WORD_SLOT;
}

static bool is_plain_slot(struct place place) {
  return is_slot(place.type) && !place.type->has_atomic;
}

static bool is_addressable_slot(struct place place) {
  return is_slot(place.type) && is_addressable(place);
}

static bool is_plain_addressable_slot(struct place place) {
  return is_plain_slot(place) && is_addressable(place);
}

static bool is_any_record(struct place place) {
  return is_record(place.type);
}

static bool is_assignable(struct place place) {
  return is_slot(place.type) || is_record(place.type);
}

bool scalar_store(void) {
  struct place place = find_destination(is_scalar);
  if (place.code)
    assign(place, value_for(place));
  return place.code;
}

bool indirect_store(void) {
  struct place slot = find_destination(is_plain_addressable_slot);
  if (!slot.code)
    return false;
  const char *type = slot.type->name;
  const char *value = value_for(slot);
  write_with(slot,
             ONE_OF(text("*(%s *)G1WB_UNCHECKED(&%s) = %s", type, slot.code, value),
                    text("((%s *)((uintptr_t)&%s - sizeof(ref)))[1] = %s", type, slot.code, value),
                    text("set_%s_inline(&%s, %s)", type, slot.code, value),
                    text("set_%s_opaque(&%s, %s)", type, slot.code, value)));
  return true;
}

bool arithmetic_store(void) {
  struct place slot = find_destination(is_word);
  if (!slot.code)
    return false;
  if (is_addressable(slot) && one_in(2))
    write_with(slot, ONE_OF(text("__atomic_fetch_add(&%s, 4096, __ATOMIC_RELAXED)", slot.code),
                            text("__atomic_xor_fetch(&%s, 8192, __ATOMIC_SEQ_CST)", slot.code),
                            text("__sync_fetch_and_or(&%s, 3)", slot.code),
                            text("__sync_sub_and_fetch(&%s, 4096)", slot.code)));
  else
    write_with(slot, text("%s%s", slot.code, ONE_OF("++", " += 4096", " ^= 8192", " |= 3")));
  return true;
}

static const char *compound_literal(struct place record) {
  const char *members = "";
  for (unsigned i = 0; i < record.type->length; i++)
    if (is_scalar(part_of(record, i)) && !one_in(3))
      members = text("%s.m%u = %s, ", members, i, value_for(part_of(record, i)));
  return text("(%s){%s}", record.type->name, members);
}

bool record_store(void) {
  struct place record = find_destination(is_any_record);
  if (!record.code)
    return false;
  const char *source = find_source(record).code;
  if (!record.type->has_union && (!source || one_in(4))) /* a union's other bytes are unspecified */
    source = compound_literal(record);
  if (source)
    assign(record, source);
  return source;
}

/* The callee may collect, so the barrier has to follow the call. */
bool call_result(void) {
  struct place place = find_destination(is_assignable);
  if (!place.code)
    return false;
  const char *argument = is_slot(place.type) ? value_for(place) : find_source(place).code;
  if (!argument)
    return false;
  const char *type = is_record(place.type) ? place.type->name : is_word(place) ? "word" : "ref";
  const char *collects = condition();
  assign(place, text("return_%s_%s(%s, %s)", type, ONE_OF("inline", "opaque"), argument, collects));
  return true;
}

bool asm_output(void) {
  struct place slot = find_destination(is_plain_slot);
  if (!slot.code)
    return false;
  const char *macro = slot.misaligned || one_in(2) ? "ASM_VIA_REGISTER" : "ASM_TO_MEMORY";
  write_with(slot, text("%s(%s, %s)", macro, slot.code, value_for(slot)));
  return true;
}

bool atomic_write(void) {
  struct place slot = find_destination(is_addressable_slot);
  if (!slot.code)
    return false;
  const char *at = slot.code;
  const char *value = value_for(slot);
  write_with(slot,
             slot.type->has_atomic
                 ? text("%s(&%s, %s)", ONE_OF("atomic_store", "(void)atomic_exchange"), at, value)
                 : ONE_OF(text("__atomic_store_n(&%s, %s, __ATOMIC_RELEASE)", at, value),
                          text("(void)__atomic_exchange_n(&%s, %s, __ATOMIC_ACQ_REL)", at, value),
                          text("__atomic_store(&%s, &(%s){%s}, __ATOMIC_RELAXED)", at,
                               slot.type->name, value),
                          text("(void)__sync_lock_test_and_set(&%s, %s)", at, value)));
  return true;
}

/* One that fails has written nothing. */
bool compare_and_swap(void) {
  struct place slot = find_destination(is_addressable_slot);
  if (!slot.code)
    return false;
  const char *at = slot.code;
  const char *value = value_for(slot);
  const char *other = value_for(slot);
  line("{");
  line("%s expected = %s ? %s : %s;", is_word(slot) ? "word" : "ref", condition(), other, at);
  line("if (%s) WROTE(%s, 1, %s);",
       slot.type->has_atomic
           ? text("atomic_compare_exchange_strong(&%s, &expected, %s)", at, value)
           : ONE_OF(text("__atomic_compare_exchange_n(&%s, &expected, %s, 0, 0, 0)", at, value),
                    text("__sync_bool_compare_and_swap(&%s, expected, %s)", at, value),
                    text("__sync_val_compare_and_swap(&%s, expected, %s) == expected", at, value)),
       at, slot.type->name);
  line("}");
  return true;
}

/* The first of COUNT elements. */
static const char *slice_of(struct place array, unsigned count) {
  return element_at(array, number_below(array.type->length - count + 1)).code;
}

bool block_copy(void) {
  struct place to = find_destination(is_array);
  struct place from = to.code && !one_in(4) ? find_source(to) : to;
  if (!from.code)
    return false;
  unsigned most =
      1 + below(to.type->length < from.type->length ? to.type->length : from.type->length);
  const char *count = one_in(4) ? "1" : number_below(most + 1);
  const char *first = slice_of(to, most);
  const char *source = slice_of(from, most);
  const char *element = to.type->element->name;
  const char *size = text("(%s) * sizeof(%s)", count, element);

  bool disjoint = to.root != from.root && !to.root->is_cursor && !from.root->is_cursor;
  const char *copier = disjoint ? ONE_OF("memcpy", "mempcpy") : "memmove";
  line("%s; WROTE(%s, %s, %s);",
       one_in(4) ? text("bcopy(&%s, &%s, %s)", source, first, size)
                 : text("%s(&%s, &%s, %s)", copier, first, source, size),
       first, count, element);
  return true;
}

bool block_rewrite(void) {
  struct place array = find_destination(is_array);
  if (!array.code)
    return false;
  unsigned most = 1 + below(array.type->length);
  const char *count = number_below(most + 1);
  const char *first = slice_of(array, most);
  const char *element = array.type->element->name;
  line("%s; WROTE(%s, %s, %s);",
       one_in(4) ? text("memset(&%s, 0, (%s) * sizeof(%s))", first, count, element)
                 : text("SORT(&%s, %s, %s)", first, count, element),
       first, count, element);
  return true;
}
