/* SPDX-License-Identifier: MIT */
/* It names few of the members of omitting.h. */
G1WB_AFTER_HEADER("omitting.h")

G1WB_DESCRIBE_TYPE(struct node, G1WB_OBJECT);
G1WB_DESCRIBE_MEMBER(struct node, first, G1WB_REF);
G1WB_DESCRIBE_MEMBER(struct node, entries, G1WB_OWNED);
G1WB_DESCRIBE_MEMBER(struct node, next_to_sweep, G1WB_BORROWED);
#ifndef ONLY_BOXES
G1WB_DESCRIBE_MEMBER(struct node, left, G1WB_REF);
#endif
#ifdef OWNED_TABLE
G1WB_DESCRIBE_MEMBER(struct node, table, G1WB_OWNED);
#endif
#ifdef ROOTS_IN_OBJECT
G1WB_DESCRIBE_TYPE(struct part, G1WB_ROOTS);
#endif

G1WB_DESCRIBE_IN("../by-name.c");
G1WB_DESCRIBE_TYPE(struct string, G1WB_OBJECT);

G1WB_HOOK(default, after) static inline void stored(struct node *owner, void *slot, box value) {
  (void)owner, (void)slot, (void)value;
  hooks++;
}
