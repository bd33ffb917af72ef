/* SPDX-License-Identifier: MIT */
/* GCC inlines and splits the same functions with barriers as without. */
// RUN: inlined() { %cc -O2 -S -o /dev/null -fopt-info-inline-optimized "$@" %s 2>&1 | sed -nE 's|.* Inlin[a-z]* ([^/]*)/[0-9]* into ([^/]*).*|\1 \2|p' | sort; }
// RUN: inlined %arg-barrier=none > %t && FileCheck %s < %t
// RUN: %each(%arg-barrier=g1 %arg-satb=on %arg-tune=fast %arg-gc=typed) inlined $flag | diff %t -
// CHECK: assign {{.*}}caller
// CHECK: link_both {{.*}}caller
// CHECK: replace {{.*}}caller
#include <g1wb.h>

typedef struct node *G1WB_REF ref;
struct node {
  ref left, right, up;
};

void report(struct node *node, int code);

/* None is static or says `inline`, so each is inlined only if it is tiny. */
void link_both(ref parent, ref left, ref right) {
  parent->left = left;
  parent->right = right;
  left->up = right->up = parent;
}

void assign(struct node *to, const struct node *from) {
  *to = *from;
}

/* Only its test is, after GCC has split the rest off. */
void replace(ref node, ref other) {
  if (__builtin_expect(node == other, 1))
    return;
  report(node, 1);
  node->left = other->left;
  report(node, 2);
  node->right = other->right;
  report(node, 3);
  report(other, 4);
  report(other, 5);
}

void caller(ref one, ref two, ref three) {
  link_both(one, two, three);
  assign(two, three);
  replace(one, two);
}

void other_caller(ref one, ref two) {
  link_both(two, one, one);
  assign(one, two);
  replace(two, one);
}
