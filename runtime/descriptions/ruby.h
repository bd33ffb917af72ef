/* SPDX-License-Identifier: MIT */
/* Describes CRuby 3.1 to the checker, for a C extension on an unmodified interpreter. The objects
   are those of the extension's RUBY_TYPED_WB_PROTECTED types; no others need barriers from it. */
G1WB_AFTER_HEADER("ruby/ruby.h")
#pragma GCC system_header

#include <ruby/version.h>

#if RUBY_API_VERSION_MAJOR != 3 || RUBY_API_VERSION_MINOR != 1
#error "g1wb: the description 'ruby' does not fit this version: it is for Ruby 3.1"
#else

#include <ruby/debug.h>

G1WB_CHECK_REFERENCE(VALUE);

/* libruby exports these, and its public headers do not all declare them. The names are our own, so
   that they cannot clash with an extension's declarations. */
void g1wb_ruby_each_marked(VALUE, void (*)(VALUE, void *),
                           void *) __asm__("rb_objspace_reachable_objects_from");
int g1wb_ruby_has_lock(void) __asm__("ruby_thread_has_gvl_p");
void g1wb_ruby_at_end(void (*)(void *)) __asm__("ruby_vm_at_exit");

/* The callbacks. Only those of the first unit to start are ever used. */

static __attribute__((unused)) int g1wb_ruby_has_ended;
static __attribute__((unused)) VALUE g1wb_ruby_exit_at_once;

static __inline__ int g1wb_ruby_is_collecting(void) {
  return g1wb_ruby_has_ended || rb_during_gc();
}

/* Ruby's heap pages come from mmap, within a terabyte of each other. `trace` rejects false hits. */
static __inline__ int g1wb_ruby_is_reference(const void *word) {
  return !RB_SPECIAL_CONST_P((VALUE)word) &&
         (unsigned long long)(VALUE)word - rb_cObject + (1ULL << 40) < 1ULL << 41;
}

static __inline__ void g1wb_ruby_visit(VALUE value, void *data) {
  g1wb_check_visit((void *)value);
}

static __inline__ int g1wb_ruby_trace(void *object, const char *kind) {
  if (!g1wb_ruby_has_lock())
    return 0;
  g1wb_ruby_each_marked((VALUE)object, g1wb_ruby_visit, NULL);
  return 1;
}

static __inline__ const char *g1wb_ruby_position(int *line) {
  *line = rb_sourceline();
  return rb_sourcefile();
}

/* The collector could run at each new object, and between any two calls of methods. */
static __inline__ void g1wb_ruby_on_event(VALUE data, rb_trace_arg_t *event) {
  VALUE object;
  if (rb_tracearg_event_flag(event) != RUBY_INTERNAL_EVENT_FREEOBJ) {
    g1wb_check_may_collect();
    if (rb_tracearg_event_flag(event) == RUBY_EVENT_C_CALL &&
        rb_tracearg_method_id(event) == g1wb_ruby_exit_at_once)
      g1wb_check_exit();
    return;
  }
  object = rb_tracearg_object(event);
  g1wb_check_freed((void *)object);
  /* Ruby calls these two `dfree` functions itself, out of our sight. */
  if (RB_TYPE_P(object, RUBY_T_DATA) && RTYPEDDATA_P(object) &&
      (RTYPEDDATA_TYPE(object)->function.dfree == RUBY_DEFAULT_FREE ||
       RTYPEDDATA_TYPE(object)->function.dfree == ruby_xfree))
    g1wb_check_freed(RTYPEDDATA_DATA(object));
}

static __inline__ void g1wb_ruby_watch(rb_event_flag_t events) {
  rb_add_event_hook2((rb_event_hook_func_t)(void (*)(void))g1wb_ruby_on_event, events, RUBY_Qnil,
                     RUBY_EVENT_HOOK_FLAG_SAFE | RUBY_EVENT_HOOK_FLAG_RAW_ARG);
}

static __inline__ void *g1wb_ruby_new_address(void *object) {
  return (void *)rb_gc_location((VALUE)object);
}

static __inline__ void g1wb_ruby_on_compaction(void *data) {
  g1wb_check_moved(g1wb_ruby_new_address);
}

static __inline__ void g1wb_ruby_on_end(void *vm) {
  g1wb_ruby_has_ended = 1;
}

/* Hooks belong to one Ractor, and Ractor.new crashes while one for new objects is set. */
static __inline__ VALUE g1wb_ruby_new_ractor(int count, VALUE *arguments, VALUE self) {
  g1wb_check_stop("Ractor.new was called, and Ractors cannot be checked");
  rb_remove_event_hook((rb_event_hook_func_t)(void (*)(void))g1wb_ruby_on_event);
  return rb_call_super_kw(count, arguments, RB_PASS_CALLED_KEYWORDS);
}

