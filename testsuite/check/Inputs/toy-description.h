/* SPDX-License-Identifier: MIT */
/* With -DTRACED the checker is given a `trace`. It sees the first of `items`, and no `cache`. */
G1WB_AFTER_HEADER("toy.h")

G1WB_CHECK_REFERENCE(ref);
G1WB_CHECK_IGNORE_MEMBER(struct object, ignored);

static inline int trace_toy(void *address, const char *kind) {
  (void)kind;
  ref object = address;
  traces++;
  g1wb_check_visit(object->left);
  g1wb_check_visit(object->right);
  g1wb_check_visit(object->boxed);
  g1wb_check_visit(object->items ? *object->items : NULL);
  for (struct link *link = object->links; link; link = link->next, traced_slots++)
    g1wb_check_visit(link->item);
  return 1;
}

G1WB_BEFORE(new_object)(void) {
#ifdef TRACED
  g1wb_check_start(&(struct g1wb_check_runtime){.trace = trace_toy});
#endif
  g1wb_check_may_collect();
}

G1WB_AFTER(new_object)(ref object) {
  g1wb_check_object(object, sizeof *object, "toy");
}

G1WB_BEFORE(safepoint)(void) {
  g1wb_check_may_collect();
}

G1WB_BEFORE(emergency_collection)(void) {
  g1wb_check_may_age();
}

G1WB_BEFORE(barrier)(ref owner, ref value) {
  g1wb_check_barrier(owner, value);
}

G1WB_BEFORE(barrier_for_all)(ref owner) {
  g1wb_check_barrier_all(owner);
}
