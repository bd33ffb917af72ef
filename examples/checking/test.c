/* SPDX-License-Identifier: MIT */
/* The runtime's own test. It passes, since it is over before the first collection. */
#include "lists.h"

#include <stdio.h>

static void fill(struct object *list, long count) {
  for (long i = 0; i < count; i++)
    append(list, new_number(i));
}

static bool takes_items(void) {
  roots[0] = new_list();
  roots[1] = new_list();
  fill(roots[1], 3);
  take_items(roots[0], roots[1]);
  fill(roots[0], 1);
  return roots[0]->count == 4 && roots[0]->items[2]->number == 2;
}

int main(void) {
  bool passes = takes_items();
  puts(passes ? "passed" : "FAILED");
  return !passes;
}
