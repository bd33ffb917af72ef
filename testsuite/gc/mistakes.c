/* SPDX-License-Identifier: MIT */
/* What a program is told when it misuses the collector, and the aids for debugging. */
// RUN: %gc-cc -O2 %s -o %t && %run %t 2> %t.messages && FileCheck %s < %t.messages
// RUN: told() { { ! %run %t "$1"; } 2>&1 | FileCheck %s --check-prefix="$2"; }
#include "checks.h"

#include <errno.h>

static void *call_unattached(void *unused) {
  CHECK(g1wb_gc_pin(roots.list) == EPERM && g1wb_gc_detach() == EPERM);
  return unused;
}

static void in_other_thread(void *(*function)(void *)) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, function, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

// CHECK: g1wb-gc: g1wb_gc_attach was called before g1wb_gc_init
// CHECK-NEXT: g1wb-gc: g1wb_gc_init needs a configuration
// CHECK-NEXT: g1wb-gc: heap_size is 1000, and must be at least 4 regions of 262144 bytes
// CHECK-NEXT: g1wb-gc: cannot make a heap of {{[0-9]+}} bytes: Cannot allocate memory
// CHECK-NEXT: g1wb-gc: G1WB_GC_DEBUG has 'verif'; it takes stress, poison, verify and log
// CHECK-NEXT: g1wb-gc: g1wb_gc_init was called twice
// CHECK-NEXT: g1wb-gc: g1wb_gc_pin was called from a thread that is not attached
// CHECK: g1wb-gc: pause (young): {{[0-9.]+}} ms, {{[0-9]+}} -> {{[0-9]+}} KiB used, 0 KiB copied, 0 cards
// CHECK-NEXT: g1wb-gc: pause (full):
SCENARIO(errors_leave_it_usable, PASSES) {
  CHECK(g1wb_gc_attach() == EPERM && g1wb_gc_init(NULL) == EINVAL);
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){.heap_size = 1000}) == EINVAL);
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){.heap_size = SIZE_MAX}) == ENOMEM);
  setenv("G1WB_GC_DEBUG", "log,verif", true);
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){0}) == EINVAL);
  setenv("G1WB_GC_DEBUG", "log, verify,", true);
  CHECK(counter(G1WB_GC_USED_BYTES) == 0 && g1wb_gc_init(&(struct g1wb_gc_config){0}) == 0);
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){0}) == EBUSY);
  in_other_thread(call_unattached);
  collect_young();
  g1wb_gc_collect();
  CHECK(counter(G1WB_GC_PAUSE_NANOSECONDS) > counter(G1WB_GC_LONGEST_PAUSE_NANOSECONDS));
  CHECK(counter(G1WB_GC_ALLOCATED_BYTES) > 1 << 20 && counter(1000) == 0);
}

// RUN: told before_init BEFORE
// BEFORE: g1wb-gc: g1wb_gc_alloc was called before g1wb_gc_init
SCENARIO(before_init, ONLY_BY_NAME) {
  g1wb_gc_alloc(8);
}

static void *allocate(void *unused) {
  (void)unused;
  return g1wb_gc_alloc_bytes(8);
}

// RUN: told unattached UNATTACHED
// UNATTACHED: g1wb_gc_alloc_bytes was called from a thread that is not attached; call g1wb_gc_attach
SCENARIO(unattached, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){0});
  in_other_thread(allocate);
}

// RUN: told blocked BLOCKED
// BLOCKED: g1wb_gc_alloc_bytes was called inside g1wb_gc_blocking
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
// ROOTS: g1wb_gc_alloc_bytes was called from `trace` or `roots`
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
// MISSING: verify, after a pause: the slot at 0x{{.*}} (offset 400 of the 2097160-byte object at 0x{{.*}}) holds 0x{{.*}}, which was freed or moved
SCENARIO(missing_barrier, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){.debug = G1WB_GC_VERIFY});
  roots.array = g1wb_gc_alloc_slots((2 << 20) / sizeof(ref));
  store_with_no_barrier();
  collect_young();
}

// RUN: told interior_root INTERIOR
// INTERIOR: verify, before a pause: the slot at 0x{{.*}} (a root) holds 0x{{.*}}, which points into an object
SCENARIO(interior_root, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){.debug = G1WB_GC_VERIFY});
  roots.other = (char *)g1wb_gc_alloc_bytes(64) + 16;
  collect_young();
}

// RUN: told overrun HEADER
// HEADER: verify, before a pause: the header of the object at 0x{{.*}} was overwritten
SCENARIO(overrun, ONLY_BY_NAME) {
  start((struct g1wb_gc_config){.debug = G1WB_GC_VERIFY});
  roots.array = g1wb_gc_alloc_slots(4);
  uintptr_t *header = (uintptr_t *)((char *)G1WB_UNCHECKED(roots.array) - 8);
  *header |= UINTPTR_MAX << 12;
  collect_young();
}

static void collect_in_handler(int signal) {
  (void)signal;
  g1wb_gc_collect();
}

// RUN: told other_stack STACK
// STACK: called on a stack that is not the thread's own
SCENARIO(other_stack, ONLY_BY_NAME) {
  static char stack[1 << 17];
  start((struct g1wb_gc_config){0});
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = collect_in_handler, .sa_flags = SA_ONSTACK},
            NULL);
  raise(SIGUSR1);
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

// RUN: %gc-cc %arg-satb=off %s -o %t && told blocked NO-SATB
// NO-SATB: compile with -fplugin-arg-g1wb-satb=on
