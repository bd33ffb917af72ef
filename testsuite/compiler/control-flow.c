/* SPDX-License-Identifier: MIT */
/* Stores and checks where control flow is unusual. NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -O3 -Og "-O2 -flto") %execute $flag -fexceptions
// RUN: %each(-O0 -O2) %execute $flag -fnon-call-exceptions %arg-satb=on %arg-earlyret=all
// RUN: %each(-O0 -O2 -O3) %execute $flag -g -fcompare-debug %arg-satb=on %arg-earlyret=all
// RUN: %control
#include "harness.h"

#include <setjmp.h>
#include <stdarg.h>

typedef struct node *G1WB_REF ref;
struct node {
  ref next, other;
};

static jmp_buf landing;

OPAQUE static void jump(void) {
  longjmp(landing, 1);
}

OPAQUE static void around_setjmp(struct node *a, struct node *b, struct node *c, ref v) {
  a->next = v;
  if (setjmp(landing)) {
    c->next = v;
    c->other = v;
    return;
  }
  b->next = v;
  jump();
}

TEST(setjmp_and_longjmp) {
  around_setjmp(at(1, 0), at(2, 0), at(3, 0), far_value());
  EXPECT_LOGGED(at(1, 0), at(2, 0), at(3, 0));
}

OPAQUE static void threaded(const char *code, struct node *n, ref v) {
  static void *const handlers[] = {&&stop, &&store, &&advance};
  goto *handlers[(int)*code++];
store:
  n->next = v;
  n->other = v;
  goto *handlers[(int)*code++];
advance:
  n += 1024 / sizeof *n;
  goto *handlers[(int)*code++];
stop:;
}

TEST(computed_goto) {
  threaded("\1\2\2\1", at(1, 0), far_value());
  EXPECT_LOGGED(at(1, 0), at(1, 2048));
}

#if defined __x86_64__ || defined __i386__
#define JUMP "jmp %l[taken]"
#elif defined __sparc__
#define JUMP "ba %l[taken]\n nop"
#else
#define JUMP "b %l[taken]"
#endif

OPAQUE static int with_asm_goto(struct node *n, struct node *m, ref v) {
  __asm__ volatile goto("" : "=r"(n->next) : "0"(v) : : taken);
  __asm__ volatile goto(JUMP : "=r"(m->next) : "0"(v) : : taken);
  return 0;
taken:
  return 1;
}

TEST(asm_goto_with_outputs) {
  CU_ASSERT_EQUAL(with_asm_goto(at(1, 0), at(2, 0), far_value()), 1);
  EXPECT_LOGGED(at(1, 0), at(2, 0));
}

OPAQUE static void with_nested_functions(struct node *n, void *raw, ref v) {
  __label__ out;
  ref shared = NULL;
  __attribute__((noinline)) void store(void) {
    shared = v;
    n->next = shared;
    __builtin_memcpy((ref *)raw, &shared, sizeof shared);
    goto out;
  }
  store();
  n = at(4, 0);
out:
  n[1024 / sizeof *n].next = shared;
}

TEST(nested_functions_and_non_local_goto) {
  with_nested_functions(at(1, 0), at(2, 0), far_value());
  EXPECT_LOGGED(at(1, 0), at(1, 1024), at(2, 0));
}

static void store_on_exit(struct node **n) {
  (*n)->next = far_value();
}

static void *exit_through_cleanup(void *first) {
  struct node *n __attribute__((cleanup(store_on_exit))) = at(2, 0);
  ((struct node *)first)->next = far_value();
#ifdef __EXCEPTIONS
  pthread_exit(NULL);
#endif
  return NULL;
}

TEST(cleanups_while_unwinding) {
  pthread_t thread;
  pthread_create(&thread, NULL, exit_through_cleanup, at(1, 0));
  pthread_join(thread, NULL);
  EXPECT_LOGGED(at(1, 0), at(2, 0));
}

OPAQUE static void from_arguments(struct node *n, struct node *m, ...) {
  va_list arguments;
  va_start(arguments, m);
  n->next = va_arg(arguments, ref);
  *m = va_arg(arguments, struct node);
  va_end(arguments);
}

TEST(variable_arguments) {
  from_arguments(at(1, 0), at(2, 0), far_value(), (struct node){far_value(), NULL});
  EXPECT_LOGGED(at(1, 0), at(2, 0));
}
