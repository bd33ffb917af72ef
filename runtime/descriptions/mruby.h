/* SPDX-License-Identifier: MIT */
/* Describes mruby 3.1. The first half gives it its write barriers, whether or not the hand-written
   ones are still there. The second half is for the checker. */
G1WB_AFTER_HEADER("mruby.h")
#pragma GCC system_header

#if MRUBY_RELEASE_MAJOR != 3 || MRUBY_RELEASE_MINOR != 1
#error "g1wb: the description 'mruby' does not fit this version: it is for mruby 3.1"
#else

/* g1wb-gcc defines these if one of its two options names another description. */
#if defined G1WB_INSERTING && !defined G1WB_ONLY_CHECKING_

#ifndef MRB_WORD_BOXING
#error "g1wb: inserting barriers in mruby needs word boxing, which is mruby's default"
#endif

/* References, and the objects that hold them. */

G1WB_DESCRIBE_MEMBER(mrb_value, w, G1WB_REF);
G1WB_DESCRIBE_TYPE(struct RClass *, G1WB_REF);
G1WB_DESCRIBE_TYPE(struct RProc *, G1WB_REF);
G1WB_DESCRIBE_TYPE(struct REnv *, G1WB_REF);
G1WB_DESCRIBE_TYPE(struct RBasic, G1WB_OBJECT);
G1WB_DESCRIBE_TYPE(struct RObject, G1WB_OBJECT);
G1WB_DESCRIBE_TYPE(struct RClass, G1WB_OBJECT);
G1WB_DESCRIBE_TYPE(struct RProc, G1WB_OBJECT);
G1WB_DESCRIBE_TYPE(struct REnv, G1WB_OBJECT);
G1WB_DESCRIBE_TYPE(struct RFiber, G1WB_OBJECT);
G1WB_DESCRIBE_MEMBER(struct RObject, iv, G1WB_OWNED);
G1WB_DESCRIBE_MEMBER(struct RFiber, cxt, G1WB_BORROWED);

G1WB_DESCRIBE_TYPE(mrb_state, G1WB_STATE);
G1WB_DESCRIBE_FUNCTION(mrb_obj_alloc, G1WB_YOUNG_ALLOC);
G1WB_DESCRIBE_FUNCTION(mrb_malloc, G1WB_BUFFER_ALLOC);
G1WB_DESCRIBE_FUNCTION(mrb_calloc, G1WB_BUFFER_ALLOC);
G1WB_DESCRIBE_FILE("../src/gc.c", G1WB_NO_BARRIER);

/* What the collector scans again at the end of each marking. */

G1WB_DESCRIBE_TYPE(mrb_callinfo, G1WB_ROOTS);
G1WB_DESCRIBE_MEMBER(mrb_callinfo, stack, G1WB_ROOTS);
G1WB_DESCRIBE_MEMBER(struct mrb_context, stbase, G1WB_ROOTS);
G1WB_DESCRIBE_MEMBER(struct mrb_context, stend, G1WB_ROOTS);
G1WB_DESCRIBE_MEMBER(mrb_state, globals, G1WB_ROOTS);
#ifndef MRB_NO_METHOD_CACHE
G1WB_DESCRIBE_TYPE(struct mrb_cache_entry, G1WB_ROOTS); /* it keeps nothing alive */
#endif

/* Only the running fiber's stack is such a root. One that stops running is scanned again with its
   Fiber object, and so is a new one. */

G1WB_DESCRIBE_MEMBER(mrb_state, c, G1WB_REF_IN(running));
G1WB_DESCRIBE_MEMBER(struct mrb_context, fib, G1WB_REF_IN(fiber));

/* This writes through pointers to its caller's variables. */

G1WB_DESCRIBE_FUNCTION(mrb_get_args, G1WB_NO_BARRIER);

/* Each header's and file's own types. */

G1WB_DESCRIBE_IN("mruby/array.h");
G1WB_DESCRIBE_TYPE(struct RArray, G1WB_OBJECT);
G1WB_DESCRIBE_MEMBER(struct RArray, as.heap.ptr, G1WB_OWNED);
G1WB_DESCRIBE_MEMBER(struct RArray, as.heap.aux.shared, G1WB_BORROWED);

G1WB_DESCRIBE_IN("mruby/class.h");
G1WB_DESCRIBE_MEMBER(struct RClass, iv, G1WB_OWNED);
G1WB_DESCRIBE_MEMBER(struct RClass, mt, G1WB_OWNED);
G1WB_DESCRIBE_PARAMETER(mrb_method_search_vm, 2, G1WB_ROOTS);

G1WB_DESCRIBE_IN("mruby/data.h");
G1WB_DESCRIBE_TYPE(struct RData, G1WB_OBJECT);
G1WB_DESCRIBE_MEMBER(struct RData, iv, G1WB_OWNED);

