/* SPDX-License-Identifier: MIT */
/* The library that started the collector is unloaded while a helper is inside its is_reference. */
// REQUIRES: native
// RUN: %typed-gc-cc -O2 -fPIC -shared %s -o %t.so && %plain-cc -O2 %s -o %t
// RUN: G1WB_GC_OPTIONS=threads=1,nursery_size=64K %run %t %t.so
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

#ifdef TYPED
#include <g1wb/gc.h>

struct node {
  struct node *G1WB_REF next;
};
static struct node *G1WB_REF list;
static atomic_bool is_allocating, helper_is_inside;

/* The helper lingers only outside a pause, which it knows by the allocator's progress. */
static int is_reference(uintptr_t word) {
  if (gettid() != getpid() && !helper_is_inside) {
    is_allocating = false;
    usleep(1000);
    if (is_allocating) {
      helper_is_inside = true;
      usleep(100000);
    }
  }
  return !(word & 1);
}

bool allocate_until_helped(void) {
  g1wb_gc_init(&(struct g1wb_gc_config){.is_reference = is_reference});
  for (long i = 0; i < 20000000 && !helper_is_inside; i++) {
    struct node *node = G1WB_NEW(struct node);
    node->next = list;
    list = node;
    is_allocating = true;
  }
  return helper_is_inside;
}
#else
int main(int argc, char **argv) {
  void *library = dlopen(argv[argc - 1], RTLD_NOW);
  return !library || !((bool (*)(void))dlsym(library, "allocate_until_helped"))() ||
         dlclose(library) || usleep(200000);
}
#endif
