/* SPDX-License-Identifier: MIT */
/* Describes mruby 3.1 to the checker. */
G1WB_AFTER_HEADER("mruby.h")
#pragma GCC system_header

#if MRUBY_RELEASE_MAJOR != 3 || MRUBY_RELEASE_MINOR != 1
#error "g1wb: the description 'mruby' does not fit this version: it is for mruby 3.1"
#else

G1WB_CHECK_REFERENCE(mrb_value);
G1WB_CHECK_REFERENCE(struct RBasic *);
G1WB_CHECK_REFERENCE(struct RClass *);
G1WB_CHECK_REFERENCE(struct RProc *);
G1WB_CHECK_REFERENCE(struct REnv *);
G1WB_CHECK_REFERENCE(struct RString *);

/* The collector itself, and what it scans as roots. A fiber's stack counts as a root too. */
G1WB_CHECK_IGNORE_FILE("gc.c");
G1WB_CHECK_IGNORE_STRUCT(mrb_state);
G1WB_CHECK_IGNORE_STRUCT(mrb_callinfo);
G1WB_CHECK_IGNORE_STRUCT(struct mrb_context);

G1WB_CHECK_INLINE const char *g1wb_mruby_kind(enum mrb_vtype type) {
  switch (type) {
#define G1WB_KIND(type, c_type, name)                                                              \
  case type:                                                                                       \
    return name;
    MRB_VTYPE_FOREACH(G1WB_KIND)
#undef G1WB_KIND
  default:
    return "object";
  }
}

/* Objects, and where the collector could run. */

G1WB_BEFORE(mrb_obj_alloc)(mrb_state *mrb) {
  /* An environment points into the stack, and does not own it. */
  if (mrb->c)
    g1wb_check_root(mrb->c->stbase);
  /* The first classes are tied together long before the first threshold is reached. */
  if (mrb->kernel_module)
    g1wb_check_may_collect();
}

G1WB_AFTER(mrb_obj_alloc)(struct RBasic *object, mrb_state *mrb, enum mrb_vtype type) {
  g1wb_check_object(object, sizeof *object + 3 * sizeof(void *), g1wb_mruby_kind(type));
  g1wb_check_stored(&object->c);
}

G1WB_AFTER(stack_extend_alloc)(mrb_state *mrb) {
  g1wb_check_root(mrb->c->stbase);
}

G1WB_BEFORE(obj_free)(mrb_state *mrb, struct RBasic *object) {
  g1wb_check_freed(object);
}

G1WB_BEFORE(mrb_incremental_gc)(void) {
  g1wb_check_may_collect();
}

G1WB_BEFORE(mrb_full_gc)(void) {
  g1wb_check_may_collect();
}

G1WB_BEFORE(mrb_close)(void) {
  g1wb_check_may_collect();
}

/* Blocks, since a host's allocator need not call malloc. */

G1WB_BEFORE(mrb_realloc_simple)(mrb_state *mrb, void *block, size_t size) {
  if (size)
    g1wb_check_resizing(block, size);
  else
    g1wb_check_freed(block);
}

G1WB_AFTER(mrb_realloc_simple)(void *result, mrb_state *mrb, void *block, size_t size) {
  g1wb_check_resized(result, block, size);
}

G1WB_BEFORE(mrb_free)(mrb_state *mrb, void *block) {
  g1wb_check_freed(block);
}

/* The barriers. */

G1WB_BEFORE(mrb_field_write_barrier)(mrb_state *mrb, struct RBasic *owner, struct RBasic *value) {
  g1wb_check_barrier(owner, value);
}

G1WB_BEFORE(mrb_write_barrier)(mrb_state *mrb, struct RBasic *owner) {
  g1wb_check_barrier_all(owner);
}

/* `eval` stores its caller's proc after making an environment, with no barrier. That is safe: if
   the collector ran there, it found that proc on the call stack. */
G1WB_AFTER(mrb_env_new)(void *environment, mrb_state *mrb, void *context, mrb_callinfo *caller) {
  g1wb_check_barrier(NULL, caller->proc);
}

/* copy_class chains copies of a class's prepended modules with no barrier, and then drops the
 * chain. */
G1WB_AFTER(mrb_obj_dup)(mrb_value copy) {
  if (mrb_type(copy) == MRB_TT_ICLASS)
    g1wb_check_barrier(NULL, mrb_ptr(copy));
}

