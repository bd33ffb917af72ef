/* SPDX-License-Identifier: MIT */
/* An object is not finalized while a function uses a value that it has read from it, and is not
   kept for longer. NOLINT-FILE: GNU extensions. */
// RUN: %each(-O0 -O1 -O2 -O3 -Os "-O2 -flto" "-O2 -fexceptions") %gc-cc $flag %s -o %t && %run %t
// On other targets, stale registers keep some of the objects.
// RUN: %gc-cc -O2 %arg-keep-alive=off %s -o %t && { test %arch != x86-64 || %run %t --control; }
#include "../gc/checks.h"

#include <alloca.h>
#include <setjmp.h>
#include <sys/uio.h>

enum { OPEN = 7, CLOSED = -1 };

struct state {
  long *buffer;
};
struct file {
  long *buffer;
  int descriptor;
  struct state *state;
};

static long descriptors[4];

static void close_file(void *object) {
  struct file *file = object;
  descriptors[file->descriptor] = *file->buffer = CLOSED;
}

OPAQUE static long *new_buffer(void) {
  long *buffer = malloc(sizeof *buffer);
  CHECK(buffer);
  descriptors[2] = *buffer = OPEN;
  return buffer;
}

OPAQUE static struct file *open_file(void) {
  struct file *file = g1wb_gc_alloc_bytes(sizeof *file);
  *file = (struct file){new_buffer(), 2, malloc(sizeof(struct state))};
  CHECK(file->state && g1wb_gc_finalize(file, close_file) == 0);
  file->state->buffer = file->buffer;
  return file;
}

OPAQUE static void collect(void) {
  wipe_stack();
  g1wb_gc_collect();
}

OPAQUE static void use_later(const long *buffer) {
  collect();
  CHECK(*buffer == OPEN);
}

#define HOLDS(name)                                                                                \
  OPAQUE static void name##_body(void);                                                            \
  SCENARIO(name, NEEDS_BARRIERS) {                                                                 \
    start((struct g1wb_gc_config){0});                                                             \
    name##_body();                                                                                 \
  }                                                                                                \
  static void name##_body(void)

HOLDS(a_pointer) {
  const long *buffer = open_file()->buffer;
  collect();
  CHECK(*buffer == OPEN);
}

HOLDS(a_number_and_what_is_computed_from_it) {
  const long *entry = &descriptors[open_file()->descriptor];
  collect();
  CHECK(*entry == OPEN);
}

HOLDS(an_argument_of_a_tail_call) {
  use_later(open_file()->buffer);
}

OPAQUE static _Noreturn void use_and_exit(const long *buffer) {
  use_later(buffer);
  _exit(EXIT_SUCCESS);
}

HOLDS(an_argument_of_a_call_that_never_returns) {
  use_and_exit(open_file()->buffer);
}

HOLDS(a_value_behind_malloc_memory) {
  use_later(open_file()->state->buffer);
}

OPAQUE static int one(void) {
  return 1;
}

HOLDS(one_of_two) {
  const long *buffer = one() ? open_file()->buffer : open_file()->state->buffer;
  collect();
  CHECK(*buffer == OPEN);
}

HOLDS(the_value_of_the_turn_before) {
  const long *earlier = NULL;
  for (int i = 0; i < 2 * one(); i++) {
    if (earlier)
      use_later(earlier);
    earlier = open_file()->buffer;
  }
}

HOLDS(the_least_of_many) {
  uintptr_t least = UINTPTR_MAX;
  for (int i = 0; i < 8 * one(); i++) {
    uintptr_t buffer = (uintptr_t)open_file()->buffer;
    least = buffer < least ? buffer : least;
  }
  use_later((long *)least);
}

HOLDS(the_greatest_of_many) {
  uintptr_t greatest = 0;
  for (int i = 0; i < 8 * one(); i++) {
    uintptr_t buffer = (uintptr_t)open_file()->buffer;
    greatest = buffer > greatest ? buffer : greatest;
  }
  use_later((long *)greatest);
}

