/* SPDX-License-Identifier: MIT */
/* NOLINT-FILE: wrong on purpose. */
// RUN: not %cc -c %s -o /dev/null -ftrack-macro-expansion=0 -fno-diagnostics-show-caret -Wno-error 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <g1wb.h>

/* clang-format off */
struct node;
typedef struct node *G1WB_REF ref;
typedef uintptr_t G1WB_REF word;

ref *G1WB_REF array_in_the_heap;
char **G1WB_REF meant_as_written;
uintptr_t G1WB_REF returns_a_word(void);
G1WB_REF struct node *before_the_type;

struct G1WB_OBJECT object { ref slot; };
struct derived { struct object base; long more; };
struct inside { long before; struct object member; }; // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'member' puts a 'G1WB_OBJECT' inside another object

G1WB_REF struct node **outer;      // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: 'G1WB_REF' here annotates the outer pointer
                                   // CHECK-NEXT: note: to annotate the slots, make a typedef
uintptr_t G1WB_REF *words;         // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: 'G1WB_REF' here annotates the outer pointer
void *cast = (uintptr_t G1WB_REF *)0; // CHECK: :[[@LINE]]:{{.*}} warning: g1wb: 'G1WB_REF' here annotates the outer pointer

typedef short G1WB_REF narrow;     // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'short int' cannot be a reference
                                   // CHECK-NEXT: note: 'G1WB_REF' needs a data pointer, or an integer type of the same size
double G1WB_REF real;              // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'double' cannot be a reference
struct { int i; } G1WB_REF record; // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'struct <anonymous>' cannot be a reference
void (*G1WB_REF code)(void);       // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'void (*)(void)' cannot be a reference
G1WB_REF void function(void);      // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'void' cannot be a reference
G1WB_NO_BARRIER int variable;      // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'g1wb_no_barrier' applies only to functions
G1WB_YOUNG_ALLOC void nothing(void); // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'G1WB_YOUNG_ALLOC' function 'nothing' returns no reference
G1WB_HOOK(default, during) void hook(void); // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'during' is not a role
int *G1WB_OBJECT pointer;          // CHECK: :[[@LINE]]:{{.*}} error: g1wb: 'G1WB_OBJECT' belongs right after 'struct'