/* What the collector marks. Only state.c needs that, so it is left out where mruby.h was included
   from the middle of a header that these need. */
#ifndef MRUBY_COMPILE_H
#include <mruby/array.h>
#include <mruby/class.h>
#include <mruby/error.h>
#include <mruby/hash.h>
#include <mruby/proc.h>
#include <mruby/range.h>
#include <mruby/string.h>
#include <mruby/variable.h>

/* These lead to memory that has no references, or is a root. */
G1WB_CHECK_IGNORE_MEMBER(struct RProc, body);
G1WB_CHECK_IGNORE_MEMBER(struct REnv, cxt);

static __inline__ void g1wb_mruby_visit(mrb_value value) {
  if (!mrb_immediate_p(value))
    g1wb_check_visit(mrb_basic_ptr(value));
}

static __inline__ void g1wb_mruby_visit_all(const mrb_value *values, mrb_int count) {
  while (values && count-- > 0)
    g1wb_mruby_visit(values[count]);
}

static __inline__ int g1wb_mruby_visit_variable(mrb_state *mrb, mrb_sym name, mrb_value value,
                                                void *data) {
  g1wb_mruby_visit(value);
  return 0;
}

static __inline__ int g1wb_mruby_visit_entry(mrb_state *mrb, mrb_value key, mrb_value value,
                                             void *data) {
  g1wb_mruby_visit(key);
  g1wb_mruby_visit(value);
  return 0;
}

static __inline__ int g1wb_mruby_visit_method(mrb_state *mrb, mrb_sym name, mrb_method_t method,
                                              void *data) {
  if (MRB_METHOD_PROC_P(method))
    g1wb_check_visit(MRB_METHOD_PROC(method));
  return 0;
}

static __inline__ int g1wb_mruby_trace(void *object, const char *kind) {
  struct RBasic *header = (struct RBasic *)object;
  mrb_value value = mrb_obj_value(object);
  g1wb_check_visit(header->c);
  mrb_iv_foreach(NULL, value, g1wb_mruby_visit_variable, NULL);
  switch (header->tt) {
  case MRB_TT_CLASS:
  case MRB_TT_MODULE:
  case MRB_TT_SCLASS:
  case MRB_TT_ICLASS:
    g1wb_check_visit(mrb_class_ptr(value)->super);
    if (header->tt != MRB_TT_ICLASS || header->flags & MRB_FL_CLASS_IS_ORIGIN)
      mrb_mt_foreach(NULL, mrb_class_ptr(value), g1wb_mruby_visit_method, NULL);
    break;
  case MRB_TT_PROC:
    g1wb_check_visit(mrb_proc_ptr(value)->upper);
    g1wb_check_visit(mrb_proc_ptr(value)->e.env);
    break;
  case MRB_TT_ENV:
    g1wb_mruby_visit_all(((struct REnv *)object)->stack, MRB_ENV_LEN(header));
    break;
  case MRB_TT_ARRAY:
  case MRB_TT_STRUCT:
    g1wb_mruby_visit_all(RARRAY_PTR(value), RARRAY_LEN(value));
    break;
  case MRB_TT_HASH:
    mrb_hash_foreach(NULL, mrb_hash_ptr(value), g1wb_mruby_visit_entry, NULL);
    break;
  case MRB_TT_STRING:
    if (RSTR_FSHARED_P(header))
      g1wb_check_visit(RSTRING(value)->as.heap.aux.fshared);
    break;
  case MRB_TT_RANGE:
    if (header->flags & 1) { /* range.c sets that when it is initialised */
      g1wb_mruby_visit(RANGE_BEG(mrb_range_raw_ptr(value)));
      g1wb_mruby_visit(RANGE_END(mrb_range_raw_ptr(value)));
    }
    break;
  case MRB_TT_BREAK:
    g1wb_check_visit(mrb_break_proc_get((struct RBreak *)object));
    g1wb_mruby_visit(mrb_break_value_get((struct RBreak *)object));
    break;
  case MRB_TT_EXCEPTION:
    if (header->flags & MRB_EXC_MESG_STRING_FLAG)
      g1wb_check_visit(mrb_exc_ptr(value)->mesg);
    break;
  default:
    break;
  }
  return 1;
}

G1WB_BEFORE(mrb_gc_init)(void) {
  static const struct g1wb_check_runtime mruby = {.trace = g1wb_mruby_trace};
  g1wb_check_start(&mruby);
}
#endif

#endif