OPAQUE static void use_part(const struct iovec *part) {
  use_later(part->iov_base);
}

HOLDS(a_value_in_a_local_struct) {
  struct iovec part = {open_file()->buffer, sizeof(long)};
  use_part(&part);
}

OPAQUE static void use_parts(const struct iovec *parts, int count) {
  for (int i = 0; i < count; i++)
    use_part(&parts[i]);
}

HOLDS(an_array_that_a_loop_fills_from_one_object) {
  struct iovec parts[8];
  int count = 3 * one();
  long *buffer = open_file()->buffer;
  for (int i = 0; i < count; i++)
    parts[i].iov_base = buffer;
  use_parts(parts, count);
}

#define FILLS(name, declaration)                                                                   \
  HOLDS(name) {                                                                                    \
    int count = 6 * one();                                                                         \
    declaration;                                                                                   \
    for (int i = 0; i < count; i++)                                                                \
      parts[i].iov_base = open_file()->buffer;                                                     \
    use_parts(parts, count);                                                                       \
  }
FILLS(an_array_that_a_loop_fills_from_many, struct iovec parts[8])
FILLS(one_of_variable_length, struct iovec parts[count])
FILLS(one_from_alloca, struct iovec *parts = alloca(count * sizeof *parts))

OPAQUE static void look_at(void *local) {
  (void)local;
}

HOLDS(a_value_that_outlasts_its_local) {
  const long *buffer;
  {
    long *local = open_file()->buffer;
    look_at(&local);
    buffer = local;
  }
  collect();
  CHECK(*buffer == OPEN);
}

HOLDS(a_copy_that_outlasts_its_local) {
  struct iovec copy;
  {
    struct iovec part = {open_file()->buffer, sizeof(long)};
    look_at(&part);
    copy = part;
  }
  use_part(&copy);
}

HOLDS(a_value_that_passes_through_assembly) {
  const long *buffer = open_file()->buffer;
  __asm__("" : "+r"(buffer));
  use_later(buffer);
}

OPAQUE static void use_descriptor(int descriptor) {
  collect();
  CHECK(descriptors[descriptor] == OPEN);
}

OPAQUE static void adopt_and_use(int descriptor) {
  struct file *file = g1wb_gc_alloc_bytes(sizeof *file);
  file->buffer = new_buffer();
  CHECK(g1wb_gc_finalize(file, close_file) == 0);
  file->descriptor = descriptor;
  use_descriptor(file->descriptor);
}

HOLDS(a_parameter_that_is_read_back) {
  adopt_and_use(2);
}

OPAQUE static void use_copy(struct file copy) {
  use_later(copy.buffer);
}

HOLDS(a_copy_of_the_object) {
  use_copy(*open_file());
}

HOLDS(a_value_whose_load_is_optimised_away) {
  struct file *file = g1wb_gc_alloc_bytes(sizeof *file);
  CHECK(g1wb_gc_finalize(file, close_file) == 0);
  file->buffer = new_buffer();
  use_later(file->buffer);
}

__attribute__((noinline)) static long *buffer_of(const struct file *file) {
  return file->buffer;
}

HOLDS(the_result_of_a_function_that_only_reads) {
  use_later(buffer_of(open_file()));
}

__attribute__((noinline)) static struct iovec part_of(const struct file *file) {
  return (struct iovec){file->buffer, sizeof(long)};
}

HOLDS(a_struct_that_such_a_function_returns) {
  use_later(part_of(open_file()).iov_base);
}

HOLDS(a_value_that_crosses_a_computed_goto) {
  static void *const steps[] = {&&step, &&other_step, &&done};
  const long *buffer = open_file()->buffer;
  int i = 0;
step:
  buffer += one() - 1;
  goto *steps[++i * one()];
other_step:
  use_later(buffer);
  goto *steps[++i * one()];
done:;
}

static jmp_buf jump;

OPAQUE static void collect_and_jump(void) {
  collect();
  longjmp(jump, 1);
}

