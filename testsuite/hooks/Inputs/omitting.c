/* SPDX-License-Identifier: MIT */
/* Prints the stores that ran a hook. */
#include "omitting.h"

#include <stdio.h>

int hooks;

#define TRY(title, store)                                                                          \
  hooks = 0;                                                                                       \
  store;                                                                                           \
  if (hooks)                                                                                       \
  printf("%s%s", count++ ? " " : "", title)

__attribute__((noipa)) static void store_all(struct node *node, void *object) {
  int count = 0;
  TRY("left", node->left = object);
  TRY("right", node->right = object);
  TRY("children", node->children[1] = object);
  TRY("nested", node->nested.inner = object);
  TRY("other_file", node->name = object);
  TRY("buffer", node->entries[0].key = object);
  TRY("value", node->second = (box)object);
  TRY("borrowed", node->next_to_sweep = object);
  TRY("hash", node->hash = (uintptr_t)object);
  TRY("text", node->text = object);
  TRY("data", node->data = node->text);
#ifdef OBJECT_AS_DATA
  node->data = node;
#endif
  puts("");
}

int main(void) {
  static struct entry entry;
  static struct node node = {.entries = &entry};
  store_all(&node, &node);
  return 0;
}
