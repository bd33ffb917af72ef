/* SPDX-License-Identifier: MIT */
/* libbacktrace reads the debug information. */
#include "frames.h"

#include "modules.h"

#include <backtrace.h>
#include <dlfcn.h>
#include <link.h>
#include <string.h>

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
  dladdr(&runtime, &checker);
  for (size_t i = 0; i < count; i++) {
    char *call = (char *)returns[i] - 1;
    Dl_info module = {.dli_fname = "?"};
    dladdr(call, &module);
    if (module.dli_fbase == checker.dli_fbase)
      continue;
    struct lookup lookup = {.frames = &frames,
                            .physical = {.is_checked = is_checked_code(call),
                                         .module = module.dli_fname,
                                         .offset = (uintptr_t)call - (uintptr_t)module.dli_fbase}};
    backtrace_syminfo(state, (uintptr_t)call, name_frame, ignore_error, &lookup.physical);
    backtrace_pcinfo(state, (uintptr_t)call, add_frame, ignore_error, &lookup);
    if (!lookup.has_lines)
      add_frame(&lookup, 0, NULL, 0, NULL);
  }
  return frames;
}
