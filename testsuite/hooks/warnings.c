/* SPDX-License-Identifier: MIT */
/* Where hooks cannot follow a pointer to references. Each line that says CHECK has one warning, and
   no other line has any. NOLINT-FILE: wrong on purpose. */
// RUN: %each(-O0 -O2) %cc $flag %arg-barrier=hook -Wno-error -Wno-unused -c %s -o /dev/null -ftrack-macro-expansion=0 -fno-diagnostics-show-caret 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <g1wb.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
typedef void *G1WB_REF strong;
typedef void *G1WB_REF_IN(weak) weak;
struct entry { weak key; strong value; };
struct pair { strong first, second; };
G1WB_HOOK(default, after) void strong_hook(void *slot, void *value);
G1WB_HOOK(weak, after) void weak_hook(void *slot, void *value);

static void set(strong *slot, void *v) { *slot = v; }
static void set_untyped(void *slot, void *v) { *(strong *)slot = v; }
static void *clone(const void *from, size_t size) { return memcpy(malloc(size), from, size); }
static long peek(const void *from) { long word; memcpy(&word, from, sizeof word); return word; }
static void copy_later(void *to, const void *from, size_t size);
void library(strong *);
extern void *(*look_up)(void *table, const void *key, size_t hash);

void lost(struct entry *e, strong *slots, void *raw, size_t size) {
  set(&e->key, raw);                   // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: a write through {{.*}} runs the hooks of another set
  set_untyped(&e->key, raw);           // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  library(&e->key);                    // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  *(strong *)&e->key = raw;            // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  ((struct pair *)e)->first = raw;     // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  *(struct pair *)e = *(struct pair *)raw; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  memcpy((strong *)&e->key, raw, sizeof raw); // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  clone(e, sizeof *e);                 // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: this pointer to references reaches a copy that cannot see their type
  copy_later(slots, raw, size);        // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  copy_later(raw, slots, size);        // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
}

void quiet(struct entry *e, strong *slots, char *text, size_t size) {
  set(&e->value, text);
  set_untyped(&e->value, text);
  ((struct pair *)e)->second = text;
  peek(slots);
  look_up(e, slots, size);
  copy_later(text, "text", size);
  copy_later((char *)e + sizeof *e, text, size);
  copy_later(G1WB_UNCHECKED(slots), text, size);
  memcpy(text, text + 1, size);
  G1WB_RAW_STORE(e->key, text);
  weak_hook(&e->key, text);
}

static void copy_later(void *to, const void *from, size_t size) { memmove(to, from, size); }

/* The source's type asks for a hook that is missing. That is no error, as it is for a typed copy. */
void without_a_range_hook(void *to, strong *from, size_t size) {
  memcpy(to, from, size);              // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: this write needs the 'after_range' hook
}
