/* SPDX-License-Identifier: MIT */
/* The entry points for them. None is a safepoint, and none needs the heap to have started. */
#include "outside.h"

#include "gc/collect/helpers.h"
#include "gc/collect/steps.h"
#include "gc/inspect/probes.h"
#include "gc/roots/coroutines.h"
#include "gc/roots/kept.h"
#include "gc/roots/loaded.h"
#include "gc/roots/stacks.h"
#include "gc/roots/statics.h"
#include "members.h"

#include <errno.h>

static const char program; /* the owner of its roots */

static bool is_range(const void *begin, size_t size) {
  return begin && size <= UINTPTR_MAX - (uintptr_t)begin;
}

int g1wb_gc_add_roots(void *begin, size_t size) {
  if (self.is_collecting)
    return may_call(__func__) ? 0 : EPERM;
  if (!is_range(begin, size))
    return EINVAL;
  if ((uintptr_t)begin - (uintptr_t)heap.begin < heap.size) {
    say("g1wb_gc_add_roots was given %p, which is in the heap; use g1wb_gc_pin", begin);
    return EINVAL;
  }
  list_thread();
  keep_memory(&program, begin, size);
  return 0;
}

int g1wb_gc_remove_roots(void *begin) {
  if (self.is_collecting)
    return may_call(__func__) ? 0 : EPERM;
  return stop_keeping(&program, (uintptr_t)begin) ? 0 : EINVAL;
}

void g1wb_gc_add_unit_(struct g1wb_gc_table_entry *entries, size_t count) {
  lock_heap();
  hold_steps(); /* markers read the layouts, which may move */
  await_steps();
  add_unit(entries, count);
  release_steps();
  unlock_heap();
  if (g1wb_gc_is_verifying_)
    switch_probes_on(entries);
}

/* It may have `is_reference`, or the collector itself. Helpers come back with a later pause. */
void g1wb_gc_remove_unit_(struct g1wb_gc_table_entry *entries, size_t count) {
  dismiss_helpers();
  lock_heap();
  remove_unit(entries, count);
  unlock_heap();
}

void g1wb_gc_add_thread_local_(void *begin, size_t size, const unsigned *layout) {
  if (!self.is_collecting)
    list_thread();
  add_thread_local(begin, size ? size : rest_of_thread_locals(begin), layout);
}

int g1wb_gc_add_stack(void *begin, size_t size) {
  if (!size || !is_range(begin, size))
    return EINVAL;
  if (!may_call(__func__))
    return EPERM;
  lock_heap();
  int error = add_stack(begin, size, begin);
  unlock_heap();
  return error;
}

int g1wb_gc_remove_stack(void *begin) {
  if (!may_call(__func__))
    return EPERM;
  lock_heap();
  bool is_known = remove_stacks(begin, 1) || stack_at(&self, begin);
  unlock_heap();
  return is_known ? 0 : EINVAL;
}

__attribute__((noipa)) static void note_leaving(void) {
  char *position = stack_pointer();
  if (self.is_busy || (self.membership == UNKNOWN && list_thread()))
    return;
  lock_heap();
  note_departure(position);
  unlock_heap();
}

static void *dirty_objects_in_hand(void *unused) {
  lock_heap();
  dirty_own_objects_in_hand();
  unlock_heap();
  return unused;
}

void prepare_for_jump(void) {
  if (self.handler_frame && has_started && takes_part(&self) && !self.is_busy && !is_parked())
    with_registers_saved(dirty_objects_in_hand, NULL);
}

/* __builtin_setjmp has put all registers on the stack. */
void g1wb_gc_will_jump_(void) {
  prepare_for_jump();
  if (has_coroutines)
    note_leaving();
}

__attribute__((noipa)) void *leave_stack(void *(*function)(void *), void *argument) {
  __builtin_unwind_init();
  note_leaving();
  void *result = function(argument);
  __asm__ volatile(""); /* no tail call, which would take the registers off the stack */
  return result;
}

void *g1wb_gc_switch_stack(void *(*function)(void *), void *argument) {
  return leave_stack(function, argument);
}
