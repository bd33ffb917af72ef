/* SPDX-License-Identifier: MIT */
/* A system call to ask whether memory is mapped would cost more than reading a coroutine's frames
   does, so a fault is caught instead. */
#include "scanning.h"

#include "gc/common/memcheck.h"
#include "gc/threads/mutators.h"
#include "gc/trace/edges.h"

#include <setjmp.h>

size_t root_bytes;

/* The memory itself stays as it is for memcheck, which can so still find the program's mistakes. */
__attribute__((cold, noinline, no_sanitize("address", "thread"))) static word
read_under_memcheck(const word *place) {
  VALGRIND_DISABLE_ERROR_REPORTING;
  word value = *(const volatile word *)place;
  VALGRIND_ENABLE_ERROR_REPORTING;
  count_as_initialised(&value, sizeof value);
  return value;
}

__attribute__((no_sanitize("address", "thread"))) word read_root(const word *place) {
  return is_under_memcheck ? read_under_memcheck(place) : *(const volatile word *)place;
}

void reach_words(struct worker *worker, const void *begin, const void *end) {
  const word *place = (const word *)((const char *)begin + -(uintptr_t)begin % sizeof(word));
  root_bytes += (size_t)((const char *)end - (const char *)begin);
  for (; place + 1 <= (const word *)end; place++) {
    word value = read_root(place);
    if (offset_in_heap(value) < heap.size)
      reach_word(worker, place, value);
  }
}

/* If the program visits slots itself, it alone knows which hold references. */
static void reach_part_of_variable(void *data, word *place, bool is_exact) {
  struct worker *worker = data;
  word value = read_root(place);
  if (offset_in_heap(value) >= heap.size)
    return;
  if (is_exact && !config.trace && !config.roots)
    worker->visit(worker, place, true);
  else
    reach_word(worker, place, value);
}

void reach_variable(struct worker *worker, void *begin, size_t size, unsigned layout) {
  root_bytes += size;
  worker->holder = NULL;
  if (layout_numbered(layout)->only != MISALIGNED) {
    visit_layout(layout_numbered(layout), begin, begin, (word *)begin + size / sizeof(word),
                 reach_part_of_variable, worker);
    return;
  }
  for (size_t offset = 0; offset + sizeof(word) <= size; offset++) {
    word value;
    memcpy(&value, (char *)begin + offset, sizeof value);
    reach_word(worker, begin, value);
  }
}

static const int faults[] = {SIGSEGV, SIGBUS};
enum { FAULT_COUNT = sizeof faults / sizeof *faults };
static struct sigaction programs_actions[FAULT_COUNT];
static sigjmp_buf *way_out;

/* Another thread's own fault happens again, when the program's action is back. */
static void leave_read(int number) {
  (void)number;
  if (self.is_collecting && way_out)
    siglongjmp(*way_out, 1);
}

void begin_risky_reads(void) {
  struct sigaction own = {.sa_handler = leave_read, .sa_flags = SA_NODEFER};
  for (size_t i = 0; i < FAULT_COUNT; i++)
    sigaction(faults[i], &own, &programs_actions[i]);
}

bool try_to_read(void (*read)(struct worker *worker, void *item), struct worker *worker,
                 void *item) {
  sigjmp_buf here;
  if (sigsetjmp(here, false)) {
    way_out = NULL;
    if (is_under_memcheck) {
      VALGRIND_ENABLE_ERROR_REPORTING;
    }
    return false;
  }
  way_out = &here;
  read(worker, item);
  way_out = NULL;
  return true;
}

void end_risky_reads(void) {
  for (size_t i = 0; i < FAULT_COUNT; i++)
    sigaction(faults[i], &programs_actions[i], NULL);
}
