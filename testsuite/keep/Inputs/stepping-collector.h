/* SPDX-License-Identifier: MIT */
/* A conservative collector that runs after every instruction of a shape, as one does that stops
   threads by signals. It needs the trap flag of x86-64. A part of run-shapes.c. */
#ifndef STEPPING_COLLECTOR_H
#define STEPPING_COLLECTOR_H

#include <signal.h>
#include <ucontext.h>

enum { MOST_OBJECTS = 64, TRAP_FLAG = 0x100, RED_ZONE_WORDS = 16 };

static struct object {
  char *begin;
  size_t size;
  void (*finalizer)(void *);
  bool is_dead;
} objects[MOST_OBJECTS];
static size_t object_count;
static const uintptr_t *stack_bottom;

/* The code of the shapes, which have this section to themselves. */
extern const char __start_shape_code[], __stop_shape_code[];

static bool leads_to(const struct object *object, const void *begin, const void *end) {
  for (const uintptr_t *word = begin; word < (const uintptr_t *)end; word++)
    if ((*word & ((UINT64_C(1) << 47) - 1)) - (uintptr_t)object->begin <= object->size)
      return true;
  return false;
}

static void after_instruction(int signal, siginfo_t *details, void *context) {
  (void)signal, (void)details;
  const mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
  const greg_t *registers = machine->gregs;
  const uintptr_t *top = (const uintptr_t *)registers[REG_RSP];
  if (registers[REG_RIP] < (greg_t)__start_shape_code ||
      registers[REG_RIP] >= (greg_t)__stop_shape_code)
    return;
  for (struct object *object = objects; object < objects + object_count; object++) {
    if (object->is_dead || leads_to(object, registers, registers + REG_RIP) ||
        leads_to(object, machine->fpregs->_xmm, machine->fpregs->_xmm + 16) ||
        leads_to(object, top - RED_ZONE_WORDS, stack_bottom) ||
        leads_to(object, (const void *)&published, (const void *)(&published + 1)))
      continue;
    object->is_dead = true;
    if (object->finalizer)
      object->finalizer(object->begin);
    memset(object->begin, 0xdb, object->size);
  }
}

static void start_collector(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = after_instruction, .sa_flags = SA_SIGINFO},
            NULL);
}

static void *new_object(size_t size, void (*finalizer)(void *)) {
  if (object_count == MOST_OBJECTS)
    exit(2);
  objects[object_count] = (struct object){malloc(size), size, finalizer, false};
  return objects[object_count++].begin;
}

static void collect_now(void) {}

static inline void set_stepping(bool is_on) {
  uintptr_t flags = __builtin_ia32_readeflags_u64() & ~(uintptr_t)TRAP_FLAG;
  __builtin_ia32_writeeflags_u64(is_on ? flags | TRAP_FLAG : flags);
}

OPAQUE static unsigned long run_collected(shape *function, long first, long end, long stride) {
  object_count = 0;
  stack_bottom = __builtin_frame_address(0);
  set_stepping(true);
  unsigned long sum = function(first, end, stride);
  set_stepping(false);
  return sum;
}

#endif
