/* SPDX-License-Identifier: MIT */
/* Hooks run around a system function that is given a slot, and `exposed` if it may keep that. */
// RUN: %plain-cc -c %S/../stores/Inputs/keeper.c -o %t.o
// RUN: build() { %cc %arg-barrier=hook -isystem %S/../stores/Inputs/system "$@" %s %t.o -o %t; }
// RUN: %each(-O0 -O2) build $flag -DTAKES_EXPOSURES && %run %t | FileCheck %s
// With no such hook, the later write would go unseen.
// RUN: { ! build; } 2>&1 | FileCheck %s --check-prefix=WARNING --implicit-check-not='error: g1wb'
#include <g1wb.h>
#include <keeper.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef char *G1WB_REF text;
struct G1WB_OBJECT parser {
  const char *name;
  text at, rest[2];
};

G1WB_HOOK(default, before) static void before(struct parser *owner, void *slot, text old) {
  (void)slot;
  printf("%s had '%s'\n", owner->name, old);
}

G1WB_HOOK(default, after) static void after(struct parser *owner, void *slot, text stored) {
  (void)slot;
  printf("%s has '%s'\n", owner->name, stored);
}

G1WB_HOOK(default, before_move) static void before_move(void *begin, size_t size) {
  (void)begin;
  printf("%zu words may move\n", size / sizeof(text));
}

#ifdef TAKES_EXPOSURES
G1WB_HOOK(default, exposed) static void exposed(void *begin, size_t size) {
  printf("'%s' is exposed, in %zu words\n", *(char **)begin, size / sizeof(text));
}
#endif

__attribute__((noipa)) static long use(struct parser *parser) {
  // CHECK:      one had 'old'
  // CHECK-NEXT: 1 words may move
  // CHECK-NEXT: one has ' apples'
  long number = strtol("12 apples", &parser->at, 10);
  // CHECK-NEXT: one had ' apples'
  // CHECK-NEXT: ' apples' is exposed, in 1 words
  // WARNING: :[[@LINE+1]]:{{.*}} error: g1wb: the address of a reference slot loses its annotation
  keeper_remember((void **)&parser->at);
  // CHECK:      2 words may move
  // CHECK-NEXT: one has ' apples'
  memmove(parser->rest, &parser->at, sizeof parser->rest);
  return number;
}

int main(void) {
  static struct parser parser = {"one", "old", {"a", "b"}};
  return use(&parser) != 12;
}
