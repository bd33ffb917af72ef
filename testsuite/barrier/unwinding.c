/* SPDX-License-Identifier: MIT */
/* A debugger, and libgcc's unwinder, get from the slow path back to main, through a leaf function
   and through one with a frame. */
// REQUIRES: gdb, stubs
// RUN: %each(-O0 -O2 "-O2 %arg-tune=fast") %cc $flag -g -fasynchronous-unwind-tables %s -static -Wl,--wrap=g1_wb_post -o %t && %run %t && %support/debug %qemu %t -ex 'break stop_here' -ex continue -ex bt -ex continue -ex bt -ex kill | FileCheck %s
// RUN: %cc -O2 %arg-barrier=none %s -static -Wl,--wrap=g1_wb_post -o %t && { %run %t; test $? = 1; }

// CHECK: in g1_wb_post_stub_code
// CHECK-NEXT: in leaf_setter
// CHECK-NEXT: in framed_setter
// CHECK-NEXT: in main
// CHECK: in g1_wb_post_stub_code
// CHECK-NEXT: in framed_setter
// CHECK-NEXT: in main
#include <g1wb.h>

#include <stdlib.h>
#include <unwind.h>

typedef void *G1WB_REF ref;

static void *return_into_main;
static volatile int unwound_to_main;

static _Unwind_Reason_Code look_for_main(struct _Unwind_Context *frame, void *unused) {
  (void)unused;
  /* SPARC's two ways to name a return address differ by a call and its delay slot. */
  uintptr_t distance = _Unwind_GetIP(frame) - (uintptr_t)return_into_main;
  unwound_to_main += distance == 0 || distance == 8;
  return _URC_NO_REASON;
}

__attribute__((noipa)) static void stop_here(void) {}

void __real_g1_wb_post(uint8_t *card, struct g1wb_thread *thread);
void __wrap_g1_wb_post(uint8_t *card, struct g1wb_thread *thread) {
  _Unwind_Backtrace(look_for_main, NULL);
#ifdef __sparc__
  __asm__ volatile("flushw"); /* a kernel does this for a debugger, but qemu does not */
#endif
  stop_here();
  __real_g1_wb_post(card, thread);
}

__attribute__((noipa)) static void leaf_setter(ref *slot, void *value) {
  *slot = value;
}

__attribute__((noipa)) static void framed_setter(ref *slots, void *value) {
  return_into_main = __builtin_return_address(0);
  leaf_setter(slots, value);
  slots[1000] = value;
  g1wb_flush();
}

int main(void) {
  size_t size = g1wb_region_size();
  ref *heap = aligned_alloc(size, size);
  g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = size, .buffer_entries = 1});
  framed_setter(heap, &size);
  free(heap);
  return unwound_to_main != 2;
}
