/* SPDX-License-Identifier: MIT */
/* The entry points that the plugin's renaming leads to. */
#include "calls.h"

#include <signal.h>

#define G1WB_SHARED(name, arity, handler)                                                          \
  extern any_function linked_##name __asm__(#name) EXPORTED;                                       \
  any_function *function_for_##name = linked_##name;                                               \
  EXPORTED long g1wb_gc_##name##_(WORDS) {                                                         \
    return handler(&(struct call){function_for_##name, ARGUMENTS_OF(arity), true});                \
  }
#define G1WB_OWN G1WB_SHARED
#define G1WB_TYPED(name)
#include "abi/stand-ins.def"

/* In a static link, sigwaitinfo would lie just before glibc's return from a signal handler. The
   unwinder then takes one for the other, and a cancelled thread never ends. */
#ifdef __sparc__
__attribute__((used)) static __typeof__(sigqueue) *const put_between = sigqueue;
#endif
