/* SPDX-License-Identifier: MIT */
/* Describes the runtime in lists.h to the checker. docs/describing.md goes through it. */
G1WB_AFTER_HEADER("lists.h")

#if LISTS_VERSION != 1
#error "this description does not fit this version of lists.h"
#endif

G1WB_CHECK_REFERENCE(struct object *);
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
