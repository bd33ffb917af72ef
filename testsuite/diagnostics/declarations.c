/* SPDX-License-Identifier: MIT */
/* Declarations that would drop an annotation. Each line that says CHECK has one warning, and no
   other line has any. NOLINT-FILE: wrong on purpose. */
// RUN: %cc -Wno-error -c %s -o /dev/null -ftrack-macro-expansion=0 -fno-diagnostics-show-caret 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <g1wb.h>

/* clang-format off */
typedef uintptr_t G1WB_REF word;
struct tree { struct tree *G1WB_REF left, *right; }; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: 'right' is no reference
struct tree *G1WB_REF first,
            *const second[2];          // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: 'second' is no reference
typedef struct tree *G1WB_REF tree_ref, *other_ref; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: 'other_ref' is no reference
struct left { struct left *G1WB_REF right, *left; }; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
struct optional { struct tree *G1WB_REF one,
#ifndef SMALL
  *__attribute__((aligned(8))) two     // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
#endif
; };
struct quiet { struct tree *G1WB_REF left; struct tree *weak; word a, b; long G1WB_REF c, d; };

typedef struct node *ref;
struct early { ref next; };
typedef struct node *G1WB_REF ref;     // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: 'ref' was declared before without this annotation
typedef struct node *alias;
typedef ref alias;                     // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: 'alias' was declared before
typedef uintptr_t cell __attribute__((aligned(16)));
typedef word cell;                     // CHECK: :[[@LINE]]:{{.*}} warning: g1wb
_Static_assert(_Alignof(cell) == 16, "it keeps its alignment");
extern struct node **unused;
ref *unused;

extern struct node **table;
struct node **lookup(void);
void use(void) { *table = *lookup(); }
ref *table;                            // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: 'table' was declared before without
ref *lookup(void);                     // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: 'lookup' was declared before without

struct bits { word kind : 8; word compressed : 32; }; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: 'compressed' is a bit-field
