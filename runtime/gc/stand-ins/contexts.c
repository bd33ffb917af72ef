/* SPDX-License-Identifier: MIT */
/* Learns of a coroutine's stack from makecontext, notes where each switch leaves a stack, and
   forgets one when its function returns. */
#include "calls.h"
#include "gc/api/members.h"
#include "gc/api/outside.h"
#include "gc/roots/coroutines.h"

#include <errno.h>
#include <string.h>

enum { MOST_CONTEXT_ARGUMENTS = 16 };

/* It lies at the top of the coroutine's stack, where the arguments and the link are scanned from
 * the start. */
struct beginning {
  _Alignas(max_align_t) long arguments[MOST_CONTEXT_ARGUMENTS];
  ucontext_t *link;
  void (*function)(long, ...);
};

__typeof__(makecontext) *function_for_makecontext = makecontext;

/* Until the C library has switched to the link, the stack must stay known. */
static void finish(struct beginning *beginning) {
  lock_heap();
  struct stack *stack = stack_at(&self, (char *)beginning);
  if (stack && stack->high >= (char *)(beginning + 1) &&
      stack->high < (char *)(beginning + 2) + _Alignof(max_align_t))
    stack->top = NULL;
  unlock_heap();
}

/* makecontext is sure to pass only ints. */
static void begin_coroutine(unsigned high, unsigned low) {
  struct beginning *beginning = (struct beginning *)(uintptr_t)((uint64_t)high << 32 | low);
  const long *a = beginning->arguments;
  beginning->function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11],
                      a[12], a[13], a[14], a[15]);
  finish(beginning);
}

/* What getcontext has found in registers would stay in the coroutine's frames. That is often the
   coroutine before, and so all would live for ever. SPARC's begin with a new window. */
static void clear_registers(mcontext_t *machine) {
#if defined __x86_64__
  memset(&machine->gregs[REG_R8], 0, (REG_RCX + 1 - REG_R8) * sizeof(greg_t));
#elif defined __i386__
  memset(&machine->gregs[REG_EDI], 0, (REG_EAX + 1 - REG_EDI) * sizeof(greg_t));
#elif defined __aarch64__
  memset(machine->regs, 0, sizeof machine->regs);
#else
  (void)machine;
#endif
}

void make_context(ucontext_t *context, void (*function)(void), int count, va_list arguments) {
  if (count > MOST_CONTEXT_ARGUMENTS)
    die("makecontext was given %d arguments, and may have %d", count, MOST_CONTEXT_ARGUMENTS);
  stack_t given = context->uc_stack;
  uintptr_t top = (uintptr_t)given.ss_sp + given.ss_size - sizeof(struct beginning);
  struct beginning *beginning = (struct beginning *)(top & -_Alignof(struct beginning));
  *beginning =
      (struct beginning){.link = context->uc_link, .function = (void (*)(long, ...))function};
  for (int i = 0; i < count; i++)
    beginning->arguments[i] = va_arg(arguments, long); /* NOLINT(clang-analyzer-valist.*) */

  list_thread();
  lock_heap();
  int error = add_stack(given.ss_sp, given.ss_size, (char *)beginning);
  unlock_heap();
  if (error)
    die("no memory to note the stack of a coroutine");
  clear_registers(&context->uc_mcontext);
  context->uc_stack.ss_size = (size_t)((char *)beginning - (char *)given.ss_sp);
  function_for_makecontext(context, (void (*)(void))begin_coroutine, 2,
                           (unsigned)((uint64_t)(uintptr_t)beginning >> 32),
                           (unsigned)(uintptr_t)beginning);
  context->uc_stack = given;
}

EXPORTED void g1wb_gc_makecontext_(ucontext_t *context, void (*function)(void), int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  make_context(context, function, count, arguments);
  va_end(arguments);
}

static void *forward_call(void *call) {
  return (void *)forward(call);
}

long jump(struct call *call) {
  prepare_for_jump();
  return has_coroutines ? (long)leave_stack(forward_call, call) : forward(call);
}

/* The program may have changed the mask of the context that it goes to. */
static long switch_to(struct call *call, ucontext_t *target) {
  if (!stops_at_safepoints() && sigismember(&target->uc_sigmask, STOP_SIGNAL) == 1)
    sigdelset(&target->uc_sigmask, STOP_SIGNAL);
  return jump(call);
}

long set_context(struct call *call) {
  return switch_to(call, (ucontext_t *)call->arguments[0]);
}

long swap_contexts(struct call *call) {
  return switch_to(call, (ucontext_t *)call->arguments[1]);
}