static __inline__ void g1wb_ruby_note_core_classes(void) {
  static VALUE *const classes[] = {&rb_cArray,         &rb_cBasicObject,
                                   &rb_cClass,         &rb_cComplex,
                                   &rb_cEncoding,      &rb_cFalseClass,
                                   &rb_cFile,          &rb_cFloat,
                                   &rb_cHash,          &rb_cIO,
                                   &rb_cInteger,       &rb_cModule,
                                   &rb_cNilClass,      &rb_cNumeric,
                                   &rb_cObject,        &rb_cProc,
                                   &rb_cRange,         &rb_cRational,
                                   &rb_cRegexp,        &rb_cString,
                                   &rb_cStruct,        &rb_cSymbol,
                                   &rb_cThread,        &rb_cTime,
                                   &rb_cTrueClass,     &rb_mComparable,
                                   &rb_mEnumerable,    &rb_mKernel,
                                   &rb_eArgError,      &rb_eEOFError,
                                   &rb_eEncodingError, &rb_eException,
                                   &rb_eFrozenError,   &rb_eIOError,
                                   &rb_eIndexError,    &rb_eKeyError,
                                   &rb_eNameError,     &rb_eNoMemError,
                                   &rb_eNoMethodError, &rb_eNotImpError,
                                   &rb_eRangeError,    &rb_eRuntimeError,
                                   &rb_eStandardError, &rb_eStopIteration,
                                   &rb_eSyntaxError,   &rb_eSystemCallError,
                                   &rb_eThreadError,   &rb_eTypeError,
                                   &rb_eZeroDivError};
  size_t i;
  for (i = 0; i < sizeof classes / sizeof *classes; i++)
    g1wb_check_immortal((void *)*classes[i]);
}

static __inline__ void g1wb_ruby_start(void) {
  static const struct g1wb_check_runtime ruby = {.trace = g1wb_ruby_trace,
                                                 .is_reference = g1wb_ruby_is_reference,
                                                 .is_collecting = g1wb_ruby_is_collecting,
                                                 .helper_files = "*/ruby/internal/*",
                                                 .script_position = g1wb_ruby_position};
  static const rb_data_type_t compaction_watcher = {"g1wb-check",
                                                    {.dcompact = g1wb_ruby_on_compaction}};
  VALUE guard;
  if (!g1wb_check_start(&ruby))
    return;
  rb_gc_register_mark_object(rb_data_typed_object_wrap(0, (void *)&ruby, &compaction_watcher));
  guard = rb_module_new();
  (rb_define_method)(guard, "new", (VALUE(*)(ANYARGS))g1wb_ruby_new_ractor, -1);
  rb_prepend_module(rb_singleton_class(rb_path2class("Ractor")), guard);
  g1wb_ruby_note_core_classes();
  g1wb_ruby_exit_at_once = rb_id2sym(rb_intern("exit!"));
  g1wb_ruby_at_end(g1wb_ruby_on_end);
  g1wb_ruby_watch(RUBY_INTERNAL_EVENT_NEWOBJ | RUBY_INTERNAL_EVENT_FREEOBJ);
  g1wb_ruby_watch(RUBY_EVENT_C_CALL | RUBY_EVENT_C_RETURN);
}

/* Best while the extension is loaded: Ruby's own tests complain of hooks that are set later. */
G1WB_BEFORE(rb_define_alloc_func)(void) {
  g1wb_ruby_start();
}

/* Objects. */

G1WB_BEFORE(rb_data_typed_object_wrap)(void) {
  g1wb_ruby_start();
}

G1WB_BEFORE(rb_data_typed_object_zalloc)(void) {
  g1wb_ruby_start();
}

G1WB_CHECK_INLINE void g1wb_ruby_note_object(VALUE object, const rb_data_type_t *type) {
  if (type->flags & RUBY_TYPED_WB_PROTECTED) {
    g1wb_check_object((void *)object, sizeof(struct RTypedData), type->wrap_struct_name);
    g1wb_check_stored(&RTYPEDDATA_DATA(object));
  }
}

G1WB_AFTER(rb_data_typed_object_wrap)(VALUE object) {
  g1wb_ruby_note_object(object, RTYPEDDATA_TYPE(object));
}

G1WB_AFTER(rb_data_typed_object_zalloc)(VALUE object, VALUE class_, size_t size) {
  g1wb_check_block(RTYPEDDATA_DATA(object), size);
  g1wb_ruby_note_object(object, RTYPEDDATA_TYPE(object));
}

/* RB_OBJ_WRITE and RB_OBJ_WRITTEN both end here. */
G1WB_BEFORE(rb_gc_writebarrier)(void *owner, void *value) {
  g1wb_check_barrier(owner, value);
}

G1WB_BEFORE(rb_gc_writebarrier_unprotect)(void *object) {
  g1wb_check_root(object);
}

