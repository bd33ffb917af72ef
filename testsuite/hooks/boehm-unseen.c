/* SPDX-License-Identifier: MIT */
/* Programs that are right on plain libgc: young objects reach old ones by writes that are no stores
   of pointers. NOLINT-FILE: GNU extensions. */
// REQUIRES: main, libgc
// RUN: %plain-cc -c %S/../stores/Inputs/keeper.c -o %t.o && export GC_MARKERS=1
// RUN: build() { pkg-config --cflags --libs g1wb-boehm | xargs -I@ sh -c "%plain-cc -D_GNU_SOURCE -fno-builtin-bcopy -fno-strict-aliasing -isystem %S/../stores/Inputs/system %s %t.o -o %t @ $*"; }
// RUN: %each(-O0 -O2 "-O2 -flto -DWITHOUT_SETJMP") build $flag && %run %t 2>&1 | FileCheck %s --implicit-check-not=g1wb
// CHECK: incremental 1
// CHECK-NEXT: {{^}}lost by:{{$}}
// RUN: build -O2 %arg-barrier=none && %run %t | FileCheck %s --check-prefix=CONTROL
// CONTROL: lost by: integers bytes halves doubles vectors strtol_end scanf_pointer set_jump later_write stream_member later_bytes read_parts coroutine_stack interrupted_move
// The range's barrier alone is not enough for a move that a collection interrupts.
// RUN: build -O2 -Dg1wb_boehm_begin_move=ignore_move && %run %t | grep -x 'lost by: interrupted_move'
#include <gc/gc.h>
#include <keeper.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#define OPAQUE __attribute__((noipa))

enum { OLD_BYTES = 64 << 10, WORDS = OLD_BYTES / sizeof(void *) };

static void *old;
static GC_hidden_pointer young; /* libgc clears it if the object dies */

OPAQUE static void wipe_stack(void) {
  char bytes[16384];
  explicit_bzero(bytes, sizeof bytes);
}

/* A partial collection. A full one would need no barrier. */
OPAQUE static void collect_partly(void) {
  wipe_stack();
  for (GC_word before = GC_get_gc_no(); GC_get_gc_no() == before;)
    GC_MALLOC_ATOMIC(1000);
}

OPAQUE static char *new_young(void) {
  char *object = strcpy(GC_MALLOC_ATOMIC(200), "12 apples");
  young = GC_HIDE_POINTER(object);
  GC_general_register_disappearing_link((void **)&young, object);
  return object;
}

OPAQUE static void integers(void) {
  ((uintptr_t *)old)[3] = (uintptr_t)new_young() | 1;
}

#define COPY_AS(name, type)                                                                        \
  OPAQUE static void copy_##name(type *to, const type *from, size_t size) {                        \
    for (; size >= sizeof *to; size -= sizeof *to)                                                 \
      *to++ = *from++;                                                                             \
  }                                                                                                \
  OPAQUE static void name(void) {                                                                  \
    _Alignas(16) void *words[4] = {new_young()};                                                   \
    copy_##name(old, (void *)words, sizeof words);                                                 \
  }
typedef char vector __attribute__((vector_size(16)));
COPY_AS(bytes, unsigned char)
COPY_AS(halves, uint32_t)
COPY_AS(doubles, double)
COPY_AS(vectors, vector)

OPAQUE static void strtol_end(void) {
  strtol(new_young(), old, 10);
}

OPAQUE static void scanf_pointer(void) {
  char text[40];
  snprintf(text, sizeof text, "%p", (void *)new_young());
  sscanf(text, "%p", (void **)old);
}

/* One that setjmp saves as it is. LTO cannot reserve a register. */
#ifdef WITHOUT_SETJMP
static char *saved;
#elif defined __x86_64__
register char *saved __asm__("r12");
#else
register char *saved __asm__("x20");
#endif

OPAQUE static void set_jump(void) {
  char *volatile callers = saved;
  saved = new_young();
  _setjmp(*(jmp_buf *)old);
  saved = callers;
}

