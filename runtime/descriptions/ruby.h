/* SPDX-License-Identifier: MIT */
/* Describes CRuby 3.1 to 4.0 to the checker, for a C extension on an unmodified interpreter. The
   objects are those of the extension's RUBY_TYPED_WB_PROTECTED types; no others need barriers from
   it. A later version is tried: what it lacks of the names below is a compile error, keeps the
   extension from loading, or is reported at exit. */
G1WB_AFTER_HEADER("ruby/ruby.h")
#pragma GCC system_header

#include <ruby/version.h>

#if RUBY_API_VERSION_CODE < 30100
#error "g1wb: the description 'ruby' does not fit this version: it is for Ruby 3.1 to 4.0"
#else

#include <ruby/debug.h>
#include <ruby/ractor.h>

G1WB_CHECK_REFERENCE(VALUE);

/* libruby exports these, and its public headers do not all declare them. The names are our own, so
   that they cannot clash with an extension's declarations. */
void g1wb_ruby_each_marked(VALUE, void (*)(VALUE, void *),
                           void *) __asm__("rb_objspace_reachable_objects_from");
int g1wb_ruby_has_lock(void) __asm__("ruby_thread_has_gvl_p");
void g1wb_ruby_at_end(void (*)(void *)) __asm__("ruby_vm_at_exit");
st_table *rb_init_identtable(void);

#if RUBY_API_VERSION_CODE < 30300
#define G1WB_IS_EMBEDDED(object) 0
#define G1WB_STRUCT_OF RTYPEDDATA_DATA
#else
#define G1WB_IS_EMBEDDED RTYPEDDATA_EMBEDDED_P
#define G1WB_STRUCT_OF RTYPEDDATA_GET_DATA
#endif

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

