/* SPDX-License-Identifier: MIT */
/* loader FIRST.so SECOND.so: knows the runtime only through dlopen. A thread that is older than the
   library stores through both objects, and ends after they are closed. */
#include <g1wb.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { REGION = 1 << 20, CARD = 512, CARDS_EACH = 300 };

#define FIND(object, name) ((__typeof__(name) *)dlsym(object, #name))
void set(void **slot, void *value);

static void *objects[2];
static char *heap;
static pthread_barrier_t step;

static void store_through_both(size_t first_card) {
  for (size_t i = 0; i < CARDS_EACH; i++)
    FIND(objects[i % 2], set)((void **)(heap + (first_card + i) * CARD), heap + REGION);
}

static void *run_older_thread(void *unused) {
  pthread_barrier_wait(&step);
  store_through_both(0);
  pthread_barrier_wait(&step);
  pthread_barrier_wait(&step);
  return unused;
}

static void *load(const char *path) {
  void *object = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  if (!object) {
    fprintf(stderr, "%s\n", dlerror());
    exit(EXIT_FAILURE);
  }
  return object;
}

int main(int argc, char **argv) {
  pthread_t older;
  pthread_barrier_init(&step, NULL, 2);
  if (argc != 3 || pthread_create(&older, NULL, run_older_thread, NULL))
    return EXIT_FAILURE;

  heap = aligned_alloc(REGION, 2 * REGION);
  objects[0] = load(argv[1]);
  if (FIND(objects[0], g1wb_init)(&(struct g1wb_config){.heap = heap, .heap_size = 2 * REGION}))
    return EXIT_FAILURE;
  objects[1] = load(argv[2]);

  store_through_both(CARDS_EACH);
  pthread_barrier_wait(&step);
  pthread_barrier_wait(&step);
  printf("%d slow calls\n", (int)FIND(objects[1], g1wb_read_counter)(G1WB_SLOW_CALLS));
  dlclose(objects[0]);
  dlclose(objects[1]);
  pthread_barrier_wait(&step);
  pthread_join(older, NULL);
  printf("%zu cards\n", FIND(load(argv[1]), g1wb_drain)(NULL, NULL));
}
