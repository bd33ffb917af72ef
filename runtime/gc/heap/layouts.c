/* SPDX-License-Identifier: MIT */
/* Reads the plugin's texts. Layouts are never removed, since objects may outlive a library. */
#include "layouts.h"

#include <string.h>

struct array layouts, layout_kinds;

/* From the hash of a text to its number. */
static struct table known;

static struct layout parse(const char *text, const char *names) {
  struct layout layout = {.like = SLOTS, .first_kind = layout_kinds.size};
  if (*text == G1WB_TEXT_PLAIN || *text == G1WB_TEXT_TRACED)
    layout.like = *text++ == G1WB_TEXT_PLAIN ? PLAIN : TRACED;
  for (size_t count = 0; *text; text++)
    if (*text == G1WB_WORD_REPEAT) {
      layout.head = layout.length;
    } else if (*text >= '0' && *text <= '9') {
      count = 10 * count + (size_t)(*text - '0');
    } else {
      count = MAX(count, 1);
      memset(append(&layout_kinds, count), *text, count);
      layout.only =
          !layout.length || layout.only == (unsigned char)*text ? (unsigned char)*text : 0;
      layout.length += count;
      count = 0;
    }
  for (size_t i = 0; i < WORD_BITS; i++) {
    char kind = layout_kinds.items[layout.first_kind + kind_index(&layout, i)];
    layout.first_edges |= (word)(kind != DATA) << i;
    layout.first_exact |= (word)(kind == EXACT) << i;
  }
  layout.like = layout.only == DATA ? BYTES : layout.like;
  layout.first_name = layout_kinds.size;
  memcpy(append(&layout_kinds, strlen(names) + 1), names, strlen(names) + 1);
  return layout;
}

static unsigned add(struct layout layout) {
  *(struct layout *)append(&layouts, sizeof layout) = layout;
  return (unsigned)(layouts.size / sizeof layout - 1);
}

void add_basic_layouts(void) {
  static const struct {
    char text[4];
    const char *names;
  } basics[] = {[PLAIN] = {{G1WB_TEXT_PLAIN, AMBIGUOUS}, "g1wb_gc_malloc\n0\n"},
                [TRACED] = {{G1WB_TEXT_TRACED, EXACT}, "g1wb_gc_alloc\n0\n"},
                [SLOTS] = {{EXACT}, "g1wb_gc_alloc_slots\n0\n"},
                [BYTES] = {{DATA}, "g1wb_gc_alloc_bytes\n0\n"},
                [EPHEMERON] = {{DATA, EXACT, DATA}, "g1wb_gc_ephemeron\n0\n"}};
  for (size_t i = layouts.size / sizeof(struct layout); i <= EPHEMERON; i++) {
    struct layout layout = parse(basics[i].text, basics[i].names);
    layout.like = (unsigned char)i;
    add(layout);
  }
}

static bool are_same(const struct layout *left, const struct layout *right) {
  return left->like == right->like && left->head == right->head && left->length == right->length &&
         memcmp(layout_kinds.items + left->first_kind, layout_kinds.items + right->first_kind,
                left->length) == 0 &&
         strcmp(names_of(left), names_of(right)) == 0;
}

static uintptr_t hash_of(const char *text) {
  uintptr_t hash = 0;
  for (; *text; text++)
    hash = 1000003 * hash + (unsigned char)*text;
  return hash;
}

unsigned number_layout(const char *text, const char *names, bool is_for_variable) {
  add_basic_layouts();
  struct layout layout = parse(text, names);
  struct table_entry *entry = find_or_add_entry(&known, hash_of(text) | 1, hash_of(names));
  unsigned number;
  if (entry && entry->size && are_same(layout_numbered((unsigned)entry->size), &layout)) {
    layout_kinds.size = layout.first_kind;
    number = (unsigned)entry->size;
  } else {
    number = add(layout);
  }
  if (entry)
    entry->size = number;
  if (is_for_variable || number < MOST_LAYOUTS)
    return number;
  return layout.like == SLOTS ? PLAIN : layout.like;
}
