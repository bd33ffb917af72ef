/* SPDX-License-Identifier: MIT */
/* lua SCRIPT [ARGUMENT]...: runs it, with the calls of the C API that no library of Lua makes. The
   state's memory comes from a pool, so the checker sees no malloc. */
// NOLINT-FILE: Lua's headers are there only at test time
#include "lauxlib.h"
#include "lua.h"
#include "lualib.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(void *unused, void *block, size_t old_size, size_t size) {
  enum { STEP = 16, LARGEST = 64, POOL_SIZE = 1 << 16 };
  static void *free_lists[LARGEST / STEP + 1];
  static char *pool, *pool_end;
  size_t old_class = block ? (old_size + STEP - 1) / STEP : 0, class = (size + STEP - 1) / STEP;
  (void)unused;
  if (old_size > LARGEST && size > LARGEST)
    return realloc(block, size);
  void *result = NULL;
  if (size > LARGEST) {
    result = malloc(size);
  } else if (size && free_lists[class]) {
    free_lists[class] = *(void **)(result = free_lists[class]);
  } else if (size) {
    if (pool_end - pool < LARGEST)
      pool_end = (pool = malloc(POOL_SIZE)) + POOL_SIZE;
    result = (pool += class * STEP) - class * STEP;
  }
  if (block && result)
    memcpy(result, block, size < old_size ? size : old_size);
  if (block && old_size > LARGEST) {
    free(block);
  } else if (block) {
    *(void **)block = free_lists[old_class];
    free_lists[old_class] = block;
  }
  return result;
}

static int keep_in_upvalue(lua_State *L) {
  lua_copy(L, 1, lua_upvalueindex(1));
  return 0;
}

static int set_table(lua_State *L) {
  lua_settable(L, 1);
  return 0;
}

static int set_name(lua_State *L) {
  lua_setfield(L, 1, "name");
  return 0;
}

static int set_by_address(lua_State *L) {
  lua_rawsetp(L, 1, L);
  return 0;
}

static int new_userdata(lua_State *L) {
  lua_newuserdata(L, 1);
  return 1;
}

int main(int argc, char **argv) {
  static const luaL_Reg functions[] = {
      {"keep_in_upvalue", keep_in_upvalue}, {"set_table", set_table},       {"set_name", set_name},
      {"set_by_address", set_by_address},   {"new_userdata", new_userdata}, {NULL, NULL}};
#if LUA_VERSION_NUM < 505
  lua_State *L = lua_newstate(allocate, NULL);
#else
  lua_State *L = lua_newstate(allocate, NULL, 1);
#endif
  luaL_openlibs(L);
  lua_pushglobaltable(L);
  lua_pushnil(L);
  luaL_setfuncs(L, functions, 1);
  int failed = luaL_loadfile(L, argv[1]);
  for (int i = 2; !failed && i < argc; i++)
    lua_pushstring(L, argv[i]);
  if ((failed = failed || lua_pcall(L, argc - 2, 0, 0)))
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
  lua_close(L);
  return failed;
}
