/* SPDX-License-Identifier: MIT */
/* Describes mruby 3.1 to 4.0. The first half gives it its write barriers, whether or not the
   hand-written ones are still there. The second half is for the checker. A later version is tried
   as if it were 4.0: a name that it lacks, a new member that points to an object, and a change of
   the collector's colours or pages are compile errors. */
G1WB_AFTER_HEADER("mruby.h")
#pragma GCC system_header

#define G1WB_MRUBY (MRUBY_RELEASE_MAJOR * 100 + MRUBY_RELEASE_MINOR)
#if G1WB_MRUBY < 301
#error "g1wb: the description 'mruby' does not fit this version: it is for mruby 3.1 to 4.0"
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
#if G1WB_MRUBY >= 400
G1WB_DESCRIBE_MEMBER(mrb_mt_tbl, ptr, G1WB_BORROWED); /* classes share some tables */
G1WB_DESCRIBE_MEMBER(mrb_mt_tbl, next, G1WB_BORROWED);
#endif

G1WB_DESCRIBE_IN("mruby/data.h");
G1WB_DESCRIBE_TYPE(struct RData, G1WB_OBJECT);
G1WB_DESCRIBE_MEMBER(struct RData, iv, G1WB_OWNED);

G1WB_DESCRIBE_IN("mruby/error.h");
G1WB_DESCRIBE_TYPE(struct RException, G1WB_OBJECT);
G1WB_DESCRIBE_MEMBER(struct RException, iv, G1WB_OWNED);
G1WB_DESCRIBE_MEMBER(struct RException, mesg, G1WB_REF);
#if G1WB_MRUBY >= 302
G1WB_DESCRIBE_MEMBER(struct RException, backtrace, G1WB_REF);
#endif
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
#if G1WB_MRUBY >= 302
G1WB_DESCRIBE_PARAMETER(mrb_vm_find_method, 3, G1WB_ROOTS);
#endif
#if G1WB_MRUBY < 400
G1WB_DESCRIBE_MEMBER(mt_tbl, ptr, G1WB_OWNED);
#endif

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
#if G1WB_MRUBY < 400
G1WB_DESCRIBE_MEMBER(iv_tbl, ptr, G1WB_OWNED);
#else
G1WB_DESCRIBE_MEMBER(iv_tbl, ptr, G1WB_BORROWED); /* most objects have their values in its place */
G1WB_DESCRIBE_FUNCTION(iv_rehash, G1WB_NO_BARRIER); /* it adds no value */
#endif

/* These have no state for a hook. They give a class to the environment of a running call, which
   keeps that class alive by itself. The environment is scanned again when the call ends. */
#if G1WB_MRUBY >= 302
G1WB_DESCRIBE_IN("../src/vm.c");
G1WB_DESCRIBE_FUNCTION(mrb_vm_ci_target_class_set, G1WB_NO_BARRIER);
#if G1WB_MRUBY == 302
G1WB_DESCRIBE_FUNCTION(mrb_vm_ci_env_set, G1WB_NO_BARRIER);
#else
G1WB_DESCRIBE_FUNCTION(ci_env_set, G1WB_NO_BARRIER);
#endif

/* This fills a stack, a new array, or a buffer that an environment is about to get. */
G1WB_DESCRIBE_FUNCTION(stack_copy, G1WB_NO_BARRIER);
#endif

G1WB_DESCRIBE_IN("");

#define G1WB_MRUBY_RARE static __attribute__((__noinline__, __unused__))

#if G1WB_MRUBY < 304
#define G1WB_MRUBY_COLOR(object) (object)->color
#else
#define G1WB_MRUBY_COLOR(object) (object)->gc_color
#endif

/* gc.c keeps its colours to itself. An object in read-only memory has all three bits. */
static __inline__ int g1wb_mruby_is_black(const struct RBasic *object) {
  return __builtin_expect(G1WB_MRUBY_COLOR(object) == 4, 0);
}

