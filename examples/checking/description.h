/* SPDX-License-Identifier: MIT */
/* Describes the runtime in lists.h, for --check-barriers, --insert-barriers and both. */
G1WB_AFTER_HEADER("lists.h")

#if LISTS_VERSION != 1
#error "this description does not fit this version of lists.h"
#endif

G1WB_DESCRIBE_TYPE(struct object *, G1WB_REF);

/* For the checker. */

G1WB_CHECK_IGNORE_MEMBER(struct object, next_allocated);

G1WB_BEFORE(allocate)(void) {
  g1wb_check_may_collect();
}

G1WB_AFTER(allocate)(struct object *object) {
  g1wb_check_object(object, sizeof *object, object->type == LIST ? "list" : "number");
}

G1WB_CHECK_INLINE void g1wb_write_barrier(struct object *owner, struct object *value) {
  g1wb_check_barrier(owner, value);
  WRITE_BARRIER(owner, value);
}
#undef WRITE_BARRIER
#define WRITE_BARRIER g1wb_write_barrier

G1WB_BEFORE(remember)(struct object *owner) {
  g1wb_check_barrier_all(owner);
}

/* For inserting barriers. */

G1WB_DESCRIBE_TYPE(struct object, G1WB_OBJECT);
G1WB_DESCRIBE_MEMBER(struct object, items, G1WB_OWNED);

G1WB_DESCRIBE_IN("lists.c");
G1WB_DESCRIBE_FUNCTION(remember, G1WB_NO_BARRIER);
G1WB_DESCRIBE_FUNCTION(collect, G1WB_NO_BARRIER);
G1WB_DESCRIBE_FUNCTION(allocate, G1WB_NO_BARRIER);
G1WB_DESCRIBE_IN("");

G1WB_HOOK(default, after)
static inline void stored(struct object *owner, void *slot, struct object *value) {
  (void)slot;
  g1wb_check_barrier(owner, value);
  if (owner->is_old && value && !value->is_old)
    remember(owner);
}

G1WB_HOOK(default, buffer) static inline void given_items(struct object *owner) {
  g1wb_check_barrier_all(owner);
  if (owner->is_old)
    remember(owner);
}

G1WB_FALLBACK(default, after)
static inline void stored_somewhere(void *slot, struct object *value) {
  (void)slot;
  g1wb_check_barrier(NULL, value);
  if (value && !value->is_old) { /* it survives the next collection, whoever refers to it */
    value->is_old = true;
    remember(value);
  }
}