HOLDS(a_value_that_is_used_after_longjmp) {
  const long *buffer = open_file()->buffer;
  if (!setjmp(jump))
    collect_and_jump();
  CHECK(*buffer == OPEN);
}

HOLDS(one_of_two_that_is_used_after_longjmp) {
  const long *buffer = one() ? open_file()->buffer : open_file()->state->buffer;
  if (!setjmp(jump))
    collect_and_jump();
  CHECK(*buffer == OPEN);
}

OPAQUE static uintptr_t hidden_number(void) {
  long *number = g1wb_gc_alloc_bytes(sizeof *number);
  *number = OPEN;
  return ~(uintptr_t)number;
}

/* As GC_REVEAL_POINTER does. */
SCENARIO(a_pointer_that_is_decoded, NEEDS_BARRIERS) {
  start((struct g1wb_gc_config){.debug = G1WB_GC_POISON});
  const long *number = (long *)~hidden_number();
  collect();
  CHECK(*number == OPEN);
}

#if defined __OPTIMIZE__ && defined __x86_64__

/* Each node is made when the walk gets there, and the heap has room for few of them. */
struct link {
  struct link *G1WB_REF next;
  long weight;
  char text[4000];
};

static void trace_link(void *object, g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS((struct link *)object, visit, data);
}

OPAQUE static void extend(struct link *last) {
  CHECK((last->next = g1wb_gc_alloc(sizeof *last)));
}

OPAQUE static void walk_for_ever(void) {
  struct link *first = g1wb_gc_alloc(sizeof *first);
  extend(first);
  char *text = first->next->text;
  for (int i = 0; i < 20000; i++) {
    struct link *last = (struct link *)(text - offsetof(struct link, text));
    extend(last);
    text = last->next->text;
    if (i == 2)
      wipe_stack();
  }
}

SCENARIO(a_walk_does_not_keep_its_first_node, PASSES) {
  start((struct g1wb_gc_config){.trace = trace_link, .heap_size = 16 << 20});
  walk_for_ever();
}

OPAQUE static struct link *new_link(struct link *last) {
  struct link *link = g1wb_gc_alloc(sizeof *link);
  CHECK(link);
  link->weight = 1;
  return last ? last->next = link : link;
}

OPAQUE static long sum_for_ever(void) {
  struct link *link = new_link(NULL);
  long sum = link->weight;
  for (int i = 0; i < 20000; i++) {
    link = new_link(link);
    sum += link->weight;
    wipe_stack();
  }
  return sum;
}

SCENARIO(nor_does_a_sum, PASSES) {
  start((struct g1wb_gc_config){.trace = trace_link, .heap_size = 16 << 20});
  CHECK(sum_for_ever() == 20001);
}

struct ring {
  struct ring *next;
  long step;
};

#define WALKS(name, other)                                                                         \
  static long other(struct ring *, long);                                                          \
  __attribute__((noipa, optimize("O2"))) static long name(struct ring *ring, long left) {          \
    return left > 0 ? other(ring->next, left - ring->step) : (g1wb_gc_collect(), 0);               \
  }
WALKS(even, odd)
WALKS(odd, even)

SCENARIO(functions_that_walk_a_list_keep_their_tail_calls, PASSES) {
  start((struct g1wb_gc_config){0});
  struct ring ring = {&ring, 1};
  CHECK(even(&ring, 20000000) == 0);
}

struct instruction;
typedef long handler(const struct instruction *, long, long);
struct instruction {
  handler *run;
  long operand;
};

/* Without its tail call it needs more than any stack. */
__attribute__((optimize("O2"))) static long repeat(const struct instruction *code, long left,
                                                   long step) {
  g1wb_gc_safepoint();
  return left > 0 ? code->run(code, left - step, code->operand) : 0;
}

SCENARIO(a_threaded_interpreter_keeps_its_tail_calls, PASSES) {
  start((struct g1wb_gc_config){0});
  struct instruction *volatile code = g1wb_gc_alloc_bytes(sizeof *code);
  *code = (struct instruction){repeat, 1};
  CHECK(code->run(code, 20000000, 1) == 0);
}

#endif
