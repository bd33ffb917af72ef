/* SPDX-License-Identifier: MIT */
/* Inserts the toy runtime's barriers. Each MISTAKE leaves out something that they need. */
G1WB_AFTER_HEADER("toy.h")

G1WB_DESCRIBE_TYPE(struct object, G1WB_OBJECT);
G1WB_DESCRIBE_MEMBER(struct object, left, G1WB_REF);
G1WB_DESCRIBE_MEMBER(struct object, items, G1WB_BORROWED); /* never set in this test */
G1WB_DESCRIBE_MEMBER(struct link, item, G1WB_REF);
G1WB_DESCRIBE_MEMBER(struct link, next, G1WB_OWNED);
G1WB_DESCRIBE_FUNCTION(new_object, G1WB_YOUNG_ALLOC);
G1WB_DESCRIBE_FUNCTION(calloc, G1WB_BUFFER_ALLOC);
#if MISTAKE == 1
G1WB_DESCRIBE_MEMBER(struct object, right, G1WB_BORROWED);
#else
G1WB_DESCRIBE_MEMBER(struct object, right, G1WB_REF);
#endif
#if MISTAKE == 2
G1WB_DESCRIBE_MEMBER(struct object, links, G1WB_ROOTS);
#else
G1WB_DESCRIBE_MEMBER(struct object, links, G1WB_OWNED);
#endif

G1WB_HOOK(default, after) static inline void stored(ref owner, void *slot, ref value) {
  (void)slot;
  g1wb_check_barrier(owner, value);
}

G1WB_HOOK(default, buffer) static inline void given_buffer(ref owner) {
  if (MISTAKE != 3)
    g1wb_check_barrier_all(owner);
}
