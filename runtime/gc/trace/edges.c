/* SPDX-License-Identifier: MIT */
/* Calls the program's `trace` and `roots`, and checks what they visit. */
#include "edges.h"

/* A smaller object is traced whole, though only a part has changed. */
enum { LEAST_TRACED_IN_PARTS = 1024 };

static bool is_local_variable(const struct worker *worker, void *address) {
  void *fake_stack = __asan_get_current_fake_stack ? __asan_get_current_fake_stack() : NULL;
  return ((char *)address > (char *)__builtin_frame_address(0) &&
          (char *)address < worker->locals_end) ||
         (fake_stack && __asan_addr_is_in_fake_stack(fake_stack, address, NULL, NULL));
}

/* A slot is changed only after the walk. So one that was decoded into a local cannot be, and its
   object stays in place. */
__attribute__((noinline)) static void visit_outside_holder(struct worker *worker, word *slot) {
  bool is_local = is_local_variable(worker, slot);
  if (!is_local && worker->holder && meaning_of(*slot) == REFERENCE) {
    const char *target = find_object((void *)*slot);
    if (target && *flags_of(region_at(target)) & HAS_YOUNG)
      die("`trace` of the object at %p visited %p, which is outside it; stores there get no "
          "barrier, so keep those slots in an object of their own",
          (void *)worker->holder, (void *)slot);
  }
  worker->visit(worker, slot, !is_local && !worker->holder);
}

static void visit_slot(void **slot, void *data) {
  struct worker *worker = data;
  if ((uintptr_t)slot % sizeof(word))
    die("the slot at %p is not aligned to a word", (void *)slot);
  if (!may_be_reference(*slot))
    return;
  if (worker->holder && (size_t)((char *)slot - worker->holder) < size_of(worker->holder))
    worker->visit(worker, (word *)slot, true);
  else
    visit_outside_holder(worker, (word *)slot);
}

void visit_traced(struct worker *worker, char *object, char *begin, char *end) {
  if (!config.trace)
    die("the object at %p is from g1wb_gc_alloc, but g1wb_gc_init was given no `trace`",
        (void *)object);
  worker->holder = object;
  if (begin == object && end == end_of_object(object)) {
    config.trace(object, visit_slot, worker);
  } else if (config.trace_part && size_of(object) >= LEAST_TRACED_IN_PARTS) {
    config.trace_part(object, begin, end, visit_slot, worker);
  } else if (object != worker->walk->last_traced) {
    worker->walk->last_traced = object;
    config.trace(object, visit_slot, worker);
  }
}

void visit_program_roots(struct worker *worker) {
  worker->holder = NULL;
  if (config.roots)
    config.roots(visit_slot, worker);
}
