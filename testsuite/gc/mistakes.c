/* SPDX-License-Identifier: MIT */
/* What a program is told when it misuses the collector, and the aids for debugging. */
// RUN: %gc-cc -O2 %s -o %t && %run %t 2> %t.messages && FileCheck %s < %t.messages
// RUN: told() { { ! %run %t "$1"; } 2>&1 | FileCheck %s --check-prefix="$2"; }
#include "checks.h"

#include <errno.h>

// CHECK: g1wb-gc: g1wb_gc_init needs a configuration
// CHECK-NEXT: g1wb-gc: heap_size is 1000, and must be at least 4 regions of 262144 bytes
// CHECK-NEXT: g1wb-gc: cannot make a heap of {{[0-9]+}} bytes: Cannot allocate memory
// CHECK-NEXT: g1wb-gc: G1WB_GC_DEBUG has 'verif'; it takes stress, poison, verify, all and log
// CHECK-NEXT: g1wb-gc: g1wb_gc_init was called twice, or after the first allocation
// CHECK: g1wb-gc: pause (young): {{[0-9.]+}} ms, {{[0-9]+}} -> {{[0-9]+}} KiB used, 0 KiB copied, 0 cards
// CHECK-NEXT: g1wb-gc: pause (full):
SCENARIO(errors_leave_it_usable, PASSES) {
  CHECK(g1wb_gc_init(NULL) == EINVAL);
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){.heap_size = 1000}) == EINVAL);
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){.heap_size = SIZE_MAX}) == ENOMEM);
  setenv("G1WB_GC_DEBUG", "log,verif", true);
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){0}) == EINVAL);
  setenv("G1WB_GC_DEBUG", "log, verify,", true);
  CHECK(counter(G1WB_GC_USED_BYTES) == 0 && g1wb_gc_init(&(struct g1wb_gc_config){0}) == 0);
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){0}) == EBUSY);
  collect_young();
  g1wb_gc_collect();
  CHECK(counter(G1WB_GC_PAUSE_NANOSECONDS) > counter(G1WB_GC_LONGEST_PAUSE_NANOSECONDS));
  CHECK(counter(G1WB_GC_ALLOCATED_BYTES) > 1 << 20 && counter(1000) == 0);
}

static void *allocate(void *unused) {
  (void)unused;
  return g1wb_gc_alloc_bytes(8);
}

// RUN: told blocked BLOCKED
// BLOCKED: an allocator was called inside g1wb_gc_blocking
SCENARIO(blocked, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){0});
  allocate(NULL);
  g1wb_gc_blocking(allocate, NULL);
}

static void allocate_in_roots(g1wb_gc_visitor *visit, void *data) {
  (void)visit;
  allocate(data);
}

// RUN: told in_roots ROOTS
// ROOTS: an allocator was called from `trace` or `roots`
SCENARIO(in_roots, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){.roots = allocate_in_roots});
  g1wb_gc_collect();
}

// RUN: told no_trace NO-TRACE
// NO-TRACE: is from g1wb_gc_alloc, but g1wb_gc_init was given no `trace`
SCENARIO(no_trace, ONLY_BY_NAME) {
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){.roots = visit_roots}) == 0);
  roots.list = new_node(1, NULL);
  g1wb_gc_collect();
}

static void trace_global(void *object, g1wb_gc_visitor *visit, void *data) {
  (void)object;
  visit(&roots.other, data);
}

// RUN: told slot_outside OUTSIDE
// OUTSIDE: `trace` of the object at {{.*}} visited {{.*}}, which is outside it
SCENARIO(slot_outside, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){.trace = trace_global});
  roots.other = new_node(1, NULL);
  CHECK(g1wb_gc_pin(roots.other) == 0);
  collect_young();
}

OPAQUE static void store_with_no_barrier(void) {
  G1WB_RAW_STORE(roots.array[400 / sizeof(ref)], new_node(1, NULL));
  allocate(NULL);
}

// RUN: told missing_barrier MISSING
// MISSING: verify, after a pause: the slot {{.*}}at offset 400 of an object of g1wb_gc_alloc_slots from {{.*}}mistakes.c:{{[0-9]+}} holds 0x{{.*}}, which was freed or moved
SCENARIO(missing_barrier, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){.debug = G1WB_GC_VERIFY});
  roots.array = g1wb_gc_alloc_slots((2 << 20) / sizeof(ref));
  store_with_no_barrier();
  collect_young();
}

// RUN: told overrun HEADER
// HEADER: verify, before a pause: the header of the object at 0x{{.*}} was overwritten
SCENARIO(overrun, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){.debug = G1WB_GC_VERIFY});
  roots.array = g1wb_gc_alloc_slots(4);
  memset((char *)G1WB_UNCHECKED(roots.array) - 8, 'x', 8);
  collect_young();
}

static void *work_for_ever(void *unused) {
  CHECK(pthread_setname_np(pthread_self(), "sleeper") == 0 && g1wb_gc_attach() == 0);
  roots.other = &roots;
  for (;;)
    pause();
  return unused;
}

// RUN: told no_safepoint WAITED
// WAITED: a pause has waited 2 seconds for thread {{[0-9]+}} ({{.*}}); it must call g1wb_gc_safepoint
SCENARIO(no_safepoint, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){0});
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, work_for_ever, NULL) == 0);
  while (!__atomic_load_n(&roots.other, __ATOMIC_SEQ_CST))
    sched_yield();
  if (fork() == 0) { /* a pause holds back every signal but this */
    pid_t parent = getppid();
    sleep(3);
    _exit(kill(parent, SIGKILL));
  }
  g1wb_gc_collect();
}

static uintptr_t forgotten;

OPAQUE static void forget_node(void) {
  CHECK(g1wb_gc_alloc_bytes(100000));
  forgotten = hidden(new_node(1, NULL));
  allocate(NULL);
}

SCENARIO(freed_memory_is_poisoned, PASSES) {
  start((struct g1wb_gc_config){0});
  forget_node();
  collect_young();
  CHECK(*(const unsigned char *)~forgotten == 0xdb);
}

SCENARIO(stress_collects_at_every_allocation, PASSES) {
  start((struct g1wb_gc_config){.debug = G1WB_GC_STRESS});
  for (int i = 0; i < 100; i++)
    allocate(NULL);
  CHECK(counter(G1WB_GC_YOUNG_COLLECTIONS) + counter(G1WB_GC_MIXED_COLLECTIONS) == 100);
}

// RUN: %gc-cc %arg-gc=off %s -o %t && told blocked NO-FLAGS
// NO-FLAGS: compile with g1wb-gcc --gc, or with the flags of g1wb-gc.pc
