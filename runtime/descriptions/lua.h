/* SPDX-License-Identifier: MIT */
/* Describes Lua 5.3 to 5.5 to the checker. It is C89, as Lua is. A later version is tried as if it
   were 5.5: what it lacks of the names below is a compile error, or is reported at exit. */
G1WB_AFTER_HEADER("lgc.h", "lfunc.h", "ltable.h")
#pragma GCC system_header

#if LUA_VERSION_NUM < 503 || !defined condchangemem || !defined luaC_barrier ||                    \
    !defined luaC_barrierback || !defined luaC_objbarrier
#error "g1wb: the description 'lua' does not fit this version: it is for Lua 5.3 to 5.5"
#else

#if LUA_VERSION_NUM > 504 || LUA_VERSION_RELEASE_NUM >= 50405
#define G1WB_POINTER(field) ((field).p)
#else
#define G1WB_POINTER(field) (field)
#endif

G1WB_CHECK_REFERENCE(Value);
G1WB_CHECK_REFERENCE(GCObject *);
G1WB_CHECK_REFERENCE(TString *);
G1WB_CHECK_REFERENCE(Table *);
G1WB_CHECK_REFERENCE(Proto *);
G1WB_CHECK_REFERENCE(UpVal *);
G1WB_CHECK_REFERENCE(LClosure *);

/* The collector itself, what it scans as roots, and the chains of the string table. */
G1WB_CHECK_IGNORE_FILE("lgc.c");
G1WB_CHECK_IGNORE_STRUCT(global_State);
G1WB_CHECK_IGNORE_STRUCT(lua_State);
G1WB_CHECK_IGNORE_STRUCT(CallInfo);
G1WB_CHECK_IGNORE_STRUCT(TString);
#if LUA_VERSION_NUM > 503
G1WB_CHECK_IGNORE_STRUCT(StackValue);
#endif

/* An open upvalue points into a stack, and does not own it. */
G1WB_CHECK_IGNORE_MEMBER(UpVal, v);

/* What the collector marks. */

static __inline__ void g1wb_lua_visit(const TValue *value) {
  if (iscollectable(value))
    g1wb_check_visit(value->value_.gc);
}

static __inline__ void g1wb_lua_trace_table(const Table *table) {
  unsigned i;
  g1wb_check_visit(table->metatable);
#if LUA_VERSION_NUM == 503
  for (i = 0; i < table->sizearray; i++)
    g1wb_lua_visit(&table->array[i]);
#elif LUA_VERSION_NUM == 504
  for (i = 0; i < luaH_realasize(table); i++)
    g1wb_lua_visit(&table->array[i]);
#else
  for (i = 0; i < table->asize; i++)
    if (*getArrTag(table, i) & BIT_ISCOLLECTABLE)
      g1wb_check_visit(getArrVal(table, i)->gc);
#endif
  for (i = 0; i < (unsigned)sizenode(table); i++) {
    const Node *node = gnode(table, i);
    if (ttisnil(gval(node)))
      continue;
    g1wb_lua_visit(gval(node));
#if LUA_VERSION_NUM == 503
    g1wb_lua_visit(gkey(node));
#else
    g1wb_check_visit(gckeyN(node));
#endif
  }
}

static __inline__ void g1wb_lua_trace_prototype(const Proto *prototype) {
  int i;
  g1wb_check_visit(prototype->source);
  for (i = 0; i < prototype->sizek; i++)
    g1wb_lua_visit(&prototype->k[i]);
  for (i = 0; i < prototype->sizep; i++)
    g1wb_check_visit(prototype->p[i]);
  for (i = 0; i < prototype->sizeupvalues; i++)
    g1wb_check_visit(prototype->upvalues[i].name);
  for (i = 0; i < prototype->sizelocvars; i++)
    g1wb_check_visit(prototype->locvars[i].varname);
}

static __inline__ void g1wb_lua_trace_upvalue(UpVal *upvalue) {
  if (!upisopen(upvalue))
    g1wb_lua_visit(G1WB_POINTER(upvalue->v));
}

static __inline__ void g1wb_lua_trace_closure(const LClosure *closure) {
  int i;
  g1wb_check_visit(closure->p);
  for (i = 0; i < closure->nupvalues; i++) {
    UpVal *upvalue = closure->upvals[i];
    /* 5.3 counts the references to an upvalue, and marks only what it holds. */
    if (LUA_VERSION_NUM > 503 ||
        (upvalue && !upisopen(upvalue) && iscollectable(G1WB_POINTER(upvalue->v))))
      g1wb_check_visit(upvalue);
  }
}

static __inline__ void g1wb_lua_trace_userdata(const Udata *userdata) {
#if LUA_VERSION_NUM == 503
  if (userdata->ttuv_ & BIT_ISCOLLECTABLE)
    g1wb_check_visit(userdata->user_.gc);
#else
  int i;
  for (i = 0; i < userdata->nuvalue; i++)
    g1wb_lua_visit(&userdata->uv[i].uv);
#endif
  g1wb_check_visit(userdata->metatable);
}