/* 4.0 paints its second white as 6, from a signed field of two bits. */
static __inline__ int g1wb_mruby_is_white(const struct RBasic *object) {
  return G1WB_MRUBY_COLOR(object) & 3 && G1WB_MRUBY_COLOR(object) != 7;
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

/* The header of a page, which its objects follow. From 3.3 on gc.c keeps that to itself too. */
#if G1WB_MRUBY < 303
typedef mrb_heap_page g1wb_mruby_page;
#else
typedef struct __attribute__((__may_alias__)) g1wb_mruby_page {
  void *freelist;
  struct g1wb_mruby_page *next, *free_next;
  mrb_bool old;
} g1wb_mruby_page;
#endif

/* Whether WORD is the address of an object that is in use. */
static __inline__ int g1wb_mruby_is_in_heap(mrb_state *mrb, uintptr_t word) {
  const g1wb_mruby_page *page = (const g1wb_mruby_page *)mrb->gc.heaps;
  size_t size = mrb_objspace_page_slot_size();
  while (page && word - (uintptr_t)(page + 1) >= G1WB_MRUBY_PAGE_SIZE * size)
    page = page->next;
  if (!page || (word - (uintptr_t)(page + 1)) % size)
    return 0;
  /* While marking, white says nothing yet. At other times only a white one can be dead. */
  return ((struct RBasic *)word)->tt != MRB_TT_FREE &&
         (mrb->gc.state == MRB_GC_STATE_MARK || !g1wb_mruby_is_white((struct RBasic *)word) ||
          !mrb_object_dead_p(mrb, (struct RBasic *)word));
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

/* That is too slow for the entries that 4.0 shifts within a table of variables, at each new one.
   They need no barrier. */
#if G1WB_MRUBY >= 400 && !defined memmove
#include <string.h>

static __inline__ G1WB_NO_BARRIER void *g1wb_mruby_shift(void *to, const void *from, size_t size) {
  return memmove(to, from, size);
}

#define G1WB_MRUBY_IS_IN(function) (__builtin_strcmp(__extension__ __FUNCTION__, function) == 0)
#define memmove(to, from, size)                                                                    \
  (G1WB_MRUBY_IS_IN("iv_put") || G1WB_MRUBY_IS_IN("iv_del") ? g1wb_mruby_shift(to, from, size)     \
                                                            : memmove(to, from, size))
#endif

/* gc.c defines this function last, as `size_t NAME(void)`. So there the macro can assert what the
   code above knows of that file. */
#if G1WB_MRUBY >= 304
#define mrb_objspace_page_slot_size(nothing) G1WB_MRUBY_SLOT_SIZE_##nothing
#define G1WB_MRUBY_SLOT_SIZE_ (mrb_objspace_page_slot_size)()
#define G1WB_MRUBY_SLOT_SIZE_void                                                                  \
  (mrb_objspace_page_slot_size)(void);                                                             \
  __extension__ _Static_assert(                                                                    \
      GC_WHITE_A == 1 && GC_WHITE_B == 2 && GC_BLACK == 4 &&                                       \
          MRB_HEAP_PAGE_SIZE == G1WB_MRUBY_PAGE_SIZE &&                                            \
          offsetof(mrb_heap_page, next) == offsetof(g1wb_mruby_page, next) &&                      \
          offsetof(mrb_heap_page, objects) == sizeof(g1wb_mruby_page),                             \
      "g1wb: the description of mruby does not fit the colours or pages of this version");         \
  size_t(mrb_objspace_page_slot_size)(void)
#endif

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

/* A fiber that ends frees its block's variables if they are not marked, even while marking goes on
   and a closure has them. Stock mruby crashes so. */
#if G1WB_MRUBY >= 304
G1WB_HOOK(running, after)
static __inline__ void g1wb_mruby_switched(mrb_state *mrb, const void *slot,
                                           const struct mrb_context *running) {
  if (mrb->gc.state == MRB_GC_STATE_MARK && running && running->cibase)
    mrb_gc_mark(mrb, (struct RBasic *)running->cibase->u.target_class);
}
#endif

#endif
#if defined G1WB_CHECKING && !defined G1WB_ONLY_INSERTING_

G1WB_CHECK_REFERENCE(mrb_value);
G1WB_CHECK_REFERENCE(struct RBasic *);
G1WB_CHECK_REFERENCE(struct RClass *);
G1WB_CHECK_REFERENCE(struct RProc *);
G1WB_CHECK_REFERENCE(struct REnv *);
G1WB_CHECK_REFERENCE(struct RString *);

/* The collector itself, and what it scans as roots. A fiber owns only its own stacks. */
G1WB_CHECK_IGNORE_FILE("gc.c");
G1WB_CHECK_IGNORE_STRUCT(mrb_state);
G1WB_CHECK_IGNORE_MEMBER(struct mrb_context, prev);
G1WB_CHECK_IGNORE_MEMBER(struct mrb_context, fib);
G1WB_CHECK_IGNORE_MEMBER(struct mrb_context, ci);
G1WB_CHECK_IGNORE_MEMBER(mrb_callinfo, stack);
G1WB_CHECK_IGNORE_MEMBER(mrb_callinfo, pc);
G1WB_CHECK_IGNORE_MEMBER(mrb_callinfo, u);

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

/* Fibers. The stacks of one are roots from when it first runs. Each time that it stops, all that
   they hold counts as stored in the Fiber object. */

G1WB_CHECK_INLINE void g1wb_mruby_note_running(const mrb_state *mrb) {
  if (mrb->c) {
    g1wb_check_root(mrb->c->stbase);
    g1wb_check_root(mrb->c->cibase);
  }
}

/* Runs the statement for the procs and the receivers' values in a context. */
#define G1WB_MRUBY_FOR_EACH_HELD(context, held, statement)                                         \
  do {                                                                                             \
    const mrb_callinfo *call;                                                                      \
    const mrb_value *slot;                                                                         \
    const void *held;                                                                              \
    if (!(context) || (context)->status == MRB_FIBER_TERMINATED || !(context)->ci)                 \
      break;                                                                                       \
    for (call = (context)->cibase; call <= (context)->ci; call++)                                  \
      held = call->proc, statement;                                                                \
    for (slot = (context)->stbase; slot <= (context)->ci->stack; slot++)                           \
      if (!mrb_immediate_p(*slot))                                                                 \
        held = mrb_ptr(*slot), statement;                                                          \
  } while (0)

/* The units of a program share it. */
__attribute__((weak,
               visibility("hidden"))) __thread const struct mrb_context *g1wb_mruby_was_running;

G1WB_CHECK_INLINE void g1wb_mruby_note_switch(const mrb_state *mrb) {
  const struct mrb_context *stopped = g1wb_mruby_was_running;
  g1wb_mruby_was_running = NULL;
  if (!stopped || stopped == mrb->c)
    return;
  g1wb_mruby_note_running(mrb);
  if (stopped->fib)
    G1WB_MRUBY_FOR_EACH_HELD(stopped, held, g1wb_check_stored_in(stopped->fib, held));
}

G1WB_BEFORE_ANY("*.c", "fiber_switch_context")(mrb_state *mrb) {
  g1wb_mruby_was_running = mrb->c;
}

G1WB_AFTER_ANY("*.c", "fiber_switch_context")(mrb_state *mrb) {
  g1wb_mruby_note_switch(mrb);
}

#if G1WB_MRUBY < 304
/* mrb_vm_run goes back to its own context, if another was running at the end. */
G1WB_AFTER(mrb_vm_exec)(mrb_value result, mrb_state *mrb) {
  g1wb_mruby_was_running = mrb->c;
}

G1WB_AFTER(mrb_vm_run)(mrb_value result, mrb_state *mrb) {
  g1wb_mruby_note_switch(mrb);
}
#endif

/* Objects, and where the collector could run. */

G1WB_BEFORE_ANY("mruby.h internal.h gc.c", "mrb_obj_alloc*")(mrb_state *mrb) {
  g1wb_mruby_note_running(mrb); /* an environment points into the stack, and does not own it */
  /* The first classes are tied together long before the first threshold is reached. */
  if (mrb->kernel_module)
    g1wb_check_may_collect();
}

G1WB_AFTER_ANY("mruby.h internal.h gc.c", "mrb_obj_alloc*")
(struct RBasic *object, mrb_state *mrb, enum mrb_vtype type) {
  g1wb_check_object(object, mrb_objspace_page_slot_size(), g1wb_mruby_kind(type));
  g1wb_check_stored(&object->c);
}

G1WB_AFTER(stack_extend_alloc)(mrb_state *mrb) {
  g1wb_mruby_note_running(mrb);
}

G1WB_BEFORE(obj_free)(mrb_state *mrb, struct RBasic *object) {
  g1wb_check_freed(object);
}

G1WB_BEFORE(mrb_incremental_gc)(mrb_state *mrb) {
  g1wb_mruby_note_running(mrb);
  g1wb_check_may_collect();
}

G1WB_BEFORE(mrb_full_gc)(mrb_state *mrb) {
  g1wb_mruby_note_running(mrb);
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
#if G1WB_MRUBY < 303
    g1wb_check_visit(mrb_break_proc_get((struct RBreak *)object));
#endif
    g1wb_mruby_visit(mrb_break_value_get((struct RBreak *)object));
    break;
  case MRB_TT_EXCEPTION:
#if G1WB_MRUBY < 302
    if (header->flags & MRB_EXC_MESG_STRING_FLAG)
      g1wb_check_visit(mrb_exc_ptr(value)->mesg);
#else
    g1wb_check_visit(mrb_exc_ptr(value)->mesg);
    g1wb_check_visit(mrb_exc_ptr(value)->backtrace);
#endif
    break;
  case MRB_TT_FIBER:
    G1WB_MRUBY_FOR_EACH_HELD(((struct RFiber *)object)->cxt, held, g1wb_check_visit(held));
    break;
  default: /* the later types, such as Set, are those of gems */
    return header->tt > MRB_TT_BREAK ? G1WB_CHECK_EVERY_WORD : 1;
  }
  return 1;
}

#if G1WB_MRUBY >= 304
/* The environment of a fiber's block takes over its stack, which is then no longer a root. */
G1WB_BEFORE(fiber_terminate)(mrb_state *mrb, struct mrb_context *context, mrb_callinfo *call) {
  struct REnv *environment = mrb_vm_ci_env(call);
  mrb_int i;
  for (i = 0; environment && i < MRB_ENV_LEN(environment); i++)
    if (!mrb_immediate_p(environment->stack[i]))
      g1wb_check_stored_in(environment, mrb_ptr(environment->stack[i]));
}
#endif

G1WB_BEFORE(mrb_gc_init)(void) {
  static const struct g1wb_check_runtime mruby = {.trace = g1wb_mruby_trace};
  g1wb_check_start(&mruby);
}
#endif

#endif
#endif
