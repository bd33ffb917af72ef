/* SPDX-License-Identifier: MIT */
/* Declares a program's variables, and chooses random paths into them. */
#include "places.h"

#include "text.h"

/* Slots for two regions on a 64-bit target; the nursery has room for that. */
enum { MOST_ROOT_WORDS = 1024, MOST_AUTO_WORDS = 40, ATTEMPTS = 60 };

/* Each family has one array type: a heap object, a second object, and a cursor. */
enum { FAMILIES = 5 };
enum { HEAP_OBJECT, SECOND_OBJECT, CURSOR, FAMILY_SIZE };
static struct root roots[FAMILIES][FAMILY_SIZE];

const struct root *focus;
unsigned loop_depth;

static void declare_family(unsigned family, const struct type *element) {
  unsigned longest = MOST_ROOT_WORDS / element->words;
  unsigned usual = is_slot(element) ? 70 : 3;
  const struct type *array =
      define_array(element, 1 + below(longest < usual || one_in(4) ? longest : usual));
  bool is_auto = array->words <= MOST_AUTO_WORDS && one_in(3);
  struct root *own = roots[family];
  own[HEAP_OBJECT] = (struct root){text("a%u", family), array, false, false};
  own[SECOND_OBJECT] = (struct root){text("b%u", family), array, false, is_auto};
  own[CURSOR] = (struct root){text("p%u", family), array, true, is_auto};

  const char *name = element->name;
  line("%s *a%u = old_object(&%s_layout);", name, family, array->name);
  if (is_auto)
    line("%s b%u; memcpy(b%u, a%u, sizeof b%u);", array->name, family, family, family, family);
  else
    line("%s *b%u = old_object(&%s_layout);", name, family, array->name);
  line("%s *p%u = a%u;", name, family, family);
}

void declare_roots(void) {
  declare_family(0, one_in(3) ? &word_slot : &pointer_slot);
  declare_family(1, one_in(2) ? &word_slot : one_in(2) ? &atomic_pointer_slot : &atomic_word_slot);
  for (unsigned family = 2; family < FAMILIES; family++)
    declare_family(family, any_record());
}

const struct root *any_cursor(void) {
  return &roots[below(FAMILIES)][CURSOR];
}

const struct root *target_for(const struct root *cursor) {
  return cursor - CURSOR + below(CURSOR);
}

static const struct root *any_root(void) {
  const struct root *family = roots[below(FAMILIES)];
  return &family[below(FAMILY_SIZE)];
}

struct place element_at(struct place array, const char *index) {
  array.code = text("%s[%s]", array.code, index);
  array.type = array.type->element;
  return array;
}

struct place part_of(struct place whole, unsigned index) {
  if (whole.type->kind == ARRAY)
    return element_at(whole, text("%u", index));
  whole.code = text("%s.m%u", whole.code, index);
  whole.misaligned |= whole.type->packed;
  whole.in_union |= whole.type->kind == UNION;
  whole.type = whole.type->members[index];
  return whole;
}

/* Stops at a random depth. */
static struct place descend(const struct root *root) {
  struct place place = {root->name, root->array, root, false, false};
  while (place.type->length && !one_in(4))
    place = place.type->kind == ARRAY ? element_at(place, number_below(place.type->length))
                                      : part_of(place, below(place.type->length));
  return place;
}

struct place find_destination(place_filter *fits) {
  for (int i = 0; i < ATTEMPTS; i++) {
    struct place candidate = descend(focus ? focus : any_root());
    if (fits(candidate))
      return candidate;
  }
  return (struct place){0};
}

struct place find_source(struct place destination) {
  const struct type *wanted = destination.type;
  for (int i = 0; i < ATTEMPTS; i++) {
    struct place source = descend(any_root());
    bool same_elements = wanted->element && wanted->element == source.type->element;
    if ((source.type == wanted || same_elements) && !(source.in_union && destination.in_union))
      return source;
  }
  return (struct place){0};
}

bool is_addressable(struct place place) {
  return !place.misaligned && !place.in_union;
}

static const char *varying(void) {
  unsigned input = below(4);
  return loop_depth && one_in(2) ? text("(n%u + i%u)", input, 1 + below(loop_depth))
                                 : text("n%u", input);
}

const char *number_below(unsigned bound) {
  return one_in(2) ? text("%u", below(bound)) : text("%s %% %u", varying(), bound);
}

const char *condition(void) {
  unsigned bit = one_in(2) ? 0 : below(12);
  return text("(%s & %u)", varying(), 1U << bit);
}

/* Its region may be that of the object's start and not that of the slot, or the other way round. */
static const char *value_near(const struct root *root) {
  if (root->may_be_auto)
    return "v0";
  return text("(uintptr_t)%s + %u * sizeof(ref)", root->name,
              one_in(2) ? 0 : below(root->array->words));
}

static const char *any_value(struct place slot) {
  switch (below(16)) {
  case 0:
    return "0";
  case 1:
    return ONE_OF("outside", "collect", "1", "4095");
  case 2: /* A static array, like `outside`, but this one is the heap. */
    return text("&heap[%u]", 8 * below(4096));
  case 3:
  case 4:
    return value_near(slot.root);
  case 5:
    return value_near(any_root());
  case 6:
  case 7: {
    const char *loaded = find_source(slot).code;
    return loaded ? loaded : "v0";
  }
  case 8: {
    const char *when = condition();
    const char *first = value_for(slot);
    return text("(%s ? %s : %s)", when, first, value_for(slot));
  }
  default:
    return text("v%u", below(4));
  }
}

const char *value_for(struct place slot) {
  if (slot.type->kind == DATA)
    return number_below(100);
  return text("(%s)(%s)", slot.type->kind == WORD_SLOT ? "uintptr_t" : "void *", any_value(slot));
}