/* A Ractor that has never called the extension sweeps with none of our hooks. */
static __inline__ int g1wb_ruby_is_alive(void *address, size_t size, const char *kind) {
  VALUE object = (VALUE)address;
  return RB_BUILTIN_TYPE(object) == RUBY_T_DATA && RTYPEDDATA_P(object) &&
         RTYPEDDATA_TYPE(object)->flags & RUBY_TYPED_WB_PROTECTED;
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
static __inline__ void g1wb_ruby_on_new(VALUE data, rb_trace_arg_t *event) {
  g1wb_check_may_collect();
}

static __inline__ void g1wb_ruby_on_call(VALUE data, rb_trace_arg_t *event) {
  g1wb_check_may_collect();
  if (rb_tracearg_event_flag(event) == RUBY_EVENT_C_CALL &&
      rb_tracearg_method_id(event) == g1wb_ruby_exit_at_once)
    g1wb_check_exit();
}

static __inline__ void g1wb_ruby_on_free(VALUE data, rb_trace_arg_t *event) {
  VALUE object = rb_tracearg_object(event);
  const rb_data_type_t *type;
  g1wb_check_freed((void *)object);
  if (!RB_TYPE_P(object, RUBY_T_DATA) || !RTYPEDDATA_P(object) || G1WB_IS_EMBEDDED(object))
    return;
  /* Ruby frees these structs itself, out of our sight. */
  type = RTYPEDDATA_TYPE(object);
  if (type->function.dfree == RUBY_DEFAULT_FREE || type->function.dfree == ruby_xfree)
    g1wb_check_freed(RTYPEDDATA_DATA(object));
}

#define G1WB_AS_HOOK(function) ((rb_event_hook_func_t)(void (*)(void))function)
#define G1WB_WATCH(function, events)                                                               \
  rb_add_event_hook2(G1WB_AS_HOOK(function), events, RUBY_Qnil,                                    \
                     RUBY_EVENT_HOOK_FLAG_SAFE | RUBY_EVENT_HOOK_FLAG_RAW_ARG)

/* Hooks belong to one Ractor. From 4.0 on, those of the collector serve all. */
static __inline__ void g1wb_ruby_watch(int is_main) {
  g1wb_ruby_exit_at_once = rb_id2sym(rb_intern("exit!"));
  G1WB_WATCH(g1wb_ruby_on_call, RUBY_EVENT_C_CALL | RUBY_EVENT_C_RETURN);
  if (is_main || RUBY_API_VERSION_CODE < 40000)
    G1WB_WATCH(g1wb_ruby_on_free, RUBY_INTERNAL_EVENT_FREEOBJ);
  if (is_main || (RUBY_API_VERSION_CODE >= 30300 && RUBY_API_VERSION_CODE < 40000))
    G1WB_WATCH(g1wb_ruby_on_new, RUBY_INTERNAL_EVENT_NEWOBJ);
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

/* Before 3.3, a new Ractor crashes while a hook for new objects is set. */
static __inline__ VALUE g1wb_ruby_new_ractor(int count, VALUE *arguments, VALUE self) {
  g1wb_check_warn("after Ractor.new, Ruby before 3.3 does not say where it allocates, so a barrier "
                  "that comes too late in its method is not found");
  rb_remove_event_hook(G1WB_AS_HOOK(g1wb_ruby_on_new));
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

static __inline__ void g1wb_ruby_start_process(void) {
  static const struct g1wb_check_runtime ruby = {
      .trace = g1wb_ruby_trace,
      .is_reference = g1wb_ruby_is_reference,
      .is_collecting = g1wb_ruby_is_collecting,
      .is_alive = g1wb_ruby_is_alive,
      .helper_files = "*/ruby/internal/*",
      .script_position = g1wb_ruby_position,
      .objects = "those of the types with RUBY_TYPED_WB_PROTECTED, and no others need barriers"};
  static const rb_data_type_t compaction_watcher = {"g1wb-check",
                                                    {.dcompact = g1wb_ruby_on_compaction}};
  if (!g1wb_check_start(&ruby))
    return;
  rb_gc_register_mark_object(rb_data_typed_object_wrap(0, (void *)&ruby, &compaction_watcher));
  if (RUBY_API_VERSION_CODE < 30300) {
    VALUE guard = rb_module_new();
    (rb_define_method)(guard, "new", (VALUE(*)(ANYARGS))g1wb_ruby_new_ractor, -1);
    rb_prepend_module(rb_singleton_class(rb_path2class("Ractor")), guard);
  }
  g1wb_ruby_note_core_classes();
  g1wb_ruby_at_end(g1wb_ruby_on_end);
  g1wb_ruby_watch(1);
}

/* Each Ractor that has its hooks has a value under this key. The units of an extension share it. */
__attribute__((weak, visibility("hidden"))) rb_ractor_local_key_t g1wb_ruby_watched;

static __inline__ void g1wb_ruby_start(void) {
  static const struct rb_ractor_local_storage_type no_callbacks;
  if (!g1wb_ruby_has_lock() || rb_during_gc())
    return;
  if (!g1wb_ruby_watched) {
    g1wb_ruby_watched = rb_ractor_local_storage_ptr_newkey(&no_callbacks);
    g1wb_ruby_start_process();
  } else if (rb_ractor_local_storage_ptr(g1wb_ruby_watched)) {
    return;
  } else {
    g1wb_ruby_watch(0);
  }
  rb_ractor_local_storage_ptr_set(g1wb_ruby_watched, (void *)&no_callbacks);
}

/* Best while the extension is loaded: Ruby's own tests complain of hooks that are set later. */
G1WB_BEFORE_ANY("*.h", "rb_define_*")(void) {
  g1wb_ruby_start();
}

/* Objects. */

G1WB_BEFORE_ANY("rtypeddata.h", "rb_data_typed_object_* rb*_check_typeddata")(void) {
  g1wb_ruby_start();
}

G1WB_BEFORE_ANY("rtypeddata.h", "rb_data_typed_object_*")(void) {
  g1wb_check_may_collect();
}

/* With RUBY_TYPED_EMBEDDABLE, a struct of SIZE bytes may lie in the object itself. */
G1WB_CHECK_INLINE void g1wb_ruby_note_object(VALUE object, size_t size) {
  const rb_data_type_t *type = RTYPEDDATA_TYPE(object);
  if (!(type->flags & RUBY_TYPED_WB_PROTECTED))
    return;
  if (G1WB_IS_EMBEDDED(object)) {
    size += (VALUE)G1WB_STRUCT_OF(object) - object;
    g1wb_check_object((void *)object, size, type->wrap_struct_name);
  } else {
    g1wb_check_object((void *)object, sizeof(struct RTypedData), type->wrap_struct_name);
    g1wb_check_stored(&RTYPEDDATA_DATA(object));
  }
}

G1WB_AFTER(rb_data_typed_object_wrap)(VALUE object) {
  g1wb_ruby_note_object(object, 0);
}

G1WB_AFTER(rb_data_typed_object_zalloc)(VALUE object, VALUE class_, size_t size) {
  if (!G1WB_IS_EMBEDDED(object))
    g1wb_check_block(RTYPEDDATA_DATA(object), size);
  g1wb_ruby_note_object(object, size);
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
#undef G1WB_MAKES_TABLE

static __inline__ int g1wb_ruby_note_entry(st_data_t key, st_data_t value, st_data_t table) {
  g1wb_check_stored_in_callback((void *)table, (void *)key);
  g1wb_check_stored_in_callback((void *)table, (void *)value);
  return ST_CONTINUE;
}

G1WB_AFTER(rb_st_copy)(st_table *copy) {
  g1wb_check_block(copy, sizeof *copy);
  rb_st_foreach(copy, g1wb_ruby_note_entry, (st_data_t)copy);
}

G1WB_BEFORE(rb_st_free_table)(st_table *table) {
  g1wb_check_freed(table);
}

G1WB_AFTER(rb_st_insert)(int had_key, st_table *table, void *key, void *value) {
  if (!had_key)
    g1wb_check_stored_in(table, key);
  g1wb_check_stored_in(table, value);
}

/* A new key is what its last argument makes of the given one. */
G1WB_AFTER(rb_st_insert2)(int had_key, st_table *table, st_data_t key, void *value) {
  if (!had_key && st_get_key(table, key, &key))
    g1wb_check_stored_in(table, (void *)key);
  g1wb_check_stored_in(table, value);
}

G1WB_AFTER(rb_st_shift)(int had_entry, st_table *table, void **key, void **value) {
  if (had_entry)
    g1wb_check_removed_from(table, *key);
  if (had_entry && value)
    g1wb_check_removed_from(table, *value);
}

G1WB_BEFORE_ANY("st.h", "rb_st_delete rb_st_delete_safe")(st_table *table, st_data_t *key) {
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

/* These two let a callback change an entry, so each gets a callback that watches that one. */

struct g1wb_ruby_change {
  st_table *table;
  st_foreach_check_callback_func *look;
  st_update_callback_func *change;
  st_data_t argument;
};

static __inline__ int g1wb_ruby_look(st_data_t key, st_data_t value, st_data_t data, int error) {
  const struct g1wb_ruby_change *call = (const struct g1wb_ruby_change *)data;
  return call->look(key, value, call->argument, error);
}

static __inline__ int g1wb_ruby_change(st_data_t *key, st_data_t *value, st_data_t data,
                                       int exists) {
  const struct g1wb_ruby_change *call = (const struct g1wb_ruby_change *)data;
  st_data_t old_key = exists ? *key : 0, old_value = exists ? *value : 0;
  int result = call->change(key, value, call->argument, exists);
  g1wb_check_removed_from(call->table, (void *)old_key);
  g1wb_check_removed_from(call->table, (void *)old_value);
  if (result == ST_CONTINUE || (call->look && result != ST_DELETE))
    g1wb_ruby_note_entry(*key, *value, (st_data_t)call->table);
  return result;
}

G1WB_CHECK_INLINE int g1wb_ruby_update(st_table *table, st_data_t key,
                                       st_update_callback_func *change, st_data_t argument) {
  struct g1wb_ruby_change call = {table, NULL, change, argument};
  return rb_st_update(table, key, g1wb_ruby_change, (st_data_t)&call);
}
#define rb_st_update(arguments...) g1wb_ruby_update(arguments)

G1WB_CHECK_INLINE int g1wb_ruby_replace(st_table *table, st_foreach_check_callback_func *look,
                                        st_update_callback_func *change, st_data_t argument) {
  struct g1wb_ruby_change call = {table, look, change, argument};
  return rb_st_foreach_with_replace(table, g1wb_ruby_look, change ? g1wb_ruby_change : NULL,
                                    (st_data_t)&call);
}
#define rb_st_foreach_with_replace(arguments...) g1wb_ruby_replace(arguments)

#endif
