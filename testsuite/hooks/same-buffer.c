/* SPDX-License-Identifier: MIT */
/* An owned pointer that only moves within its buffer runs no hook. One that is relocated does. */
// RUN: %cc -O0 %arg-barrier=hook %arg-report=%t.json -c %s -o %t.o && %support/compare-report %s %t.json
#include <g1wb.h>

typedef struct table *G1WB_REF value;
struct G1WB_OBJECT table {
  value *G1WB_OWNED items;
};

G1WB_HOOK(default, buffer) void given(struct table *owner);
long distance(const void *to, const void *from);

void move(struct table *t, struct table *other, long step) {
  t->items++;                                   // wb: same-buffer
  t->items -= step;                             // wb: same-buffer
  t->items = other->items + 1;                  // wb: hook
  t->items += other->items - t->items;          // wb: hook
  t->items += distance(other->items, t->items); // wb: hook
}
