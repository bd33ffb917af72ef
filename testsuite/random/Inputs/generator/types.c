/* SPDX-License-Identifier: MIT */
/* Makes random structs, unions and arrays, and prints them with their layouts. */
#include "types.h"

#include "text.h"

enum { RECORDS = 5, MOST_MEMBER_WORDS = 48 };

const struct type pointer_slot = {POINTER_SLOT, "ref", .words = 1};
const struct type word_slot = {WORD_SLOT, "word", .words = 1};
const struct type atomic_pointer_slot = {POINTER_SLOT, "atomic_ref", 1, .has_atomic = true};
const struct type atomic_word_slot = {WORD_SLOT, "atomic_word", 1, .has_atomic = true};
static const struct type data = {DATA, "data", .words = 1};

static const struct type *records[RECORDS];
static unsigned record_count, type_count, current_program;

bool is_slot(const struct type *type) {
  return type->kind == POINTER_SLOT || type->kind == WORD_SLOT;
}

bool is_record(const struct type *type) {
  return type->kind == STRUCT || type->kind == UNION;
}

const struct type *any_record(void) {
  return records[below(record_count)];
}

static struct type *new_type(enum kind kind) {
  struct type *type = keep(sizeof *type);
  type->kind = kind;
  type->name = text("t%u_%u", current_program, type_count++);
  return type;
}

const struct type *define_array(const struct type *element, unsigned length) {
  struct type *array = new_type(ARRAY);
  array->element = element;
  array->length = length;
  array->words = length * element->words;
  array->has_atomic = element->has_atomic;
  array->has_packed = element->has_packed;
  array->has_union = element->has_union;
  line("typedef %s %s[%u];", element->name, array->name, length);
  line("ARRAY_LAYOUT(%s, %s);", array->name, element->name);
  return array;
}

static const struct type *member_type(bool may_be_atomic) {
  static const struct type *const leaves[] = {
      &pointer_slot, &pointer_slot, &pointer_slot, &pointer_slot,        &word_slot,
      &word_slot,    &data,         &data,         &atomic_pointer_slot, &atomic_word_slot};
  const struct type *type;
  do
    type = record_count && one_in(3) ? any_record() : leaves[below(COUNT(leaves))];
  while (type->words > MOST_MEMBER_WORDS || (type->has_atomic && !may_be_atomic));
  if (!one_in(4))
    return type;
  unsigned longest = MOST_MEMBER_WORDS / type->words;
  return define_array(type, 1 + below(longest > 3 && one_in(2) ? 3 : longest));
}

static void print_record(const struct type *record) {
  unsigned skew = 1 + below(3);
  line("typedef %s %s{", record->kind == UNION ? "union" : "struct",
       record->packed ? "__attribute__((packed)) " : "");
  if (record->packed)
    line("char head[%u];", skew);
  for (unsigned i = 0; i < record->length; i++)
    line("%s m%u;", record->members[i]->name, i);
  if (record->packed)
    line("char tail[sizeof(void *) - %u];", skew);
  line("} %s;", record->name);

  const char *parts = "";
  for (unsigned i = 0; i < record->length; i++)
    parts = text("%s, {offsetof(%s, m%u), &%s_layout}", parts, record->name, i,
                 record->members[i]->name);
  line("RECORD_LAYOUT(%s%s);", record->name, parts);
  line("RETURNERS(%s)", record->name);
}

static const struct type *define_record(void) {
  struct type *record = new_type(one_in(5) ? UNION : STRUCT);
  record->packed = record->kind == STRUCT && one_in(5);
  record->words = record->has_packed = record->packed;
  record->has_union = record->kind == UNION;
  record->length = 1 + below(MOST_MEMBERS);
  for (unsigned i = 0; i < record->length; i++) {
    const struct type *member = member_type(record->kind == STRUCT && !record->packed);
    record->members[i] = member;
    record->has_atomic |= member->has_atomic;
    record->has_packed |= member->has_packed;
    record->has_union |= member->has_union;
    if (record->kind == STRUCT)
      record->words += member->words;
    else if (member->words > record->words)
      record->words = member->words;
  }
  print_record(record);
  return record;
}

void define_records(unsigned program) {
  current_program = program;
  type_count = 0;
  for (record_count = 0; record_count < RECORDS; record_count++)
    records[record_count] = define_record();
}
