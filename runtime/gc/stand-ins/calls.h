/* SPDX-License-Identifier: MIT */
/* A call of a function that the collector stands in for; abi/stand-ins.def lists them. On every
   target, each of their parameters and results is passed as a word is, so one form serves all. */
#ifndef G1WB_GC_CALLS_H
#define G1WB_GC_CALLS_H

#include "gc/common/state.h"

#include <stdarg.h>
#include <ucontext.h>

#define G1WB_HAS(minor) __GLIBC_PREREQ(2, minor)
#define G1WB_HAS_TIME64 (__TIMESIZE == 32 && G1WB_HAS(34))

enum { MOST_ARGUMENTS = 7 };
#define WORDS long a, long b, long c, long d, long e, long f, long g
typedef long any_function(WORDS);

struct call {
  any_function *function; /* the C library's */
  long arguments[MOST_ARGUMENTS];
  bool is_renamed; /* it comes from code with the plugin */
};

/* The words beyond ARITY are whatever the registers held, and might keep a dead object alive. */
#define ARGUMENTS_OF(arity)                                                                        \
  {                                                                                                \
    (arity) > 0 ? a : 0, (arity) > 1 ? b : 0, (arity) > 2 ? c : 0, (arity) > 3 ? d : 0,            \
        (arity) > 4 ? e : 0, (arity) > 5 ? f : 0, (arity) > 6 ? g : 0                              \
  }

static inline long forward(const struct call *call) {
  const long *words = call->arguments;
  return call->function(words[0], words[1], words[2], words[3], words[4], words[5], words[6]);
}

typedef long call_handler(struct call *call);
call_handler wait_in, wait_in_system_call;
call_handler create_posix_thread, create_c11_thread, join_thread, detach_thread;
call_handler set_action, set_handler, set_mask;
call_handler jump, set_context, swap_contexts;

/* What each renamed call goes on to: at first, the function that the linker has found. */
#define G1WB_SHARED(name, arity, handler) extern INTERNAL any_function *function_for_##name;
#define G1WB_OWN G1WB_SHARED
#define G1WB_TYPED(name)
#include "abi/stand-ins.def"
extern INTERNAL __typeof__(makecontext) *function_for_makecontext;

void make_context(ucontext_t *context, void (*function)(void), int count, va_list arguments);

#endif