G1WB_DESCRIBE_IN("mruby/error.h");
G1WB_DESCRIBE_TYPE(struct RException, G1WB_OBJECT);
G1WB_DESCRIBE_MEMBER(struct RException, iv, G1WB_OWNED);
G1WB_DESCRIBE_MEMBER(struct RException, mesg, G1WB_REF);
G1WB_DESCRIBE_TYPE(struct RBreak, G1WB_OBJECT);

G1WB_DESCRIBE_IN("mruby/hash.h");
G1WB_DESCRIBE_TYPE(struct RHash, G1WB_OBJECT);
G1WB_DESCRIBE_MEMBER(struct RHash, iv, G1WB_OWNED);
G1WB_DESCRIBE_MEMBER(struct RHash, hsh.ea, G1WB_OWNED);
G1WB_DESCRIBE_MEMBER(struct RHash, hsh.ht, G1WB_OWNED);

G1WB_DESCRIBE_IN("mruby/proc.h");
G1WB_DESCRIBE_MEMBER(struct REnv, stack, G1WB_OWNED);
G1WB_DESCRIBE_MEMBER(struct REnv, cxt, G1WB_BORROWED);

G1WB_DESCRIBE_IN("mruby/range.h");
G1WB_DESCRIBE_TYPE(struct RRange, G1WB_OBJECT);

G1WB_DESCRIBE_IN("mruby/string.h");
G1WB_DESCRIBE_TYPE(struct RString, G1WB_OBJECT);
G1WB_DESCRIBE_MEMBER(struct RString, as.heap.aux.fshared, G1WB_REF);

G1WB_DESCRIBE_IN("../src/class.c");
G1WB_DESCRIBE_MEMBER(mt_tbl, ptr, G1WB_OWNED);

G1WB_DESCRIBE_IN("../src/hash.c");
G1WB_DESCRIBE_MEMBER(hash_table, ea, G1WB_OWNED);
/* These are called through `?:`, which hides that they write to their callers' variables. */
G1WB_DESCRIBE_PARAMETER(ar_get, valp, G1WB_ROOTS);
G1WB_DESCRIBE_PARAMETER(ar_delete, valp, G1WB_ROOTS);
G1WB_DESCRIBE_PARAMETER(ar_shift, keyp, G1WB_ROOTS);
G1WB_DESCRIBE_PARAMETER(ar_shift, valp, G1WB_ROOTS);
G1WB_DESCRIBE_PARAMETER(ht_get, valp, G1WB_ROOTS);
G1WB_DESCRIBE_PARAMETER(ht_delete, valp, G1WB_ROOTS);
G1WB_DESCRIBE_PARAMETER(ht_shift, keyp, G1WB_ROOTS);
G1WB_DESCRIBE_PARAMETER(ht_shift, valp, G1WB_ROOTS);

G1WB_DESCRIBE_IN("../src/state.c");
G1WB_DESCRIBE_FUNCTION(mrb_open_core,
                       G1WB_NO_BARRIER); /* it clears a state that is not yet valid */

G1WB_DESCRIBE_IN("../src/variable.c");
G1WB_DESCRIBE_MEMBER(iv_tbl, ptr, G1WB_OWNED);

G1WB_DESCRIBE_IN("");

#define G1WB_MRUBY_RARE static __attribute__((__noinline__, __unused__))

/* gc.c keeps its colours to itself. An object in read-only memory has all three bits. */
static __inline__ int g1wb_mruby_is_black(const struct RBasic *object) {
  return __builtin_expect(object->color == 4, 0);
}

static __inline__ int g1wb_mruby_is_white(const struct RBasic *object) {
  return object->color == 1 || object->color == 2;
}

static __inline__ int g1wb_mruby_is_object(uintptr_t word) {
  mrb_value value;
  value.w = word;
  return !mrb_immediate_p(value);
}

/* The hooks for a store whose owner is known. With parentheses they call the real barriers, even if
   macros have emptied the hand-written calls. Each tells the checker what it covers, whatever the
   colours are. */

G1WB_MRUBY_RARE void g1wb_mruby_remember(mrb_state *mrb, struct RBasic *owner,
                                         struct RBasic *value) {
  if (!g1wb_mruby_is_white(value))
    return;
  /* A captured variable soon has another value, so marking each one would keep garbage. */
  if (owner->tt == MRB_TT_ENV)
    (mrb_write_barrier)(mrb, owner);
  else
    (mrb_field_write_barrier)(mrb, owner, value);
}

G1WB_HOOK(default, after)
static __inline__ void g1wb_mruby_stored(mrb_state *mrb, struct RBasic *owner, const void *slot,
                                         uintptr_t word) {
  g1wb_check_barrier(owner, (void *)word);
  if (g1wb_mruby_is_object(word) && g1wb_mruby_is_black(owner))
    g1wb_mruby_remember(mrb, owner, (struct RBasic *)word);
}

G1WB_HOOK(default, buffer)
static __inline__ void g1wb_mruby_scan_again(mrb_state *mrb, struct RBasic *owner) {
  g1wb_check_barrier_all(owner);
  if (g1wb_mruby_is_black(owner))
    (mrb_write_barrier)(mrb, owner);
}

