/* SPDX-License-Identifier: MIT */
/* Where the checks are, and what happens on the way out. NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -Os "-O2 -flto" "-O0 -fexceptions" "-O2 -fexceptions -g -fcompare-debug") %execute $flag
// RUN: %control %arg-earlyret=off
#include "harness.h"

#include <setjmp.h>
#include <string.h>

static char trace[64];

OPAQUE static int note(char event) {
  strncat(trace, &event, 1);
  return event;
}

OPAQUE static int request(void) {
  return g1wb_force_return_int(g1wb_thread_self(), 42);
}

#define EXPECT_FORCED(call, events)                                                                \
  do {                                                                                             \
    CU_ASSERT_EQUAL(call, 42);                                                                     \
    CU_ASSERT_STRING_EQUAL(trace, events);                                                         \
    g1wb_earlyret_cancel(g1wb_thread_self());                                                      \
    *trace = 0;                                                                                    \
  } while (0)

static void release(const int *event) {
  note((char)*event);
}
#define CLEANUP __attribute__((cleanup(release)))

G1WB_EARLYRET static int nested_scopes(void) {
  int outer CLEANUP = 'a';
  { int left CLEANUP = 'b'; }
  for (int i = 0; i < 2; i++) {
    int middle CLEANUP = 'c', inner CLEANUP = 'd';
    note('0' + request());
    int unreached CLEANUP = 'x';
  }
  return 0;
}

TEST(handlers_run_innermost_first) {
  EXPECT_FORCED(nested_scopes(), "bdca");
}

G1WB_EARLYRET static int acquire_with_request_pending(int which) {
  int held CLEANUP = which ? note('a' + request()) : note('b' + request());
  return note('x');
}

G1WB_EARLYRET static int acquire_later(void) {
  int held CLEANUP = 'x';
  held = request() + 'a';
  return 0;
}

G1WB_EARLYRET static int acquire_in_a_loop(void) {
  int held CLEANUP = ({
    for (int i = 0; i < 2; i++)
      request();
    'a';
  });
  return 0;
}

TEST(what_was_acquired_is_released) {
  EXPECT_FORCED(acquire_in_a_loop(), "a");
  EXPECT_FORCED(acquire_later(), "a");
  EXPECT_FORCED(acquire_with_request_pending(0), "bb");
  EXPECT_FORCED(acquire_with_request_pending(1), "aa");
}

struct large {
  void *G1WB_REF slot;
  long numbers[8];
};

OPAQUE static struct large large_after_request(void) {
  request();
  return (struct large){far_value(), {1}};
}

G1WB_EARLYRET static int assign(struct large *to, bool whole) {
  if (whole)
    *to = large_after_request();
  else
    to->numbers[0] = request() + 1;
  return 0;
}

TEST(the_expression_is_abandoned) {
  struct large *to = at(1, 0);
  EXPECT_FORCED(assign(to, false), "");
  EXPECT_FORCED(assign(to, true), "");
  CU_ASSERT(!to->slot && !to->numbers[0]);
}

static volatile int turns;

/* None of these has a call. Each would end by itself, in time. */
G1WB_EARLYRET static int loop(int kind) {
  static void *const targets[] = {&&computed, &&end};
  turns = 0;
  if (kind == 0)
    while (++turns < 100)
      ;
  else if (kind == 1)
    do {
      if (turns < 99)
        continue;
    } while (++turns < 100);
  else if (kind == 2) {
  again:
    if (++turns < 100)
      goto again;
  } else if (kind == 3) {
  computed:
    goto *targets[++turns >= 100];
  } else {
    for (;;)
      if (++turns >= 100)
        break;
  }
end:
  return 0;
}

TEST(each_kind_of_back_edge) {
  for (int kind = 0; kind < 5; kind++) {
    request();
    EXPECT_FORCED(loop(kind), "");
    CU_ASSERT_EQUAL(turns, 1);
    CU_ASSERT_EQUAL(loop(kind), 0);
  }
}

G1WB_EARLYRET __attribute__((always_inline)) static inline int inlined(void) {
  request();
  return note('x');
}