static __inline__ int g1wb_lua_trace(void *object, const char *kind) {
  int i;
  if (__builtin_strcmp(kind, "table") == 0)
    g1wb_lua_trace_table((Table *)object);
  else if (__builtin_strcmp(kind, "prototype") == 0)
    g1wb_lua_trace_prototype((Proto *)object);
  else if (__builtin_strcmp(kind, "upvalue") == 0)
    g1wb_lua_trace_upvalue((UpVal *)object);
  else if (__builtin_strcmp(kind, "userdata") == 0)
    g1wb_lua_trace_userdata((Udata *)object);
  else if (__builtin_strcmp(kind, "Lua closure") == 0)
    g1wb_lua_trace_closure((LClosure *)object);
  else if (__builtin_strcmp(kind, "C closure") == 0)
    for (i = 0; i < ((CClosure *)object)->nupvalues; i++)
      g1wb_lua_visit(&((CClosure *)object)->upvalue[i]);
  return 1;
}

/* Objects. */

G1WB_AFTER(preinit_thread)(lua_State *thread) {
  static const struct g1wb_check_runtime lua = {.trace = g1wb_lua_trace};
  g1wb_check_start(&lua);
  g1wb_check_object(thread, 1, "thread");
  g1wb_check_root(thread);
}

/* A string is entered as one word, so that filling it costs nothing. */
G1WB_CHECK_INLINE void g1wb_lua_note_object(GCObject *object, size_t size) {
  int type = novariant(object->tt);
  if (type == LUA_TSTRING)
    g1wb_check_object(object, 1, "string");
  else if (type == LUA_TFUNCTION)
    g1wb_check_object(object, size, object->tt == type ? "Lua closure" : "C closure");
  else
    g1wb_check_object(object, size,
                      type == LUA_TTABLE      ? "table"
                      : type == LUA_TUSERDATA ? "userdata"
                      : type == LUA_TPROTO    ? "prototype"
                                              : "upvalue");
}

G1WB_AFTER(luaC_newobj)(GCObject *object, lua_State *L, int type, size_t size) {
  g1wb_lua_note_object(object, size);
}

G1WB_BEFORE(freeobj)(lua_State *L, GCObject *object) {
  g1wb_check_freed(object);
}

G1WB_AFTER(luaC_fix)(lua_State *L, GCObject *object) {
  g1wb_check_immortal(object);
}

#if LUA_VERSION_NUM == 503
/* Its upvalues have no header, but a barrier of their own. */
G1WB_AFTER(luaF_findupval)(UpVal *upvalue) {
  g1wb_check_object(upvalue, sizeof *upvalue, "upvalue");
}

G1WB_AFTER(luaF_initupvals)(lua_State *L, LClosure *closure) {
  int i;
  for (i = 0; i < closure->nupvalues; i++)
    g1wb_check_object(closure->upvals[i], sizeof(UpVal), "upvalue");
  g1wb_check_may_age(); /* they are as old as their closure */
}
#endif

/* Once the state is built, an allocation that fails runs a full collection. After that, 5.4's
   generational mode has only old objects. */
G1WB_CHECK_INLINE void g1wb_lua_may_fail(lua_State *L) {
#if LUA_VERSION_NUM > 503
  if (ttisnil(&G(L)->nilvalue))
    g1wb_check_may_age();
#endif
}

/* Blocks, since a host's allocator need not call malloc. */

G1WB_BEFORE(luaM_realloc_)(lua_State *L, void *block, size_t old_size, size_t size) {
  if (!size)
    g1wb_check_freed(block);
  else if (size < old_size)
    g1wb_check_resizing(block, size);
  if (size)
    g1wb_lua_may_fail(L);
}

G1WB_AFTER(luaM_realloc_)(void *result, lua_State *L, void *block, size_t old_size, size_t size) {
  g1wb_check_resized(result, block, size);
}

#if LUA_VERSION_NUM > 503
G1WB_AFTER(luaM_malloc_)(void *result, lua_State *L, size_t size) {
  g1wb_lua_may_fail(L);
  g1wb_check_block(result, size);
}

G1WB_BEFORE(luaM_free_)(lua_State *L, void *block) {
  g1wb_check_freed(block);
}
#endif

/* Where the collector could run. Lua's own stress test uses the same macro. */

#undef condchangemem
#if LUA_VERSION_NUM < 505
#define condchangemem(arguments...) g1wb_check_may_collect()
#else
#define condchangemem(L, pre, pos, is_emergency)                                                   \
  (is_emergency ? g1wb_lua_may_fail(L) : g1wb_check_may_collect())
#endif

G1WB_BEFORE(luaC_step)(void) {
  g1wb_check_may_collect();
}

G1WB_BEFORE(luaC_fullgc)(lua_State *L, int is_emergency) {
  if (!is_emergency)
    g1wb_check_may_collect();
}

#if LUA_VERSION_NUM > 503
G1WB_BEFORE(luaC_changemode)(void) {
  g1wb_check_may_collect();
}
#endif

G1WB_BEFORE(luaC_freeallobjects)(void) {
  g1wb_check_may_collect();
}