G1WB_BEFORE(rb_gc_register_mark_object)(void *value) {
  g1wb_check_immortal(value);
}

G1WB_BEFORE(rb_gc_register_address)(VALUE *variable) {
  g1wb_check_root_variable(variable, 1);
}

G1WB_BEFORE(rb_global_variable)(VALUE *variable) {
  g1wb_check_root_variable(variable, 1);
}

G1WB_BEFORE(rb_gc_unregister_address)(VALUE *variable) {
  g1wb_check_root_variable(variable, 0);
}

/* Ruby keeps the classes and modules that C defines for good. */
#define G1WB_DEFINES(function)                                                                     \
  G1WB_AFTER(function)(void *result) {                                                             \
    g1wb_ruby_start();                                                                             \
    g1wb_check_immortal(result);                                                                   \
  }
G1WB_DEFINES(rb_define_class)
G1WB_DEFINES(rb_define_class_under)
G1WB_DEFINES(rb_define_module)
G1WB_DEFINES(rb_define_module_under)
#undef G1WB_DEFINES

/* Blocks. Unlike malloc, Ruby's allocators may collect. */

G1WB_BEFORE(ruby_xmalloc)(void) {
  g1wb_check_may_collect();
}
G1WB_AFTER(ruby_xmalloc)(void *result, size_t size) {
  g1wb_check_block(result, size);
}

G1WB_BEFORE(ruby_xmalloc2)(void) {
  g1wb_check_may_collect();
}
G1WB_AFTER(ruby_xmalloc2)(void *result, size_t count, size_t size) {
  g1wb_check_block(result, count * size);
}

G1WB_BEFORE(ruby_xcalloc)(void) {
  g1wb_check_may_collect();
}
G1WB_AFTER(ruby_xcalloc)(void *result, size_t count, size_t size) {
  g1wb_check_block(result, count * size);
}

G1WB_BEFORE(ruby_xrealloc)(void *block, size_t size) {
  g1wb_check_may_collect();
  g1wb_check_resizing(block, size);
}
G1WB_AFTER(ruby_xrealloc)(void *result, void *block, size_t size) {
  g1wb_check_resized(result, block, size);
}

G1WB_BEFORE(ruby_xrealloc2)(void *block, size_t count, size_t size) {
  g1wb_check_may_collect();
  g1wb_check_resizing(block, count * size);
}
G1WB_AFTER(ruby_xrealloc2)(void *result, void *block, size_t count, size_t size) {
  g1wb_check_resized(result, block, count * size);
}

G1WB_BEFORE(ruby_xfree)(void *block) {
  g1wb_check_freed(block);
}

/* An st_table is written inside libruby. */

#define G1WB_MAKES_TABLE(function)                                                                 \
  G1WB_AFTER(function)(st_table * table) {                                                         \
    g1wb_check_block(table, sizeof *table);                                                        \
  }
G1WB_MAKES_TABLE(rb_st_init_table)
G1WB_MAKES_TABLE(rb_st_init_table_with_size)
G1WB_MAKES_TABLE(rb_st_init_numtable)
G1WB_MAKES_TABLE(rb_st_init_numtable_with_size)
G1WB_MAKES_TABLE(rb_st_init_strtable)
G1WB_MAKES_TABLE(rb_st_init_strtable_with_size)
G1WB_MAKES_TABLE(rb_st_init_strcasetable)
G1WB_MAKES_TABLE(rb_st_init_strcasetable_with_size)
G1WB_MAKES_TABLE(rb_init_identtable)
G1WB_MAKES_TABLE(rb_st_copy)
#undef G1WB_MAKES_TABLE

G1WB_BEFORE(rb_st_free_table)(st_table *table) {
  g1wb_check_freed(table);
}

G1WB_AFTER(rb_st_insert)(int had_key, st_table *table, void *key, void *value) {
  if (!had_key)
    g1wb_check_stored_in(table, key);
  g1wb_check_stored_in(table, value);
}

G1WB_BEFORE(rb_st_delete)(st_table *table, st_data_t *key) {
  st_data_t value;
  if (st_lookup(table, *key, &value)) {
    g1wb_check_removed_from(table, (void *)*key);
    g1wb_check_removed_from(table, (void *)value);
  }
}

G1WB_AFTER(rb_st_add_direct)(st_table *table, void *key, void *value) {
  g1wb_check_stored_in(table, key);
  g1wb_check_stored_in(table, value);
}

G1WB_AFTER(rb_st_update)(int had_key, st_table *table, st_data_t key) {
  st_data_t value;
  if (!st_lookup(table, key, &value))
    return;
  if (!had_key)
    g1wb_check_stored_in(table, (void *)key);
  g1wb_check_stored_in(table, (void *)value);
}

#endif
