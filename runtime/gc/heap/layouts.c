/* SPDX-License-Identifier: MIT */
/* Reads the plugin's texts. Layouts are never removed, since objects may outlive a library. */
#include "layouts.h"

#include <string.h>

struct array layouts, layout_kinds;

/* From the hash of a text to its number. */
static struct table known;

static struct layout parse(const char *text) {
  struct layout layout = {.first_kind = layout_kinds.size};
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
  return layout;
}

static unsigned add(struct layout layout) {
  *(struct layout *)append(&layouts, sizeof layout) = layout;
  return (unsigned)(layouts.size / sizeof layout - 1);
}

void add_basic_layouts(void) {
  static const char texts[][2] = {
      [PLAIN] = {AMBIGUOUS}, [TRACED] = {EXACT}, [SLOTS] = {EXACT}, [BYTES] = {DATA}};
  for (size_t i = layouts.size / sizeof(struct layout); i <= BYTES; i++)
    add(parse(texts[i]));
}

static bool are_same(const struct layout *left, const struct layout *right) {
  return left->head == right->head && left->length == right->length &&
         memcmp(layout_kinds.items + left->first_kind, layout_kinds.items + right->first_kind,
                left->length) == 0;
}

unsigned number_layout(const char *text) {
  add_basic_layouts();
  uintptr_t hash = 0;
  for (const char *letter = text; *letter; letter++)
    hash = 1000003 * hash + (unsigned char)*letter;
  struct layout layout = parse(text);
  struct table_entry *entry = find_or_add_entry(&known, 1, hash);
  if (entry && entry->size && are_same(layout_numbered((unsigned)entry->size), &layout)) {
    layout_kinds.size = layout.first_kind;
    return (unsigned)entry->size;
  }
  unsigned number = add(layout);
  if (entry)
    entry->size = number;
  return number;
}
