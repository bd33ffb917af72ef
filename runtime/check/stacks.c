/* SPDX-License-Identifier: MIT */
/* A stack is taken at each store that may lack its barrier, since it is gone by the time that this
   is known. Frame pointers make that cheap, and GCC's unwinder runs only for a finding. */
#include "stacks.h"

#include "modules.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#if defined __x86_64__ || defined __i386__ || defined __aarch64__
enum { HAS_FRAME_RECORDS = true };
#else
enum { HAS_FRAME_RECORDS = false };
#endif

struct frame_record {
  const struct frame_record *caller;
  uintptr_t return_address;
};

/* The rest of an address may be a signature, on arm64. */
#define ADDRESS_BITS ((uintptr_t)((UINT64_C(1) << 48) - 1))

enum { LEAST_PAGE = 4096 };

/* A loop gets the same record again and again. */
static struct stack *recent[4];
static size_t recent_count;
enum { RECENT = sizeof recent / sizeof *recent };

struct walk {
  void *returns[MOST_CALLS];
  size_t count;
  uintptr_t last_frame;
};

/* A module may have units that were built without the checker, whose frame pointer is any word. The
   kernel reads a mask of signals before it refuses the bad request. */
static bool is_readable(uintptr_t address) {
  static uintptr_t good_pages[64];
  uintptr_t page = address / LEAST_PAGE, *known = &good_pages[page % 64];
  if (*known != page && syscall(SYS_rt_sigprocmask, -1, address, NULL, NSIG / 8) && errno != EFAULT)
    *known = page;
  return *known == page;
}

static _Unwind_Reason_Code add_caller(struct _Unwind_Context *context, void *data) {
  struct walk *walk = data;
  char *address = (char *)_Unwind_GetIP(context);
  if (!address || walk->count == MOST_CALLS)
    return _URC_END_OF_STACK;
  if (!walk->last_frame) {
    walk->returns[walk->count++] = address;
  } else if (_Unwind_GetCFA(context) > walk->last_frame) {
    if (_Unwind_FindEnclosingFunction(address) !=
        _Unwind_FindEnclosingFunction(walk->returns[walk->count - 1]))
      return _URC_END_OF_STACK;
    walk->last_frame = 0;
  }
  return _URC_NO_REASON;
}

static void follow_frames(struct walk *walk, const struct frame_record *frame) {
  for (size_t count = 0;; frame = frame->caller) {
    void *address = walk->returns[count++] = (void *)(frame->return_address & ADDRESS_BITS);
    uintptr_t next = (uintptr_t)frame->caller, last_word = next + sizeof(word);
    if (count == MOST_CALLS || !is_checked_code(address) || next <= (uintptr_t)frame ||
        next % sizeof(word) ||
        ((last_word ^ (uintptr_t)frame) >= LEAST_PAGE &&
         !(is_readable(next) && is_readable(last_word)))) {
      walk->count = count;
      walk->last_frame = (uintptr_t)frame;
      return;
    }
  }
}

static struct stack *new_stack(const struct walk *walk) {
  size_t size = walk->count * sizeof *walk->returns;
  struct stack *stack = or_die(malloc(sizeof *stack + size));
  *stack = (struct stack){1, walk->count, walk->last_frame};
  memcpy(stack->returns, walk->returns, size);
  return stack;
}

struct stack *take_stack(void) {
  struct walk walk;
  walk.count = walk.last_frame = 0;
  if (HAS_FRAME_RECORDS)
    follow_frames(&walk, __builtin_frame_address(0));
  else
    _Unwind_Backtrace(add_caller, &walk);
  for (size_t i = 0; i < RECENT; i++)
    if (recent[i] && recent[i]->count == walk.count && recent[i]->last_frame == walk.last_frame &&
        memcmp(recent[i]->returns, walk.returns, walk.count * sizeof *walk.returns) == 0)
      return share_stack(recent[i]);
  drop_stack(recent[++recent_count % RECENT]);
  return share_stack(recent[recent_count % RECENT] = new_stack(&walk));
}

struct stack *whole_stack(const struct stack *stack) {
  struct walk walk = {.count = stack->count, .last_frame = stack->last_frame};
  memcpy(walk.returns, stack->returns, stack->count * sizeof *walk.returns);
  if (walk.last_frame)
    _Unwind_Backtrace(add_caller, &walk);
  return new_stack(&walk);
}

struct stack *take_whole_stack(void) {
  struct stack *near = take_stack(), *whole = whole_stack(near);
  drop_stack(near);
  return whole;
}

void drop_stack(struct stack *stack) {
  if (stack && !--stack->uses)
    free(stack);
}
