/* SPDX-License-Identifier: MIT */
/* NOLINT-FILE: wrong on purpose. */
// RUN: compile() { %cc -c %s -o /dev/null -ftrack-macro-expansion=0 -fno-diagnostics-show-caret %arg-barrier=hook -D$1 2>&1; }
// RUN: %each(SPELLED POINTEES STATE) { compile $flag || true; } | FileCheck %s --check-prefix=$flag --implicit-check-not=error:
// RUN: %each(SPELLED POINTEES STATE) ! compile $flag >/dev/null
// RUN: compile 'WARNINGS -Wno-error' | FileCheck %s --check-prefix=WARNINGS --implicit-check-not=warning:
/* clang-format off */
#include <g1wb.h>

typedef void *G1WB_REF ref;
struct G1WB_OBJECT table {
  ref *G1WB_OWNED items;
};
struct G1WB_ROOTS registers {
  ref all[4];
};

#ifdef SPELLED
struct both {
  // SPELLED: :[[@LINE+2]]:{{.*}} error: g1wb: 'G1WB_{{ROOTS|OWNED}}' contradicts 'G1WB_{{ROOTS|OWNED}}'
  // SPELLED-NEXT: note: keep one of them: a pointer leads to
  ref *G1WB_OWNED G1WB_ROOTS items;
  // SPELLED: :[[@LINE+1]]:{{.*}} error: g1wb: 'G1WB_OWNED' contradicts 'G1WB_REF'
  ref G1WB_OWNED object;
  // SPELLED: :[[@LINE+1]]:{{.*}} error: g1wb: 'G1WB_OWNED' needs a data pointer, and this is 'char'
  char G1WB_OWNED small;
};
// SPELLED: :[[@LINE+2]]:{{.*}} error: g1wb: 'G1WB_{{ROOTS|OBJECT}}' contradicts 'G1WB_{{ROOTS|OBJECT}}'
// SPELLED-NEXT: note: keep one of them: a collected object is never scanned as roots
struct G1WB_OBJECT G1WB_ROOTS neither { ref slot; };
// SPELLED: :[[@LINE+1]]:{{.*}} error: g1wb: 'G1WB_YOUNG_ALLOC' contradicts 'G1WB_BUFFER_ALLOC'
G1WB_YOUNG_ALLOC G1WB_BUFFER_ALLOC void *allocate(void);
// SPELLED: :[[@LINE+1]]:{{.*}} error: g1wb: 'state' is not a role with a fallback
G1WB_FALLBACK(default, state) void *find_state(void);
// SPELLED: :[[@LINE+1]]:{{.*}} error: g1wb: only the set 'default' has a 'buffer' hook
G1WB_HOOK(weak, buffer) void weak_buffer(void *owner);
#endif

#ifdef POINTEES
struct holder {
  // POINTEES: :[[@LINE+2]]:{{.*}} error: g1wb: 'G1WB_OWNED' on 'table' contradicts the 'G1WB_OBJECT' on 'struct table'
  // POINTEES-NEXT: note: a pointer to a collected object is 'G1WB_REF'
  struct table *G1WB_OWNED table;
  // POINTEES: :[[@LINE+1]]:{{.*}} error: g1wb: 'G1WB_OWNED' on 'saved' contradicts the 'G1WB_ROOTS' on
  struct registers *G1WB_OWNED saved;
};
// POINTEES: :[[@LINE+2]]:{{.*}} error: g1wb: 'G1WB_OWNED' is for a member, and 'items' is a parameter
// POINTEES-NEXT: note: remove it: a static function gets the owner from its callers
void clear(ref *G1WB_OWNED items) { *items = 0; }
#endif

#ifdef STATE
struct G1WB_STATE vm { int id; };
G1WB_HOOK(default, after) void stored(struct vm *vm, struct table *owner, void *slot, void *value);

void with_one(struct vm *vm, struct table *t, ref v) { (void)vm; t->items[0] = v; }

// STATE: :[[@LINE+3]]:{{.*}} error: g1wb: the hook for this store takes the state, which is not certain here
// STATE: note: 'with_none' has no pointer to the state at that point
// STATE: note: {{.*}}'G1WB_HOOK(default, state)'
void with_none(struct table *t, ref v) { t->items[0] = v; }

// STATE: :[[@LINE+2]]:{{.*}} error: g1wb: the hook for this store takes the state
// STATE: note: 'with_two' has pointers to more than one state
void with_two(struct vm *a, struct vm *b, struct table *t, ref v) { t->items[a->id + b->id] = v; }

// STATE: :[[@LINE+2]]:{{.*}} error: g1wb: hook 'stored' takes the owning object, which is not certain
// STATE-NEXT: note: {{.*}}'G1WB_FALLBACK(default, after)'
static void put(ref *slot, ref v) { *slot = v; }
void with_no_owner(struct vm *vm, struct table *t, ref **elsewhere, ref v) {
  put(t->items + vm->id, v);
  // STATE: :[[@LINE+1]]:{{.*}} note: the pointer has no certain owner from here on
  put(*elsewhere, v);
}
#endif

#ifdef WARNINGS
struct G1WB_OBJECT closure {
  // WARNINGS: :[[@LINE+2]]:{{.*}} warning: g1wb: 'upvalues' leads from an object to slots, and is neither
  // WARNINGS-NEXT: note: {{.*}}'G1WB_BORROWED'
  ref *upvalues;
  ref *G1WB_BORROWED borrowed;
  ref *G1WB_ROOTS frame;
  const ref *constants;
  struct table *table;
  char *text;
};

void fetch(ref *G1WB_ROOTS result);
void use(struct table *t) {
  ref local;
  fetch(&local);
  // WARNINGS: :[[@LINE+1]]:{{.*}} warning: g1wb: argument 1 of 'fetch' is 'G1WB_ROOTS', but this one leads into an object
  fetch(t->items + 1);
}
#endif
