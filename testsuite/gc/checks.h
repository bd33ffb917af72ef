/* SPDX-License-Identifier: MIT */
/* For tests of the collector, which can start only once in a process. Each SCENARIO runs in a
   child. With no argument all must pass. With --control those that say NEEDS_BARRIERS must fail.
   With a name, only that one runs. */
#ifndef CHECKS_H
#define CHECKS_H

#include <g1wb/gc.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define OPAQUE __attribute__((noipa, unused))

_Noreturn static inline void fail(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
  _exit(EXIT_FAILURE);
}

enum scenario_kind { PASSES, NEEDS_BARRIERS, ONLY_BY_NAME };

static struct scenario {
  const char *name;
  enum scenario_kind kind;
  void (*run)(void);
} scenarios[60];
static size_t scenario_count;

/* For a test of a policy, which no target changes, and which takes ten seconds under qemu. */
#if defined __x86_64__ || defined __i386__
#define PASSES_ON_X86 PASSES
#else
#define PASSES_ON_X86 ONLY_BY_NAME
#endif

#define SCENARIO(name, kind)                                                                       \
  OPAQUE static void name(void);                                                                   \
  __attribute__((constructor)) static void add_##name(void) {                                      \
    scenarios[scenario_count++] = (struct scenario){#name, kind, name};                            \
  }                                                                                                \
  static void name(void)

typedef struct node *G1WB_REF ref;
struct node {
  ref next;
  long value;
};

static struct G1WB_ROOTS {
  ref list;
  ref *G1WB_REF array;
  void *G1WB_REF other;
} roots;

static inline void trace_node(void *object, g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS((struct node *)object, visit, data);
}

static inline void visit_roots(g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS(&roots, visit, data);
}

static inline void start(struct g1wb_gc_config config) {
  config.trace = config.trace ? config.trace : trace_node;
  config.roots = config.roots ? config.roots : visit_roots;
  config.heap_size = config.heap_size ? config.heap_size : 64 << 20;
  config.debug |= G1WB_GC_POISON;
  CHECK(g1wb_gc_init(&config) == 0);
}

/* A test that defines one of the first two needs no `start`. */
static inline ref new_node(long value, ref next) {
#if defined PLAIN
  ref node = g1wb_gc_malloc(sizeof *node);
#elif defined TYPED
  ref node = G1WB_NEW(struct node);
#else
  ref node = g1wb_gc_alloc(sizeof *node);
#endif
  CHECK(node);
  *node = (struct node){next, value};
  return node;
}

/* For a test that serves all three levels. */
static inline void start_level(void) {
#if !defined PLAIN && !defined TYPED
  start((struct g1wb_gc_config){0});
#endif
}

static inline unsigned long counter(enum g1wb_gc_counter which) {
  return (unsigned long)g1wb_gc_read_counter(which);
}

/* Stale addresses below the caller's frame would pin their objects. */
OPAQUE static void wipe_stack(void) {
  char bytes[16384];
  explicit_bzero(bytes, sizeof bytes);
}

/* An address in a form that keeps nothing alive. */
OPAQUE static uintptr_t hidden(const void *address) {
  return ~(uintptr_t)address;
}

/* Makes garbage until the counter has gone up by COUNT. */
OPAQUE static void allocate_until(enum g1wb_gc_counter which, unsigned long count) {
  wipe_stack();
  for (count += counter(which); counter(which) < count;)
    CHECK(g1wb_gc_alloc_bytes(2000));
}

static inline void collect_young(void) {
  allocate_until(G1WB_GC_YOUNG_COLLECTIONS, 1);
}

/* No full collection, which would need no barrier. */
static inline void churn(void) {
  allocate_until(G1WB_GC_YOUNG_COLLECTIONS, 3);
}

static inline void collect_all_ways(void) {
  churn();
  g1wb_gc_collect();
  churn();
}

/* A new list of two nodes, and the test for it. */
OPAQUE static ref new_pair_with(long value) {
  return new_node(value, new_node(-value, NULL));
}

static inline bool is_pair_with(const struct node *pair, long value) {
  return pair && pair->value == value && pair->next->value == -value;
}

static inline void *attach_and_call(void *function) {
  CHECK(g1wb_gc_attach() == 0);
  ((void (*)(void))function)();
  return NULL;
}

/* On a new stack. glibc would use that of an ended thread again, with its stale addresses. */
static inline void *call_in_new_thread(void *function) {
  const size_t size = 8 << 20;
  void *stack = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pthread_attr_t attributes;
  pthread_t thread;
  CHECK(stack != MAP_FAILED && pthread_attr_init(&attributes) == 0);
  CHECK(pthread_attr_setstack(&attributes, stack, size) == 0);
  CHECK(pthread_create(&thread, &attributes, attach_and_call, function) == 0);
  CHECK(pthread_join(thread, NULL) == 0);
  CHECK(pthread_attr_destroy(&attributes) == 0 && munmap(stack, size) == 0);
  return NULL;
}

/* Runs a step in a thread of its own, which leaves no address on a stack or in a register. On SPARC
   wipe_stack is not enough, since a new register window has the values of an old one. */
static inline void apart(void (*step)(void)) {
  g1wb_gc_blocking(call_in_new_thread, (void *)step);
}

static inline bool passes_in_child(const struct scenario *scenario) {
  int status;
  if (fork() == 0) {
    scenario->run();
    _exit(EXIT_SUCCESS);
  }
  return wait(&status) > 0 && status == 0;
}

int main(int argc, char **argv) {
  setenv("G1WB_GC_DEBUG", "poison", false);
#if (defined PLAIN || defined TYPED) && !defined __x86_64__
  setenv("G1WB_GC_OPTIONS", "heap_size=256M", false); /* qemu takes seconds to reserve more */
#endif
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  bool is_control = argc > 1 && strcmp(argv[1], "--control") == 0;
  int ran = 0, wrong = 0;
  for (const struct scenario *one = scenarios; one < scenarios + scenario_count; one++)
    if (argc > 1 && strcmp(argv[1], one->name) == 0) {
      one->run();
      return EXIT_SUCCESS;
    } else if (is_control ? one->kind == NEEDS_BARRIERS : argc == 1 && one->kind != ONLY_BY_NAME) {
      ran++;
      if (passes_in_child(one) == is_control)
        wrong += printf("%s %s\n", one->name, is_control ? "passes with no barrier" : "fails") > 0;
      fflush(stdout);
    }
  return ran && !wrong ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