/* The barriers are macros that test colours first. Each gets a function that runs Lua's own. */

G1WB_CHECK_INLINE void g1wb_lua_barrier(lua_State *L, GCObject *owner, const TValue *value) {
  g1wb_check_barrier(owner, iscollectable(value) ? value->value_.gc : NULL);
  luaC_barrier(L, owner, value);
}
#undef luaC_barrier
#define luaC_barrier(L, p, v) g1wb_lua_barrier(L, (GCObject *)(p), v)

#if LUA_VERSION_NUM == 503
typedef Table g1wb_lua_container;
#else
typedef GCObject g1wb_lua_container;
#endif
G1WB_CHECK_INLINE void g1wb_lua_barrierback(lua_State *L, g1wb_lua_container *owner,
                                            const TValue *value) {
  g1wb_check_barrier(owner, iscollectable(value) ? value->value_.gc : NULL);
  luaC_barrierback(L, owner, value);
}
#undef luaC_barrierback
#define luaC_barrierback(L, p, v) g1wb_lua_barrierback(L, p, v)

G1WB_CHECK_INLINE void g1wb_lua_objbarrier(lua_State *L, GCObject *owner, GCObject *value) {
  g1wb_check_barrier(owner, value);
  luaC_objbarrier(L, owner, value);
}
#undef luaC_objbarrier
#define luaC_objbarrier(L, p, o) g1wb_lua_objbarrier(L, (GCObject *)(p), (GCObject *)(o))

#ifdef luaC_objbarrierback
G1WB_CHECK_INLINE void g1wb_lua_objbarrierback(lua_State *L, GCObject *owner, GCObject *value) {
  g1wb_check_barrier(owner, value);
  luaC_objbarrierback(L, owner, value);
}
#undef luaC_objbarrierback
#define luaC_objbarrierback(L, p, o) g1wb_lua_objbarrierback(L, p, (GCObject *)(o))
#endif

#if LUA_VERSION_NUM < 505
/* A prototype that is loaded with no source gets its parent's, with no barrier. That is safe: only
   the parent refers to it so far, so the source is marked no later than it is. */
static __thread __attribute__((unused)) const void *g1wb_lua_loading, *g1wb_lua_parent_source;

#if LUA_VERSION_NUM == 503
G1WB_BEFORE(LoadFunction)
#else
G1WB_BEFORE(loadFunction)
#endif
(void *state, Proto *prototype, TString *parent_source) {
  g1wb_lua_loading = prototype;
  g1wb_lua_parent_source = parent_source;
}

#if LUA_VERSION_NUM == 503
G1WB_AFTER(LoadString)
#else
G1WB_AFTER(loadStringN)
#endif
(TString *string) {
  if (!string && g1wb_lua_loading)
    g1wb_check_barrier(g1wb_lua_loading, g1wb_lua_parent_source);
  g1wb_lua_loading = NULL;
}
#endif

#ifdef luaC_upvalbarrier
/* It marks the value, whichever closures have the upvalue. */
G1WB_CHECK_INLINE void g1wb_lua_upvalbarrier(lua_State *L, UpVal *upvalue) {
  g1wb_check_barrier(NULL, upvalue);
  g1wb_check_barrier(upvalue, upvalue->v->value_.gc);
  luaC_upvalbarrier(L, upvalue);
}
#undef luaC_upvalbarrier
#define luaC_upvalbarrier(L, uv) g1wb_lua_upvalbarrier(L, uv)
#endif

#if LUA_VERSION_NUM > 503
/* After this call luaF_closeupval tests the owner's colour itself, and skips the barrier if that is
   white. */
G1WB_BEFORE(luaF_unlinkupval)(UpVal *upvalue) {
  if (iswhite(upvalue))
    g1wb_check_barrier_all(upvalue);
}
#endif

#if LUA_VERSION_NUM > 504
/* It fills a new table with no barrier. That is safe: a collection there finds the values on the
   stack, and makes them as old as the table. */
G1WB_BEFORE(createvarargtab)(lua_State *L, StkId first, int count) {
  while (count--)
    if (iscollectable(s2v(first + count)))
      g1wb_check_barrier(NULL, s2v(first + count)->value_.gc);
}
#endif

#if LUA_VERSION_NUM > 504
/* luaH_psetshortstr tests the colours itself, and inserts a key only if that needs no barrier. */
static __thread __attribute__((unused)) int g1wb_lua_has_tested;

G1WB_CHECK_INLINE int g1wb_lua_is_black(const GCObject *object, const char *function) {
  if (__builtin_strcmp(function, "luaH_psetshortstr") == 0)
    g1wb_lua_has_tested = 1;
  return isblack(object);
}
#undef isblack
#define isblack(x) g1wb_lua_is_black((const GCObject *)(x), __extension__ __FUNCTION__)

G1WB_AFTER(insertkey)(int is_inserted, Table *table, const TValue *key) {
  if (is_inserted && g1wb_lua_has_tested && iscollectable(key))
    g1wb_check_barrier(table, key->value_.gc);
  g1wb_lua_has_tested = 0;
}
#endif

#endif
