/* SPDX-License-Identifier: MIT */
/* Only in libg1wb-gc.so, which comes before the C library: it defines that library's own names, so
   that code which was built without the plugin comes here too. Where another definition comes
   first, such as a sanitizer's, that one must see each call first, and these only pass it on. */
#include "calls.h"

#include <dlfcn.h>

struct interposed {
  any_function *_Atomic next;
  atomic_bool is_first;
};

/* Other libraries' constructors may call before this one's has run. */
static bool look_up(struct interposed *known, const char *name, any_function *own,
                    any_function **for_renamed) {
  if (!known->next) {
    any_function *next = (any_function *)dlsym(RTLD_NEXT, name);
    known->is_first = *for_renamed == own || *for_renamed == next;
    if (known->is_first && next)
      *for_renamed = next;
    known->next = next;
  }
  return known->is_first;
}

#define G1WB_SHARED(name, arity, handler)                                                          \
  static struct interposed interposed_##name;                                                      \
  static any_function stand_in_for_##name;                                                         \
  static bool look_up_##name(void) {                                                               \
    return look_up(&interposed_##name, #name, stand_in_for_##name, &function_for_##name);          \
  }                                                                                                \
  static long stand_in_for_##name(WORDS) {                                                         \
    call_handler *handle = look_up_##name() ? (handler) : pass_on;                                 \
    return handle(&(struct call){interposed_##name.next, ARGUMENTS_OF(arity), false});             \
  }                                                                                                \
  EXPORTED any_function exported_##name __asm__(#name)                                             \
      __attribute__((alias("stand_in_for_" #name)));

static long pass_on(struct call *call) {
  return forward(call);
}

#define G1WB_OWN(name, arity, handler)
#define G1WB_TYPED(name)
#include "abi/stand-ins.def"

static void look_up_makecontext(void) {
  void *next = dlsym(RTLD_NEXT, "makecontext");
  if (next) /* else the C library comes first, and was linked already */
    function_for_makecontext = (__typeof__(makecontext) *)next;
}

EXPORTED void makecontext(ucontext_t *context, void (*function)(void), int count, ...) {
  look_up_makecontext();
  va_list arguments;
  va_start(arguments, count);
  make_context(context, function, count, arguments);
  va_end(arguments);
}

/* A signal handler could not call dlsym. */
__attribute__((constructor)) static void look_up_all(void) {
#define G1WB_SHARED(name, arity, handler) look_up_##name();
#define G1WB_OWN(name, arity, handler)
#define G1WB_TYPED(name)
#include "abi/stand-ins.def"
  look_up_makecontext();
  own_syscall = (long (*)(long, ...))function_for_syscall;
}