OPAQUE static void later_write(void) {
  keeper_remember((void **)old + 1000);
  collect_partly();
  collect_partly();
  keeper_write(new_young());
}

OPAQUE static void stream_member(void) {
  keeper_open(old);
  collect_partly();
  collect_partly();
  keeper_write(new_young());
}

OPAQUE static void later_bytes(void) {
  keeper_remember_bytes(old);
  collect_partly();
  keeper_write(new_young());
}

OPAQUE static void read_parts(void) {
  int ends[2];
  char *volatile object = new_young();
  if (pipe(ends) || write(ends[1], (void *)&object, sizeof object) < 0 ||
      readv(ends[0], &(struct iovec){old, sizeof object}, 1) < 0)
    exit(2);
}

static ucontext_t outside, *inside;

static void keep_on_stack(void) {
  char *volatile object = (char *)~young;
  swapcontext(inside, &outside);
  (void)object;
}

OPAQUE static void coroutine_stack(void) {
  inside = malloc(sizeof *inside); /* which libgc does not scan */
  getcontext(inside);
  inside->uc_stack = (stack_t){.ss_sp = old, .ss_size = OLD_BYTES};
  makecontext(inside, keep_on_stack, 0);
  collect_partly();
  new_young();
  swapcontext(&outside, inside);
  memset(&outside, 0, sizeof outside);
}

/* This bcopy stands for one that runs beside a thread which marks, and which ends its collection
   before the move has been told of. */
G1WB_NO_BARRIER OPAQUE void bcopy(const void *from, void *to, size_t size) {
  void *volatile *target = to, *const *source = from;
  for (size_t i = 0; i < size / sizeof *target; i++)
    target[i] = source[i];
  wipe_stack();
  while (GC_collect_a_little()) {
  }
}

void ignore_move(void *begin, size_t size) {
  (void)begin, (void)size;
}

OPAQUE static void put_at_end(size_t words) {
  ((void **)old)[words - 2] = new_young();
}

/* Apart, since libgc takes an object for dirty if a stack points to it. */
OPAQUE static void move_down(size_t words) {
  bcopy((void **)old + words / 2, old, words * sizeof(void *));
}

/* For some number of steps, the marker has passed where the object will go, and not reached where
 * it is. */
OPAQUE static void interrupted_move(void) {
  volatile size_t words = 1 << 18;
  old = GC_MALLOC(2 * words * sizeof(void *));
  GC_set_rate(10);
  for (int steps = 0; steps < 100 && (!steps || young); steps += 5) {
    GC_unregister_disappearing_link((void **)&young);
    GC_gcollect();
    put_at_end(words);
    wipe_stack();
    GC_set_time_limit(0);
    GC_start_incremental_collection();
    for (int i = 0; i < steps; i++)
      GC_collect_a_little();
    GC_set_time_limit(GC_TIME_UNLIMITED);
    move_down(words);
  }
}

OPAQUE static void try(const char *name, void (*write_young)(void)) {
  old = GC_MALLOC(OLD_BYTES);
  GC_gcollect();
  collect_partly();
  write_young();
  collect_partly();
  if (!young)
    printf(" %s", name);
  GC_unregister_disappearing_link((void **)&young);
}

int main(void) {
  GC_INIT();
  GC_set_full_freq(1000000);
  GC_set_time_limit(GC_TIME_UNLIMITED);
  printf("incremental %d\nlost by:", GC_is_incremental_mode());
#define TRY(name) try(#name, name)
  TRY(integers);
  TRY(bytes);
  TRY(halves);
  TRY(doubles);
  TRY(vectors);
  TRY(strtol_end);
  TRY(scanf_pointer);
#ifndef WITHOUT_SETJMP
  TRY(set_jump);
#endif
  TRY(later_write);
  TRY(stream_member);
  TRY(later_bytes);
  TRY(read_parts);
  TRY(coroutine_stack);
  TRY(interrupted_move);
  puts("");
  return 0;
}
