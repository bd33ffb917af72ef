/* SPDX-License-Identifier: MIT */
/* Finds out which stack each thread is on, and which parts of it and of its own are live. */
#include "stacks.h"

#include "coroutines.h"
#include "gc/threads/thread-exit.h"
#include "gc/trace/edges.h"
#include "scanning.h"

#include <sys/syscall.h>

/* A leaf function may keep this much below its stack pointer. */
enum { RED_ZONE = 128 };

typedef void part_visitor(const struct mutator *thread, const word *begin, const word *end,
                          void *data);

static bool is_on_signal_stack(const struct mutator *thread, const char *address) {
  return thread->signal_stack.ss_flags & SS_ONSTACK &&
         (size_t)(address - (char *)thread->signal_stack.ss_sp) < thread->signal_stack.ss_size;
}

static void check_stack(struct mutator *thread, const char *address) {
  if (!stack_at(thread, address))
    die("thread %d runs on a stack that the collector does not know, at %p; switch with "
        "swapcontext, or call g1wb_gc_add_stack and g1wb_gc_switch_stack",
        thread->kernel_id, (const void *)address);
}

/* A signal handler that is left by longjmp does not say so. */
void check_position(void) {
  const struct stack *stack = stack_at(&self, self.position);
  if (!self.handler_frame)
    check_stack(&self, self.position);
  else if (stack && (self.handler_frame < self.position || self.handler_frame >= stack->high))
    self.handler_frame = NULL;
}

static void visit_stack(const struct mutator *thread, const char *top, const char *high,
                        part_visitor *visit, void *data) {
  if (top)
    visit(thread, (const word *)((uintptr_t)top & -sizeof(word)),
          (const word *)((uintptr_t)high & -sizeof(word)), data);
}

static void visit_from(const struct mutator *thread, const struct stack *stack, const char *top,
                       part_visitor *visit, void *data) {
  visit_stack(thread, stack->has_nested && stack->top ? MIN(stack->top, top) : top, stack->high,
              visit, data);
}

/* The kernel has saved the interrupted stack pointer on the signal stack, at a place that differs
   from target to target. So any word there that points into a stack is taken for it. */
static void visit_from_signal_stack(struct mutator *thread, part_visitor *visit, void *data) {
  char *high = (char *)thread->signal_stack.ss_sp + thread->signal_stack.ss_size;
  char *lowest_own = thread->stack.top;
  visit_stack(thread, thread->position, high, visit, data);
  for (const word *place = (word *)thread->position; place + 1 <= (word *)high; place++) {
    char *value = (char *)read_root(place);
    const struct stack *stack = stack_at(thread, value);
    if (!stack)
      continue;
    value -= MIN(RED_ZONE, value - stack->low);
    if (stack != &thread->stack)
      visit_from(thread, stack, value, visit, data);
    else if (!lowest_own || value < lowest_own)
      lowest_own = value;
  }
  visit_stack(thread, lowest_own, thread->stack.high, visit, data);
}

static void visit_parts(struct mutator *thread, part_visitor *visit, void *data) {
  if (is_on_signal_stack(thread, thread->position)) {
    visit_from_signal_stack(thread, visit, data);
    return;
  }
  check_stack(thread, thread->position);
  const struct stack *stack = stack_at(thread, thread->position);
  visit_from(thread, stack, thread->position, visit, data);
  if (stack != &thread->stack)
    visit_stack(thread, thread->stack.top, thread->stack.high, visit, data);
}

/* AddressSanitizer may keep a function's locals in a frame of its own, which the real one points
   to. */
static void reach_fake_frame(struct worker *worker, void *stack, word address) {
  void *begin, *end;
  if (__asan_addr_is_in_fake_stack(stack, (void *)address, &begin, &end))
    reach_words(worker, begin, end);
}

/* A function that never returns need not keep its frame's address, so all frames are tried too.
   They follow a header, in areas that by default have at most 1 MiB. The first area has frames of
   64 bytes, and each further one of twice the size. */
static void reach_all_fake_frames(struct worker *worker, void *stack) {
  enum { HEADER_BYTES = 64 << 10, AREA_BYTES = 1 << 20, AREAS = 11, SMALLEST_FRAME = 64 };
  for (size_t offset = 0; offset < HEADER_BYTES + AREAS * AREA_BYTES;
       offset += SMALLEST_FRAME << (offset - MIN(offset, HEADER_BYTES)) / AREA_BYTES)
    reach_fake_frame(worker, stack, (word)stack + offset);
}

static void reach_part(const struct mutator *thread, const word *begin, const word *end,
                       void *worker) {
  reach_words(worker, begin, end);
  reach_value(worker, (word)begin); /* the stack may be an object */
  for (const word *place = begin; (thread->fake_stack || thread->is_interrupted) && place < end;
       place++) {
    if (thread->fake_stack)
      reach_fake_frame(worker, thread->fake_stack, read_root(place));
    if (thread->is_interrupted) /* the inline allocator has the address of a header at first */
      reach_value(worker, read_root(place) + HEADER_SIZE);
  }
}

void reach_stacks(struct worker *worker) {
  FOR_EACH_MUTATOR (thread) {
    reach_value(worker, (word)result_of(thread->id)); /* it may be running its destructors */
    visit_parts(thread, reach_part, worker);
    if (thread->fake_stack)
      reach_all_fake_frames(worker, thread->fake_stack);
  }
  reach_suspended_stacks(worker);
}

struct object_visit {
  void (*visit)(char *object, void *data);
  void *data;
  bool wants_bytes; /* also the objects that have no references */
};

static void visit_objects_of_part(const struct mutator *thread, const word *place, const word *end,
                                  void *data) {
  (void)thread;
  const struct object_visit *given = data;
  for (; place < end; place++)
    for (word offset = 0; offset <= HEADER_SIZE; offset += HEADER_SIZE) {
      char *object = find_object((void *)(read_root(place) + offset));
      if (object && (given->wants_bytes || has_references(object)))
        given->visit(object, given->data);
    }
}

void visit_objects_in_hand(void (*visit)(char *object, void *data), void *data) {
  FOR_EACH_MUTATOR (thread)
    if (thread->is_interrupted)
      visit_parts(thread, visit_objects_of_part, &(struct object_visit){visit, data, false});
}

/* Only its first card and its last may have another object. A loop's range may take one more. */
static void note_outer_sheets(char *object, void *unused) {
  (void)unused;
  char *ends[] = {object, end_of_object(object) - 1};
  for (size_t i = 0; i < 2; i++) {
    note_sheet(DIRTY, sheet_at(ends[i] - g1wb_card_size()));
    note_sheet(DIRTY, sheet_at(MIN(ends[i] + g1wb_card_size(), heap.begin + heap.size - 1)));
  }
}

void note_sheets_in_hand(void) {
  FOR_EACH_MUTATOR (thread)
    if (thread->is_interrupted || thread->is_blocking)
      visit_parts(thread, visit_objects_of_part,
                  &(struct object_visit){note_outer_sheets, NULL, true});
}

static void dirty_object(char *object, void *unused) {
  note_outer_sheets(object, unused);
  if (has_references(object))
    dirty_cards(object, end_of_object(object));
}

void dirty_own_objects_in_hand(void) {
  own_syscall(SYS_sigaltstack, NULL, &self.signal_stack);
  visit_parts(&self, visit_objects_of_part, &(struct object_visit){dirty_object, NULL, true});
}

bool is_any_thread_interrupted(void) {
  FOR_EACH_MUTATOR (thread)
    if (thread->is_interrupted)
      return true;
  return false;
}
