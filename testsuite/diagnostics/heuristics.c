/* SPDX-License-Identifier: MIT */
/* The lines of C that the comments in plugin/escapes give for each heuristic. Each line that says
   CHECK has one warning, and no other line has any. NOLINT-FILE: wrong on purpose. */
// RUN: %cc -Wno-error -Wno-unused -Wno-unused-parameter -fno-strict-aliasing %arg-barrier=hook -c %s -o /dev/null -fno-diagnostics-show-caret 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <g1wb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
typedef struct node *G1WB_REF ref;
typedef struct node *G1WB_REF_IN(weak) weak_ref;
struct node { long tag; ref next; };
struct weak_node { long tag; weak_ref next; };
struct raw { long tag; void *pointer; };
struct cell { long tag; long number; };
struct base { long tag; };
struct pair { ref first, second; };
struct table { ref items[4]; };
struct header { long size; };
struct value { long tag; union { ref object; long bits; }; };
struct string { long tag; char *text; };
union either { ref r; long bits; };

G1WB_HOOK(default, after_range) void after(void *, size_t);
G1WB_HOOK(weak, after_range) void after_weak(void *, size_t);
void untyped(void *), words(long *), bytes(char *), bases(struct base *), reads(const void *), number(uintptr_t);
void pointers(void **), halves(unsigned *), pairs(struct pair *), plain(struct node **);
int compare(const void *, const void *);
static void put(void *p, long k) { *(long *)p = k; }
static void copy(void *to, const void *from, size_t size) { memcpy(to, from, size); }
static void sort_longs(void *p, size_t n) { long *longs = p; qsort(longs, n, sizeof(long), compare); }
G1WB_NO_BARRIER static void move(void *p) { *(long *)p = 1; }

void carved(ref *slots, struct table *table, ref v, long k, int i, long *from) {
  { unsigned *lengths = (unsigned *)&slots[k]; halves(lengths); }
  halves((unsigned *)slots); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  pointers((void **)&slots[k]); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  untyped((void *)&slots[k]); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  { long *w = (long *)&slots[1]; words(w); } // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  { struct raw *r = (struct raw *)&slots[1]; r->tag = k; } // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  halves((unsigned *)&table->items[1]); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  { long *hashes = (long *)&slots[k]; words(hashes); }
  words((long *)&slots[k]); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  { long *w = (long *)&slots[k]; w[i] = (long)v; } // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  { long *w = (long *)&slots[k]; w[i] = from[i]; } // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  { long *w = (long *)&slots[k]; *w = k + 1; } // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  { long *w = (long *)&slots[k]; w[i] = k + 1; w[i] = 0; }
}

void arrays(ref *slots, struct node *n, long k) {
  ((long *)slots)[1] = k; // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  ((long *)slots)[-1] = k;
  bytes((char *)slots - 16);
  bytes((char *)slots); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  untyped((void *)slots);
  untyped((void *)&n->next); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  pairs((struct pair *)slots);
  { ref inner = (ref)&n->next; }
  { struct node **p = &n->next; } // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  { ref local; pointers((void **)&local); }
}

void structs(struct node *n, struct value *value, void *p, char *text, long k, int i) {
  words((long *)n); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  bytes((char *)n);
  bases((struct base *)n);
  ((struct raw *)n)->pointer = p; // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  ((struct raw *)n)->pointer = NULL;
  ((struct cell *)n)->number = k;
  ((struct string *)value)->text = text;
  ((long *)n)[1] = k; // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  ((void **)n)[2] = p; // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  ((char *)(n + 1))[i] = text[i];
  ((char *)n)[sizeof(long)] = text[8]; // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  ((char *)n)[sizeof(long)] = 1;
  *((char *)n + k) = text[i];
}

void sets_and_copies(ref *slots, struct node *n, weak_ref v, void *other, size_t size) {
  *(weak_ref *)slots = v; // CHECK: :[[@LINE]]:{{.*}} hooks of another set
  ((struct weak_node *)n)->next = v; // CHECK: :[[@LINE]]:{{.*}} hooks of another set
  copy(slots, other, size); // CHECK: :[[@LINE]]:{{.*}} reaches a copy
  copy(other, slots, size); // CHECK: :[[@LINE]]:{{.*}} reaches a copy
  { ref local = 0; copy(other, &local, size); } // CHECK: :[[@LINE]]:{{.*}} reaches a copy
  { void *p = slots; memcpy((weak_ref *)p, other, size); } // CHECK: :[[@LINE]]:{{.*}} hooks of another set
  sort_longs(slots, size); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
}

void tracing(ref *slots, struct node *n, union either *u, void *raw) {
  words(&n->tag + 1); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  pointers(&((struct raw *)n)->pointer); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  { void (*callback)(ref *) = plain; } // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  { struct node ***p = &slots; } // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  { struct node *const **p = (struct node *const **)&slots; }
  words(&u->bits); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  untyped((struct node *)((char *)slots - 8));
  untyped(n->next = (ref)slots);
  words((long *)(ref *)raw); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  bytes((char *)(struct node *)raw + 8);
}

void flows(ref *slots, struct node *n, const char *text, long k) {
  put(slots, 1); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  move(slots);
  reads(&n->next);
  number((uintptr_t)&n->next);
  { void *payload = slots; struct header *header = payload; header -= 1; header->size = k; }
  printf("%p", (void *)&n->next);
  sscanf(text, "%p", (void **)&n->next); /* the call gets the barriers */
  g1wb_post_range(&slots[1], 8);
  __asm__("/* */" : : "r"(slots) : "memory"); // CHECK: :[[@LINE]]:{{.*}} loses its annotation
  __asm__("" : : "r"(slots) : "memory");
  free(slots);
}
