/* SPDX-License-Identifier: MIT */
/* Each kind of name that a description can give, and hooks that record their calls. */
G1WB_AFTER_HEADER("runtime.h")
#include "../trace.h"

G1WB_DESCRIBE_TYPE(value, G1WB_REF);
G1WB_DESCRIBE_TYPE(struct shape *, G1WB_REF);
G1WB_DESCRIBE_TYPE(struct list, G1WB_OBJECT);
G1WB_DESCRIBE_TYPE(vm, G1WB_STATE);
G1WB_DESCRIBE_TYPE(vm, G1WB_ROOTS);
G1WB_DESCRIBE_MEMBER(vm, stack, G1WB_ROOTS);
G1WB_DESCRIBE_MEMBER(struct list, cache, G1WB_REF_IN(weak));
G1WB_DESCRIBE_MEMBER(struct list, as.large.items, G1WB_OWNED);
G1WB_DESCRIBE_PARAMETER(fetch, 2, G1WB_ROOTS);
G1WB_DESCRIBE_FUNCTION(new_list, G1WB_YOUNG_ALLOC);
G1WB_DESCRIBE_FILE("collector.h", G1WB_NO_BARRIER);

G1WB_DESCRIBE_IN("../../by-name.c");
G1WB_DESCRIBE_MEMBER(struct cursor, place, G1WB_ROOTS);
G1WB_DESCRIBE_PARAMETER(peek, result, G1WB_ROOTS);
G1WB_DESCRIBE_FUNCTION(move_list, G1WB_NO_BARRIER);

G1WB_HOOK(default, after) static inline void after(vm *state, void *owner, void *slot, value v) {
  record(state->accumulator ? "other" : "after", owner, slot, v);
}

G1WB_FALLBACK(default, after) static inline void lost(void *slot, value v) {
  record("lost", NULL, slot, v);
}

G1WB_HOOK(weak, after) static inline void weak(void *slot, value v) {
  record("weak", NULL, slot, v);
}
