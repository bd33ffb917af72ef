/* SPDX-License-Identifier: MIT */
/* Writes new strings straight into an old array, with no barrier. */
#include <mruby.h>
#include <mruby/array.h>
#include <mruby/string.h>
#include <stdio.h>

enum { COUNT = 20000 };

int main(void) {
  mrb_state *mrb = mrb_open();
  mrb_value array = mrb_ary_new(mrb);
  mrb_ary_set(mrb, array, COUNT - 1, mrb_nil_value());
  mrb_full_gc(mrb);

  int arena = mrb_gc_arena_save(mrb);
  for (int i = 0; i < COUNT; i++) {
    mrb_value text = mrb_format(mrb, "%d", i);
    RARRAY_PTR(array)[i] = text;
    mrb_gc_arena_restore(mrb, arena);
  }

  int intact = 0;
  mrb->gc.disabled = TRUE;
  while (intact < COUNT &&
         mrb_str_equal(mrb, mrb_format(mrb, "%d", intact), RARRAY_PTR(array)[intact]))
    intact++;
  puts(intact == COUNT ? "intact" : "lost");
  return 0;
}
