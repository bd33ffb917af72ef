/* SPDX-License-Identifier: MIT */
/* Runs into the runtime's mistake: an old list takes young items, and a collection frees them. */
#include "lists.h"

#include <stdio.h>

static void make_garbage(void) {
  for (int i = 0; i < 5000; i++)
    new_number(-1);
}

int main(void) {
  roots[0] = new_list();
  make_garbage();
  roots[1] = new_list();
  append(roots[1], new_number(42));
  take_items(roots[0], roots[1]);
  make_garbage();
  bool passes = roots[0]->items[0]->number == 42;
  puts(passes ? "passed" : "FAILED: the item was lost");
  return !passes;
}
