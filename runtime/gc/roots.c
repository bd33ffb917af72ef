/* SPDX-License-Identifier: MIT */
/* Scans the stacks conservatively, and visits the other roots exactly. */
#include "roots.h"

#include "memcheck.h"
#include "mutators.h"
#include "objects.h"
#include "parcels.h"
#include "thread-exit.h"

size_t stack_bytes;

static void visit_address(const char *address, void (*visit)(char *object)) {
  char *object = find_object(address);
  if (object)
    visit(object);
  /* Where a header begins, or nothing does, may be one past the end of the object before. */
  if ((!object || address == object - HEADER_SIZE) && (object = find_object(address - 1)))
    visit(object);
}

/* The stack itself stays as it is for memcheck, which can so still find the program's mistakes. */
__attribute__((cold, noinline, no_sanitize("address", "thread"))) static word
read_under_memcheck(const word *place) {
  VALGRIND_DISABLE_ERROR_REPORTING;
  word value = *(const volatile word *)place;
  VALGRIND_ENABLE_ERROR_REPORTING;
  count_as_initialised(&value, sizeof value);
  return value;
}

/* Much of a stack is uninitialised, or is being written by a thread in g1wb_gc_blocking. */
__attribute__((no_sanitize("address", "thread"))) static word read_stack(const word *place) {
  return is_under_memcheck ? read_under_memcheck(place) : *(const volatile word *)place;
}

static void visit_word(word value, void (*visit)(char *object)) {
  size_t offset = offset_in_heap(value);
  if (offset <= heap.size)
    visit_address(heap.begin + offset, visit);
}

/* AddressSanitizer may keep a function's locals in a frame of its own, which the real one points
 * to. */
__attribute__((weak)) void *__asan_addr_is_in_fake_stack(void *stack, void *address, void **begin,
                                                         void **end);

static void visit_fake_frame(void *stack, word address, void (*visit)(char *object)) {
  void *begin, *end;
  if (__asan_addr_is_in_fake_stack(stack, (void *)address, &begin, &end))
    for (const word *place = begin; place < (word *)end; place++)
      visit_word(read_stack(place), visit);
}

/* A function that never returns need not keep its frame's address, so all frames are tried too.
   They follow a header, in areas that by default have at most 1 MiB. The first area has frames of
   64 bytes, and each further one of twice the size. */
static void visit_all_fake_frames(void *stack, void (*visit)(char *object)) {
  enum { HEADER_BYTES = 64 << 10, AREA_BYTES = 1 << 20, AREAS = 11, SMALLEST_FRAME = 64 };
  for (size_t offset = 0; offset < HEADER_BYTES + AREAS * AREA_BYTES;
       offset += SMALLEST_FRAME << (offset - MIN(offset, HEADER_BYTES)) / AREA_BYTES)
    visit_fake_frame(stack, (word)stack + offset, visit);
}

bool is_local_variable(void *address) {
  void *fake_stack = __asan_get_current_fake_stack ? __asan_get_current_fake_stack() : NULL;
  return ((char *)address > (char *)__builtin_frame_address(0) &&
          (char *)address < self.stack_high) ||
         (fake_stack && __asan_addr_is_in_fake_stack(fake_stack, address, NULL, NULL));
}

void visit_stack_objects(void (*visit)(char *object)) {
  for (const struct parcel *parcel = parcels; parcel; parcel = parcel->next)
    visit_word((word)parcel->value, visit);
  stack_bytes = 0;
  for (const struct mutator *thread = mutators; thread; thread = thread->next) {
    visit_word((word)result_of(thread->id), visit); /* it may be running its destructors */
    stack_bytes += (size_t)(thread->stack_high - thread->stack_top);
    for (word *place = (word *)thread->stack_top; place < (word *)thread->stack_high; place++) {
      visit_word(read_stack(place), visit);
      if (thread->fake_stack)
        visit_fake_frame(thread->fake_stack, read_stack(place), visit);
    }
    if (thread->fake_stack)
      visit_all_fake_frames(thread->fake_stack, visit);
  }
}

void visit_pinned_objects(const struct region *region, void (*visit)(char *object)) {
  for (const struct watch *pin = region->pins; pin; pin = pin->next)
    visit(pin->object);
}

static void visit_due(const struct mutator *thread, g1wb_gc_visitor *visit, void *data) {
  visits_plain_pointers = true;
  for (struct watch *watch = thread->due; watch; watch = watch->next)
    visit(&watch->object, data);
  visits_plain_pointers = false;
}

void visit_due_slots(g1wb_gc_visitor *visit, void *data) {
  visit_due(&self, visit, data);
}

void visit_root_slots(g1wb_gc_visitor *visit, void *data) {
  if (config.roots)
    config.roots(visit, data);
  visits_plain_pointers = true;
  g1wb_visit_roots(visit, data);
  visits_plain_pointers = false;
  for (const struct mutator *thread = mutators; thread; thread = thread->next)
    visit_due(thread, visit, data);
}
