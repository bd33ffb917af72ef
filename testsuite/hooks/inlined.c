/* SPDX-License-Identifier: MIT */
/* An inline hook gives the code that the same call written by hand does, and needs no runtime. */
// RUN: %cc -O2 -c %s %arg-barrier=hook -o %t.o && %objdump %t.o > %t.plugin
// RUN: %plain-cc -O2 -c %s -DG1WB_WITHOUT_PLUGIN -o %t.o && %objdump %t.o > %t.hand
// RUN: diff %t.plugin %t.hand && grep remember %t.plugin
#include <g1wb.h>

struct G1WB_OBJECT object {
  int old;
  struct object *G1WB_REF fields[4];
};

void remember(struct object *owner);

G1WB_HOOK(default, after)
static inline void hook(struct object *owner, void *slot, struct object *value) {
  (void)slot;
  if (owner->old && value && !value->old)
    remember(owner);
}

void set(struct object *owner, long i, struct object *value) {
  owner->fields[i] = value;
#ifdef G1WB_WITHOUT_PLUGIN
  hook(owner, &owner->fields[i], value);
#endif
}
