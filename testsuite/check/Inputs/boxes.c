/* SPDX-License-Identifier: MIT */
/* An extension of Ruby with right and wrong stores. boxes.rb calls each. */
// NOLINT-FILE: Ruby's headers are there only at test time
#include <ruby.h>
#include <ruby/version.h>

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

static int put(st_data_t *key, st_data_t *value, st_data_t new_value, int exists) {
  *value = new_value;
  return ST_CONTINUE;
}

static int replace_each(st_data_t key, st_data_t value, st_data_t data, int error) {
  return ST_REPLACE;
}

static st_data_t same_key(st_data_t key) {
  return key;
}

static VALUE change_table(VALUE self, VALUE first, VALUE second, VALUE third) {
  struct box *box = DATA_PTR(self);
  st_insert2(box->table, 1, first, same_key); // FOUND
  rb_str_new_cstr("a chance to collect");
  st_update(box->table, 1, put, second); // FOUND
  rb_str_new_cstr("a chance to collect");
  st_foreach_with_replace(box->table, replace_each, put, third); // FOUND
  rb_str_new_cstr("a chance to collect");
  st_update(box->table, 1, put, first);
  return RB_OBJ_WRITTEN(self, Qundef, first);
}

static VALUE set_in_ractor(VALUE self, VALUE value) {
  struct box *box = DATA_PTR(self);
  box->value = value; // FOUND
  return self;
}

/* From Ruby 3.3 on, a cell lies inside its object, and moves with that. */
#if RUBY_API_VERSION_CODE < 30300
#define RUBY_TYPED_EMBEDDABLE 0
#endif

static void mark_cell(void *cell) {
  rb_gc_mark(*(VALUE *)cell);
}

static const rb_data_type_t cell_type = {
    "Cell",
    {mark_cell, RUBY_DEFAULT_FREE},
    .flags = RUBY_TYPED_WB_PROTECTED | RUBY_TYPED_FREE_IMMEDIATELY | RUBY_TYPED_EMBEDDABLE};

static VALUE allocate_cell(VALUE class) {
  return rb_data_typed_object_zalloc(class, sizeof(VALUE), &cell_type);
}

static VALUE set_cell(VALUE self, VALUE careful, VALUE careless) {
  VALUE *cell = rb_check_typeddata(self, &cell_type);
  RB_OBJ_WRITE(self, cell, careful);
  rb_str_new_cstr("a chance to collect");
  *cell = careless; // FOUND
  return self;
}

void Init_boxes(void) {
  rb_ext_ractor_safe(true);
  VALUE cell_class = rb_define_class("Cell", rb_cObject);
  rb_define_alloc_func(cell_class, allocate_cell);
  rb_define_method(cell_class, "set", set_cell, 2);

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
  rb_define_method(class, "change_table", change_table, 3);
  rb_define_method(class, "set_in_ractor", set_in_ractor, 1);
}