G1WB_EARLYRET static int caller_of_inlined(void) {
  int held CLEANUP = 'b';
  int value = inlined();
  note('a');
  return value;
}

TEST(only_one_function_returns) {
  EXPECT_FORCED(caller_of_inlined(), "ab");
}

/* Deep enough to spill SPARC's register windows, with a VLA in each frame. */
G1WB_EARLYRET OPAQUE static int recurse(int depth) {
  char stack[100 + depth];
  memset(stack, depth, sizeof stack);
  if (!depth) {
    char more[1000 + note('a')];
    memset(more, 0, sizeof more);
    return request() + more[0];
  }
  int value = recurse(depth - 1);
  return stack[99 + depth] == depth ? value : -1;
}

TEST(the_stack_stays_in_order) {
  for (int round = 0; round < 100; round++)
    EXPECT_FORCED(recurse(40), "a");
}

G1WB_EARLYRET static int handler_with_checks(const int *event) {
  note((char)*event);
  note(request() == EBUSY ? 'B' : '?');
  return note(g1wb_earlyret_cancel(g1wb_thread_self()) == ENOENT ? 'N' : '?');
}

G1WB_EARLYRET static int with_checking_handler(void) {
  int held __attribute__((cleanup(handler_with_checks))) = 'a';
  return request();
}

TEST(handlers_do_not_take_the_request_again) {
  EXPECT_FORCED(with_checking_handler(), "aBN");
}

static void move_root(void **slot, void *moved) {
  *slot = at(2, 0);
  ++*(int *)moved;
}

static int count_roots(void) {
  int moved = 0;
  g1wb_visit_roots(move_root, &moved);
  return moved;
}

static void collect(const int *unused) {
  (void)unused;
  CU_ASSERT_EQUAL(count_roots(), 1);
}

G1WB_EARLYRET static void *return_moved_object(void) {
  int held __attribute__((cleanup(collect))) = 0;
  g1wb_force_return_ref(g1wb_thread_self(), at(1, 0));
  return NULL;
}

TEST(a_handler_moves_the_returned_object) {
  CU_ASSERT_PTR_EQUAL(return_moved_object(), at(2, 0));
  CU_ASSERT_EQUAL(count_roots(), 0);
  g1wb_earlyret_cancel(g1wb_thread_self());
}

static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;

G1WB_EARLYRET static void synchronized(void) {
  G1WB_SCOPED_LOCK(&first);
  G1WB_SCOPED_LOCK(&second);
  note(pthread_mutex_trylock(&first) == EBUSY ? 'L' : '?');
  g1wb_force_return_void(g1wb_thread_self());
  note('x');
}

TEST(scoped_locks_are_released) {
  synchronized();
  g1wb_earlyret_cancel(g1wb_thread_self());
  EXPECT_FORCED(42, "L");
  g1wb_force_return_void(g1wb_thread_self());
  synchronized();
  EXPECT_FORCED(42, "");
  CU_ASSERT(!pthread_mutex_trylock(&first) && !pthread_mutex_trylock(&second));
}

static jmp_buf landing;

static void jump_out(const int *unused) {
  (void)unused;
  longjmp(landing, 1);
}

G1WB_EARLYRET OPAQUE static int with_jumping_handler(void) {
  int held __attribute__((cleanup(jump_out))) = 0;
  return request();
}

G1WB_EARLYRET static int with_setjmp(void) {
  jmp_buf here;
  if (!setjmp(here))
    longjmp(here, 1);
  return request();
}

TEST(a_handler_leaves_by_longjmp) {
  if (!setjmp(landing))
    with_jumping_handler();
  CU_ASSERT_EQUAL(request(), EBUSY);
  CU_ASSERT_EQUAL(g1wb_earlyret_abandon(), 0);
  CU_ASSERT_EQUAL(g1wb_earlyret_abandon(), ENOENT);
  EXPECT_FORCED(with_setjmp(), "");
}

TEST(nested_functions) {
  G1WB_EARLYRET int inner(int event) {
    int held CLEANUP = note((char)event + request());
    return 0;
  }
  EXPECT_FORCED(inner('a'), "aa");
}
