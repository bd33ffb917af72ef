/* SPDX-License-Identifier: MIT */
/* A stack is taken at each store that may lack its barrier, since it is gone by the time that this
   is known. libunwind caches what it learns about each address, which makes that affordable. */
#include "stacks.h"

#define UNW_LOCAL_ONLY
#include <backtrace.h>
#include <dlfcn.h>
#include <libunwind.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct stack *recent[4];
static size_t recent_count;
enum { RECENT = sizeof recent / sizeof *recent };

/* libunwind's own test of an address writes it to a pipe. In a program that has closed all
   descriptors and opened others, it would read and write that program's files. */
static int access_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int writes,
                         void *cursor) {
  (void)space, (void)cursor;
  static _Atomic unw_word_t good_pages[64];
  unw_word_t page = address & -(unw_word_t)getpagesize();
  _Atomic unw_word_t *known = &good_pages[address / 4096 % 64];
  if (!page || (*known != page && msync((void *)page, 1, MS_ASYNC)))
    return -UNW_EINVAL;
  if (*known != page)
    *known = page;
  if (writes)
    *(unw_word_t *)address = *value;
  else
    *value = *(unw_word_t *)address;
  return 0;
}

/* libunwind still opens its pipe. Have it do so now, or a test would take that for a leak. */
void start_stacks(void) {
  unw_get_accessors(unw_local_addr_space)->access_mem = access_memory;
}

struct stack *share_stack(struct stack *stack) {
  stack->uses++;
  return stack;
}

void drop_stack(struct stack *stack) {
  if (stack && !--stack->uses)
    free(stack);
}

struct stack *take_stack(void) {
  void *returns[MOST_CALLS];
  size_t count = (size_t)unw_backtrace(returns, MOST_CALLS), size = count * sizeof *returns;
  for (size_t i = 0; i < RECENT; i++)
    if (recent[i] && recent[i]->count == count && memcmp(recent[i]->returns, returns, size) == 0)
      return share_stack(recent[i]);
  struct stack *stack = or_die(malloc(sizeof *stack + size));
  *stack = (struct stack){.uses = 1, .count = count};
  memcpy(stack->returns, returns, size);
  drop_stack(recent[++recent_count % RECENT]);
  return recent[recent_count % RECENT] = share_stack(stack);
}

/* A frame with no name or line is still printed, by its module and offset. */
static void ignore_error(void *data, const char *message, int number) {
  (void)data, (void)message, (void)number;
}

static int count_loads(struct dl_phdr_info *module, size_t size, void *count) {
  (void)size;
  *(unsigned long long *)count = module->dlpi_adds;
  return 1;
}

/* libbacktrace knows only the modules that were loaded when it was first asked, and cannot be
   freed. */
static struct backtrace_state *symbols(void) {
  static struct backtrace_state *state;
  static unsigned long long known_loads;
  unsigned long long loads = 0;
  dl_iterate_phdr(count_loads, &loads);
  if (loads != known_loads)
    state = or_die(backtrace_create_state(NULL, false, ignore_error, NULL));
  known_loads = loads;
  return state;
}

struct lookup {
  frame_list *frames;
  struct frame physical;
  bool has_lines;
};

/* A description's helpers are inlined into its observers, or come from its macros. */
static bool is_of_description(const char *function) {
  return function && strncmp(function, "g1wb_", strlen("g1wb_")) == 0;
}

static int add_frame(void *data, uintptr_t address, const char *file, int line,
                     const char *function) {
  (void)address;
  struct lookup *lookup = data;
  struct frame frame = lookup->physical;
  frame.function = function ? function : frame.function;
  frame.file = file;
  frame.line = (unsigned)line;
  lookup->has_lines = true;
  if (is_of_description(frame.function))
    lookup->frames->count = 0; /* and all that it called */
  else
    PUSH(*lookup->frames) = frame;
  return 0;
}

static void name_frame(void *data, uintptr_t address, const char *name, uintptr_t begin,
                       uintptr_t size) {
  (void)address, (void)begin, (void)size;
  ((struct frame *)data)->function = name;
}

frame_list frames_at(void *const *returns, size_t count) {
  frame_list frames = {0};
  struct backtrace_state *state = symbols();
  Dl_info checker = {0};
  dladdr(recent, &checker);
  for (size_t i = 0; i < count; i++) {
    char *call = (char *)returns[i] - 1;
    Dl_info module = {.dli_fname = "?"};
    dladdr(call, &module);
    if (module.dli_fbase == checker.dli_fbase)
      continue;
    struct lookup lookup = {.frames = &frames,
                            .physical = {.module = module.dli_fname,
                                         .offset = (uintptr_t)call - (uintptr_t)module.dli_fbase}};
    backtrace_syminfo(state, (uintptr_t)call, name_frame, ignore_error, &lookup.physical);
    backtrace_pcinfo(state, (uintptr_t)call, add_frame, ignore_error, &lookup);
    if (!lookup.has_lines)
      add_frame(&lookup, 0, NULL, 0, NULL);
  }
  return frames;
}
