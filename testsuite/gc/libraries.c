/* SPDX-License-Identifier: MIT */
/* Shared libraries, with the plugin and without, that are linked or loaded and unloaded. */
// REQUIRES: native
// RUN: %plain-cc -O2 -fPIC -shared %S/Inputs/module.c -o %t.foreign.so && export FOREIGN=%t.foreign.so OURS=%t.ours.so
// RUN: library() { "$@" -O2 -fPIC -shared -include g1wb/gc.h -Wl,-Bsymbolic %S/Inputs/module.c -o $OURS; }
// RUN: cp $FOREIGN %t.linked.so && program() { "$@" -O2 %s %t.linked.so -o %t; }
// RUN: library %typed-gc-cc && program %typed-gc-cc && %run %t
// RUN: library %plain-gc-cc && program %plain-gc-cc && %run %t
//
// RUN: library %typed-gc-cc && ulimit -c 0
// RUN: { ! %run %t variables_of_a_loaded_library; } 2>&1 | grep 'objects disagree on gc: .* has plain, and .* has typed'
// RUN: %typed-gc-cc -c %S/Inputs/module.c -o %t.o && { ! program %plain-gc-cc %t.o; } 2>&1 | grep g1wb_objects_disagree_on_gc
#include "checks.h"

#include <dlfcn.h>
#include <stdatomic.h>

int start_sleeper(pthread_t *thread, void (*function)(void));
void write_through(void **place, void *value);

static void *library;
static void (*exchange)(void **global_value, void **own_value);
static struct g1wb_gc_weak *handles[2];

static void load(const char *variable) {
  CHECK((library = dlopen(getenv(variable), RTLD_NOW)));
  exchange = (__typeof__(exchange))dlsym(library, "exchange");
}

static void make_pairs(void) {
  handles[0] = g1wb_gc_weak_new(roots.other = new_pair_with(1));
  handles[1] = g1wb_gc_weak_new(roots.list = new_pair_with(2));
}

OPAQUE static void exchange_with_roots(void) {
  void *values[] = {roots.other, roots.list};
  exchange(&values[0], &values[1]);
  roots.other = values[0];
  roots.list = values[1];
}

static void check_pairs(void) {
  CHECK(is_pair_with(roots.other, 1) && is_pair_with(roots.list, 2));
}

static void give_and_collect(void) {
  apart(make_pairs);
  exchange_with_roots();
  wipe_stack();
  apart(collect_all_ways);
}

SCENARIO(variables_of_a_loaded_library, PASSES) {
  for (int round = 0; round < 3; round++) {
    load("OURS");
    give_and_collect();
    exchange_with_roots();
    apart(check_pairs);
    exchange_with_roots();
    CHECK(dlclose(library) == 0 && !dlopen(getenv("OURS"), RTLD_NOW | RTLD_NOLOAD));
    wipe_stack();
    apart(collect_all_ways);
    CHECK(!g1wb_gc_weak_get(handles[0]) && !g1wb_gc_weak_get(handles[1]));
  }
}

#ifdef PLAIN
SCENARIO(a_global_of_a_foreign_library, PASSES) {
  load("FOREIGN");
  give_and_collect();
  CHECK(is_pair_with(g1wb_gc_weak_get(handles[0]), 1));
}
#endif

static void make_box(void) {
  roots.other = ((void *(*)(void *))dlsym(library, "new_box"))(new_pair_with(3));
}

SCENARIO(an_object_outlives_the_library_that_knew_its_type, PASSES) {
  load("OURS");
  apart(make_box);
  CHECK(dlclose(library) == 0);
  apart(collect_all_ways);
  CHECK(is_pair_with(((ref *)roots.other)[1], 3));
}

static atomic_bool has_woken;

static void check_and_allocate(void) {
  roots.other = new_pair_with(4);
  has_woken = true;
}

SCENARIO(a_foreign_thread_sleeps_undisturbed_and_calls_back, PASSES) {
  pthread_t thread;
  void *result = NULL;
  CHECK(start_sleeper(&thread, check_and_allocate) == 0);
  while (pthread_tryjoin_np(thread, &result) != 0)
    collect_all_ways();
  CHECK(result && has_woken && is_pair_with(roots.other, 4));
}

static void have_library_write(void) {
  write_through(&((void **)roots.other)[1], new_pair_with(5));
}

SCENARIO(a_foreign_function_writes_into_an_old_object, PASSES) {
  roots.other = G1WB_NEW_ARRAY(void *, 2);
  g1wb_gc_collect();
  apart(have_library_write);
  churn();
  CHECK(is_pair_with(((void **)roots.other)[1], 5));
}

static void *load_again_and_again(void *unused) {
  for (int i = 0; i < 200; i++) {
    load(i % 2 ? "OURS" : "FOREIGN");
    CHECK(dlclose(library) == 0);
  }
  has_woken = true;
  return unused;
}

SCENARIO(libraries_come_and_go_while_another_thread_collects, PASSES) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, load_again_and_again, NULL) == 0);
  while (!has_woken)
    collect_young();
}
