/* SPDX-License-Identifier: MIT */
/* Each line that says CHECK has one warning, and no other line has any. NOLINT-FILE: wrong on
   purpose. */
// RUN: %each(-O0 -O2) %cc $flag -fopenmp -Wno-error -Wno-unused -Wno-unused-parameter -fno-strict-aliasing -c %s -o /dev/null -ftrack-macro-expansion=0 -fno-diagnostics-show-caret 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: not %cc -Wno-unused -Wno-unused-parameter -c %s -o /dev/null
#include <g1wb.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
typedef struct node *G1WB_REF ref;
typedef uintptr_t G1WB_REF word;
struct node { ref next; ref items[4]; word tagged; };
struct other { long first; };
struct headed { long header; ref slot; };
union either { ref slot; void *plain; };
ref global;
void *G1WB_REF any_reference;
void plain(struct node **), words(uintptr_t *), untyped(void *), reads(struct node *const *);

struct node **table[] = {&global}; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: the address of a reference slot loses its annotation here, and a write through 'struct node **' gets no barrier
// CHECK-NEXT: note: point to the annotated type, or to 'const'; or wrap the address in 'G1WB_UNCHECKED'

static uintptr_t card_of(void *slot) { char *byte = slot; return (uintptr_t)byte >> 9; }
typedef union { struct node **p; void *v; } any __attribute__((transparent_union));
void transparent(any);
void annotated_later(struct node **slot) {} // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
void annotated_later(ref *slot);
static void pokes(void *slot) { char *byte = slot; *byte++ = 1; }
static void copies(void *slot, void *from) { memcpy(slot, from, sizeof(ref)); }

struct node **lost(struct node *n, ref *slots, void *raw, ref v) {
  struct node **p = &n->next;          // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  p = slots + 1;                       // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  p = n->items;                        // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  p = &((ref *)raw)[1];                // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  p = v ? (struct node **)slots : p;   // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  plain(&n->next);                     // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  words(&n->tagged);                   // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  untyped(&n->next);                   // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  pokes(&n->next);                     // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  sscanf("", "%p", (void **)&n->next); /* the call gets the barriers */
  *(void **)&n->next = v;              // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  *(void **)(void *)&n->next = v;      // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  ++*(uintptr_t *)slots;               // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  ((char *)&n->next)[1] = 0;           // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  ((void **)n)[1] = v;                 // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  ((struct other *)slots)->first = 1;  // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  struct { struct node **p; } held = {&n->next}; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  struct node ***deeper = &slots;      // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  void (*callback)(ref *) = plain;     // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  __asm__("nop" : : "r"(slots) : "memory"); // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  void *whole = slots;                 // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  *(struct node **)whole = v;
  const void *constant = &n->next;     // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  *(struct node **)constant = v;
  ((uintptr_t *)n)[1] = 0;             // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  untyped(&((union either *)raw)->plain); // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  untyped(&slots[n->tagged]);          // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  untyped(&((word *)n->tagged)[1]);    // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  untyped(n->items + 1);               // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  transparent(&n->next);               // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  annotated_later(&n->next);           // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  return &n->next;                     // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
}

void redeclared(ref *slot);
void redeclared(struct node **slot) {} // CHECK: :[[@LINE]]:{{.*}} warning: g1wb

void outer(struct node *n) {
  void nested(void) { plain(&n->next); } // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
}

long quiet(struct node *n, ref *slots, struct node **p) {
  ref local;
  struct node *const *reader = &n->next;
  char *for_arithmetic = (char *)&n->next;
  reads(&n->next);
  copies(&n->next, slots);
  plain(&local);
  plain(G1WB_UNCHECKED(&n->next));
  untyped(n);
  untyped(slots);
  untyped(n->items);
  ((struct other *)n)->first = 1;
  memset(&n->next, 0, sizeof n->next);
  g1wb_post_range(&n->next, sizeof n->next);
  printf("%p", (void *)&n->next);
  *(void **)(struct headed *)p = NULL;
  ((uintptr_t *)slots)[-1] = atomic_load((_Atomic uintptr_t *)&n->tagged);
  size_t *header = (size_t *)slots - 1;
  void *and_back = &n->next;
  *(ref *)and_back = *header ? n : NULL;
  n->next = (ref)(slots + 1);
  untyped(any_reference = slots + 1);
  free(slots);
  slots = p;
  return (p == &n->next) + (*(void **)&n->next != 0) + card_of(&n->next) + (for_arithmetic - (char *)n);
}

struct cell { void *next; };
static void pokes_later(void *object);
static void copies_bytes(void *to, const void *from, size_t size) { while (size--) ((char *)to)[size] = ((const char *)from)[size]; }
static void *same(void *pointer) { return pointer; }
static void sorts(struct cell *cells) { qsort(cells, 9, sizeof *cells, (__compar_fn_t)strcmp); }
static void copies_reals(double *to, const double *from, size_t size) { memcpy(to, from, size); }
void g1wb_like_ours(void *);

void erased(struct node *n, struct headed *h, ref *slots, void *v, size_t i) {
  uintptr_t *view = (uintptr_t *)h;    // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  view[1] = (uintptr_t)v;
  words((uintptr_t *)n);               // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  pokes_later(h);                      // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  copies_bytes(n, v, sizeof *n);       // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  ((struct cell *)n)->next = v;        // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  ((struct cell *)&slots[i])->next = v; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  uintptr_t address = (uintptr_t)&n->next; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  *(void **)address = v;
  *(void **)same(slots) = v;           // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  g1wb_like_ours(&n->next);            // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  uintptr_t *one = (uintptr_t *)&slots[i]; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  *one = i;
  void **member = &((struct cell *)n)->next; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  *member = v;
  *(void **)(&h->header + 1) = v;      // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  uintptr_t *second = (uintptr_t *)(slots + 1); // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  second[1] = i;
  struct cell *cell = (struct cell *)&slots[1]; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  cell->next = v;
  copies_reals((double *)slots, v, i); // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  sorts((struct cell *)n);             // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
}

static void pokes_later(void *object) { ((void **)object)[1] = NULL; }

void carved(struct headed *h, ref *slots, size_t n, const char *name) {
  unsigned *lengths = (unsigned *)&slots[n];
  lengths[0] = 1;
  size_t *sizes = (size_t *)(slots + n);
  sizes[n] = strlen(name);
  char *text = (char *)&slots[n];
  text[0] = 0;
  untyped(text);
  struct cell *cells = (struct cell *)&slots[n];
  cells->next = text;
  uintptr_t *header = (uintptr_t *)h;
  header[0] = n;
  copies_bytes((char *)h + sizeof *h, name, n);
  copies_bytes(h + 1, name, n);
  words((uintptr_t *)&h->header);
  untyped((char *)slots - 16);
  struct other *before = (void *)slots;
  before -= 1;
  before->first = 1;
  *(uintptr_t *)((uintptr_t)h & ~4095) = n;
  uintptr_t *scratch = (uintptr_t *)(word *)__builtin_alloca(n);
  words(scratch);
}

G1WB_NO_BARRIER void collector(struct node *n) { plain(&n->next); }

void reduces(word *words) {
#pragma omp parallel reduction(|: words[0:4]) // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
  words[0] |= 1;
}
