/* SPDX-License-Identifier: MIT */
/* A Ruby class whose slots lie in a g1wb heap. Each method that writes them returns how many cards
   that logged. NOLINT-FILE: it needs Ruby's headers. */
#include <ruby.h>
#include <ruby/atomic.h>

#include <g1wb.h>

static VALUE *slots;

static VALUE cards(void) {
  return SIZET2NUM(g1wb_drain(NULL, NULL));
}

static VALUE store(VALUE self, VALUE value) {
#ifdef EXCHANGES
  RUBY_ATOMIC_VALUE_EXCHANGE(slots[0], value);
#endif
  RB_OBJ_WRITE(self, &slots[0], value);
  return cards();
}

/* MEMCPY is a wrapper that takes `void *`. */
static VALUE copy(int count, VALUE *values, VALUE self) {
  rb_check_arity(count, 2, 2);
  MEMCPY(slots, values, VALUE, count);
  return cards();
}

static int numbers_first(const void *left, const void *right) {
  return FIXNUM_P(*(const VALUE *)right) - FIXNUM_P(*(const VALUE *)left);
}

static VALUE sort(VALUE self) {
  qsort(slots, 2, sizeof *slots, numbers_first);
  return cards();
}

static VALUE last(VALUE self) {
  return slots[1];
}

void Init_boxes(void) {
  size_t size = g1wb_region_size();
  slots = aligned_alloc(size, size);
  if (!slots || g1wb_init(&(struct g1wb_config){.heap = slots, .heap_size = size}))
    rb_raise(rb_eRuntimeError, "no heap");
  VALUE box = rb_define_class("Box", rb_cObject);
  rb_define_method(box, "store", store, 1);
  rb_define_method(box, "copy", copy, -1);
  rb_define_method(box, "sort", sort, 0);
  rb_define_method(box, "last", last, 0);
}