/* `array.push(x)` must not make the collector scan a long array again. Only an array's buffer is
   sure to hold nothing but values. */
G1WB_MRUBY_RARE void g1wb_mruby_remember_all(mrb_state *mrb, struct RBasic *owner,
                                             const mrb_value *values, size_t count) {
  int is_in_buffer = (uintptr_t)values - (uintptr_t)owner >= mrb_objspace_page_slot_size();
  if (owner->tt != MRB_TT_ARRAY || !is_in_buffer || count > 16)
    (mrb_write_barrier)(mrb, owner);
  else
    while (count--)
      g1wb_mruby_stored(mrb, owner, values + count, values[count].w);
}

G1WB_HOOK(default, after_range)
static __inline__ void g1wb_mruby_copied(mrb_state *mrb, struct RBasic *owner, const void *begin,
                                         size_t size) {
  g1wb_check_barrier_all(owner);
  if (g1wb_mruby_is_black(owner))
    g1wb_mruby_remember_all(mrb, owner, (const mrb_value *)begin, size / sizeof(mrb_value));
}

/* With no owner, the value is marked as if its owner were black. */

/* Whether anything can be black and stay so. At other times a gray object would be forgotten. */
static __inline__ int g1wb_mruby_needs_barriers(const mrb_gc *gc) {
  return gc->state == MRB_GC_STATE_MARK ||
         (gc->generational && !(gc->full && gc->state == MRB_GC_STATE_ROOT));
}

/* The global variables are roots, in a table that only variable.c declares. */
static __inline__ int g1wb_mruby_is_global(const mrb_state *mrb, const void *slot) {
  const struct __attribute__((__may_alias__)) {
    int size, alloc;
    mrb_value *ptr;
  } *table = (const void *)mrb->globals;
  return table && (uintptr_t)slot - (uintptr_t)table->ptr < table->alloc * sizeof(mrb_value);
}

G1WB_MRUBY_RARE void g1wb_mruby_mark(mrb_state *mrb, const void *slot, struct RBasic *value) {
  if (g1wb_mruby_needs_barriers(&mrb->gc) && !g1wb_mruby_is_global(mrb, slot))
    mrb_gc_mark(mrb, value);
}

G1WB_FALLBACK(default, after)
static __inline__ void g1wb_mruby_stored_somewhere(mrb_state *mrb, const void *slot,
                                                   uintptr_t word) {
  g1wb_check_barrier(NULL, (void *)word);
  if (g1wb_mruby_is_object(word))
    g1wb_mruby_mark(mrb, slot, (struct RBasic *)word);
}

#ifdef MRB_HEAP_PAGE_SIZE
#define G1WB_MRUBY_PAGE_SIZE MRB_HEAP_PAGE_SIZE
#else
#define G1WB_MRUBY_PAGE_SIZE 1024 /* gc.c's default */
#endif

/* Whether WORD is the address of an object that is in use. */
static __inline__ int g1wb_mruby_is_in_heap(mrb_state *mrb, uintptr_t word) {
  const mrb_heap_page *page = mrb->gc.heaps;
  size_t size = mrb_objspace_page_slot_size();
  while (page && word - (uintptr_t)page->objects >= G1WB_MRUBY_PAGE_SIZE * size)
    page = page->next;
  if (!page || (word - (uintptr_t)page->objects) % size)
    return 0;
  /* While marking, white says nothing yet. */
  return mrb->gc.state == MRB_GC_STATE_MARK ? ((struct RBasic *)word)->tt != MRB_TT_FREE
                                            : !mrb_object_dead_p(mrb, (struct RBasic *)word);
}

/* Copied words may be anything: a method table has functions beside its procs. */
G1WB_FALLBACK(default, after_range)
G1WB_MRUBY_RARE void g1wb_mruby_copied_somewhere(mrb_state *mrb, const void *begin, size_t size) {
  const char *at = (const char *)begin, *end = at + size;
  uintptr_t word;
  for (; at + sizeof word <= end; at += sizeof word) {
    __builtin_memcpy(&word, at, sizeof word);
    if (g1wb_mruby_is_object(word) && g1wb_mruby_is_in_heap(mrb, word))
      g1wb_mruby_stored_somewhere(mrb, at, word);
  }
}

/* Fibers. */

G1WB_HOOK(fiber, after)
static __inline__ void g1wb_mruby_scan_fiber_again(mrb_state *mrb, const void *slot,
                                                   struct RBasic *fiber) {
  if (fiber)
    g1wb_mruby_scan_again(mrb, fiber);
}

G1WB_HOOK(running, before)
static __inline__ void g1wb_mruby_switching(mrb_state *mrb, const void *slot,
                                            const struct mrb_context *stopping) {
  if (stopping)
    g1wb_mruby_scan_fiber_again(mrb, slot, (struct RBasic *)stopping->fib);
}

#endif
#if defined G1WB_CHECKING && !defined G1WB_ONLY_INSERTING_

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

/* copy_class links copies of a class's prepended modules with no barrier, and then drops them. */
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
#endif
