/* SPDX-License-Identifier: MIT */
/* An extension of Ruby with right and wrong stores. boxes.rb calls each. */
// NOLINT-FILE: Ruby's headers are there only at test time
#include <ruby.h>

struct box {
  VALUE value, unmarked;
  VALUE *items;
  long count;
  st_table *table;
};

static VALUE permanent;

static void mark(void *data) {
  struct box *box = data;
  rb_gc_mark_movable(box->value);
  rb_gc_mark_locations(box->items, box->items + box->count);
  rb_mark_tbl(box->table);
}

static void compact(void *data) {
  struct box *box = data;
  box->value = rb_gc_location(box->value);
}

static void release(void *data) {
  struct box *box = data;
  xfree(box->items);
  st_free_table(box->table);
  xfree(box);
}

static const rb_data_type_t box_type = {
    "Box", {mark, release, NULL, compact}, .flags = RUBY_TYPED_WB_PROTECTED};

static VALUE allocate(VALUE class) {
  struct box *box;
  VALUE self = TypedData_Make_Struct(class, struct box, &box_type, box);
  box->value = class;
  box->table = st_init_numtable();
  return self;
}

static VALUE initialize(VALUE self, VALUE value) {
  struct box *box = DATA_PTR(self);
  box->value = value; // FOUND
  return self;
}

static VALUE set_carefully(VALUE self, VALUE value) {
  struct box *box = DATA_PTR(self);
  box->value = permanent;
  box->unmarked = rb_str_new_cstr("never marked");
  RB_OBJ_WRITE(self, &box->value, value);
  REALLOC_N(box->items, VALUE, box->count + 1);
  box->items[box->count++] = box->value;
  return self;
}

static VALUE set_after_moving(VALUE self, VALUE value) {
  struct box *box = DATA_PTR(self);
  box->value = value; // FOUND
  return self;
}

static VALUE set_for_wrong_owner(VALUE self, VALUE value) {
  struct box *box = DATA_PTR(self);
  RB_OBJ_WRITE(value, &box->value, value); // FOUND
  return self;
}

static VALUE copy_in(VALUE self, VALUE value) {
  struct box *box = DATA_PTR(self);
  MEMCPY(box->items, &value, VALUE, 1); // FOUND
  return self;
}

static VALUE insert(VALUE self, VALUE careful, VALUE careless) {
  struct box *box = DATA_PTR(self);
  st_insert(box->table, 1, careful);
  RB_OBJ_WRITTEN(self, Qundef, careful);
  rb_str_new_cstr("a chance to collect");
  st_delete(box->table, &(st_data_t){1}, NULL);
  st_insert(box->table, 3, careful);
  st_insert(box->table, 4, rb_eRuntimeError);
  st_insert(box->table, 2, careless); // FOUND
  return self;
}

void Init_boxes(void) {
  VALUE class = rb_define_class("Box", rb_cObject);
  rb_global_variable(&permanent);
  permanent = rb_str_new_cstr("permanent");
  rb_define_alloc_func(class, allocate);
  rb_define_method(class, "initialize", initialize, 1);
  rb_define_method(class, "set_carefully", set_carefully, 1);
  rb_define_method(class, "set_after_moving", set_after_moving, 1);
  rb_define_method(class, "set_for_wrong_owner", set_for_wrong_owner, 1);
  rb_define_method(class, "copy_in", copy_in, 1);
  rb_define_method(class, "insert", insert, 2);
}
