/* SPDX-License-Identifier: MIT */
/* For the sources that make-deletable has edited. It comes first, so it includes nothing. */
char *getenv(const char *name);

static inline int is_deleted(const char *place) {
  static const char *deleted;
  if (!deleted && !(deleted = getenv("DELETED")))
    deleted = "";
  return __builtin_strcmp(deleted, place) == 0;
}

#define UNLESS_DELETED(place)                                                                      \
  if (is_deleted(place)) {                                                                         \
  } else

#define DELETABLE_luaV_finishfastset(place, L, table, slot, value)                                 \
  if (is_deleted(place)) {                                                                         \
    setobj2t(L, (TValue *)(slot), value);                                                          \
  } else                                                                                           \
    luaV_finishfastset(L, table, slot, value)

#define DELETABLE_RB_OBJ_WRITE(place, owner, slot, value)                                          \
  (is_deleted(place) ? (*(VALUE *)(slot) = (value)) : RB_OBJ_WRITE(owner, slot, value))
#define DELETABLE_RB_OBJ_WRITTEN(place, owner, old, value)                                         \
  (is_deleted(place) ? (owner) : RB_OBJ_WRITTEN(owner, old, value))
