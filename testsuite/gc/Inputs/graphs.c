/* SPDX-License-Identifier: MIT */
/* graphs [KEY=NUMBER]...: threads change random graphs, pass them to each other, and compare them
   with their twins. `settings` has the keys. It prints the collector's counters. */
#include "model.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
  long seed, steps, threads, heap, nursery, width, tags, parts, ballast;
} settings = {.seed = 1, .steps = 20000, .threads = 1, .heap = 4 << 20, .width = 300};

enum { MOST_THREADS = 16, HANDLES = 16 };

/* What a thread owns. A graph's objects refer only to each other. */
struct graph {
  struct object *G1WB_REF root;
  unsigned visits;
  struct g1wb_gc_weak *weak[HANDLES];
  struct twin *weak_twins[HANDLES];
  struct object *pinned[HANDLES];
  struct twin *pinned_twins[HANDLES];
};

static struct graph graphs[MOST_THREADS + 1];
static struct graph *spare_graph;
static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static void *G1WB_REF ballast;
static atomic_long refusals;
static _Thread_local uint64_t random_state;

static void visit_roots(g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS(&graphs, visit, data);
  G1WB_VISIT_SLOTS(&ballast, visit, data);
}

static size_t below(size_t limit) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (size_t)(random_state >> 33) % limit;
}

static void store(struct object *object, size_t index, struct object *target) {
  uintptr_t tags = settings.tags ? (uintptr_t)random_state & TAGS : 0;
  /* A number may look like an address in the heap. */
  value number = below(2) ? 0 : (uintptr_t)object | 1;
  object->slots[index] = target ? (uintptr_t)target | tags : number;
  twin_of(object)->slots[index] = target ? twin_of(target) : NULL;
}

static size_t any_index(const struct object *object) {
  return below(twin_of(object)->used);
}

static struct object *walk(const struct graph *graph, bool needs_slots) {
  struct object *object = graph->root;
  CHECK(object);
  for (size_t length = below(8); length-- && twin_of(object)->used;) {
    struct object *next = checked_slot(object, any_index(object));
    if (next && (!needs_slots || twin_of(next)->used))
      object = next;
  }
  return object;
}

static size_t any_capacity(void) {
  size_t region = g1wb_region_size() / sizeof(value);
  return below(50)   ? below(7)
         : below(20) ? below(200)
         : below(10) ? below(region / 2)
                     : below(3 * region);
}

static void check_graph(struct graph *graph) {
  check_reachable(graph->root, ++graph->visits);
  for (size_t i = 0; i < HANDLES; i++) {
    if (graph->weak[i] && graph->weak_twins[i]->visit == graph->visits)
      CHECK(g1wb_gc_weak_get(graph->weak[i]));
    if (graph->pinned[i])
      CHECK(twin_of(graph->pinned[i]) == graph->pinned_twins[i]);
  }
}

static void drop_most(const struct graph *graph) {
  for (size_t i = below(4); i < twin_of(graph->root)->used; i++)
    store(graph->root, i, NULL);
}

/* The new object comes between another and its child, so the graph grows. */
static void insert(struct graph *graph) {
  struct object *parent = walk(graph, true);
  struct object *object = new_object(below(4) ? TRACED : below(2) ? SLOTS : BYTES, any_capacity());
  if (!object) {
    refusals++;
    check_graph(graph);
    drop_most(graph);
    return;
  }
  size_t index = any_index(parent);
  if (twin_of(object)->used && below(4))
    store(object, any_index(object), checked_slot(parent, index));
  store(parent, index, object);
}

/* Takes a reference out of sight of the marker: by overwriting it, or by making its slot stale. */
static void move_reference(const struct graph *graph) {
  struct object *from = walk(graph, true);
  struct object *to = walk(graph, true);
  struct twin *twin = twin_of(from);
  bool pops = twin->kind == TRACED && twin->used > 1 && below(2);
  size_t index = pops ? twin->used - 1 : any_index(from);
  struct object *moved = checked_slot(from, index);
  if (pops)
    set_used(from, index);
  else
    store(from, index, NULL);
  if (twin_of(to)->used < twin_of(to)->capacity) {
    set_used(to, twin_of(to)->used + 1);
    store(to, twin_of(to)->used - 1, moved);
  } else {
    store(to, any_index(to), moved);
  }
}

static void copy_slots(const struct graph *graph) {
  struct object *from = walk(graph, true);
  struct object *to = walk(graph, true);
  size_t source = any_index(from), target = any_index(to);
  size_t count = 1 + below(8);
  if (source + count > twin_of(from)->used || target + count > twin_of(to)->used)
    return;
  memmove(to->slots + target, from->slots + source, count * sizeof(value));
  memmove(twin_of(to)->slots + target, twin_of(from)->slots + source,
          count * sizeof(struct twin *));
}

static void use_weak_reference(struct graph *graph) {
  size_t i = below(HANDLES);
  struct object *object = graph->weak[i] ? g1wb_gc_weak_get(graph->weak[i]) : NULL;
  if (object) {
    CHECK(twin_of(object) == graph->weak_twins[i] && !twin_of(object)->is_finalized);
    struct object *parent = walk(graph, true);
    store(parent, any_index(parent), object);
  }
  g1wb_gc_weak_free(graph->weak[i]);
  object = walk(graph, false);
  graph->weak[i] = g1wb_gc_weak_new(object);
  graph->weak_twins[i] = twin_of(object);
}

static void pin(struct graph *graph, size_t i, struct object *object) {
  if (graph->pinned[i]) {
    CHECK(twin_of(graph->pinned[i]) == graph->pinned_twins[i]);
    CHECK(!graph->pinned_twins[i]->is_finalized && g1wb_gc_unpin(graph->pinned[i]) == 0);
  }
  graph->pinned[i] = object;
  graph->pinned_twins[i] = object ? twin_of(object) : NULL;
  CHECK(!object || g1wb_gc_pin(object) == 0);
}

static void *lock_spare(void *unused) {
  pthread_mutex_lock(&spare_lock);
  return unused;
}

static struct graph *exchange(struct graph *graph) {
  g1wb_gc_blocking(lock_spare, NULL);
  struct graph *taken = spare_graph;
  spare_graph = graph;
  pthread_mutex_unlock(&spare_lock);
  return taken;
}

/* Holds an object for a while by a pointer into it, and by nothing else. */
static void hold_by_interior_pointer(struct graph *graph) {
  struct object *parent = walk(graph, true);
  size_t index = any_index(parent);
  struct object *object = checked_slot(parent, index);
  if (!object)
    return;
  struct twin *twin = twin_of(object);
  volatile size_t offset = below(sizeof *object + twin->capacity * sizeof(value) + 1);
  char *volatile inside = (char *)object + offset;
  store(parent, index, NULL);
  for (size_t count = below(40); count--;)
    insert(graph);
  object = (struct object *)(inside - offset);
  CHECK(twin_of(object) == twin && !twin->is_finalized);
  store(graph->root, any_index(graph->root), object);
}

/* Allocates BYTES that all stay alive, or until the heap is full, and then lets them die. */
static void build_and_drop(struct graph *graph, long bytes) {
  enum { LINK_SIZE = 248, SLOT_COUNT = LINK_SIZE / sizeof(void *) };
  void *G1WB_REF *chain = NULL;
  for (void *G1WB_REF *link; bytes > 0 && (link = g1wb_gc_alloc_slots(SLOT_COUNT)); chain = link) {
    *link = (void *)chain;
    bytes -= LINK_SIZE;
  }
  if (bytes > 0) {
    CHECK(errno == ENOMEM);
    refusals++;
    check_graph(graph);
  }
  /* Link by link, since a stray word on the stack would keep all that follows it. */
  for (void *G1WB_REF *link; (link = chain); *link = NULL)
    chain = *link;
}

static void *change_graphs(void *first) {
  CHECK(g1wb_gc_attach() == 0);
  struct graph *graph = first;
  random_state = (uint64_t)settings.seed * 1000 + (uint64_t)(graph - graphs);
  uint64_t full_collections = 0;
  for (long step = 0; step < settings.steps; step++) {
    /* A heap that is all but full would make the run slow. */
    if (g1wb_gc_read_counter(G1WB_GC_FULL_COLLECTIONS) > full_collections + 20) {
      full_collections += 20;
      drop_most(graph);
    }
    /* The graphs alone fill the heap, or make a nursery survive whole, only by chance. */
    if (step % 1000 == 999)
      build_and_drop(graph, settings.ballast ? settings.heap : 3 * settings.nursery);
    size_t choice = below(1000);
    struct object *parent = walk(graph, true);
    if (choice < 600)
      insert(graph);
    else if (choice < 700)
      store(parent, any_index(parent), walk(graph, false));
    else if (choice < 850)
      move_reference(graph);
    else if (choice < 890)
      copy_slots(graph);
    else if (choice < 920)
      use_weak_reference(graph);
    else if (choice < 950)
      add_finalizer(walk(graph, false));
    else if (choice < 960)
      pin(graph, below(HANDLES), walk(graph, false));
    else if (choice < 980)
      hold_by_interior_pointer(graph);
    else if (choice < 990)
      g1wb_gc_safepoint();
    else if (choice < 999)
      graph = exchange(graph);
    else if (below(30))
      check_graph(graph);
    else
      g1wb_gc_collect();
  }
  return NULL;
}

static void *run_threads(void *unused) {
  pthread_t threads[MOST_THREADS];
  long count = settings.threads;
  for (long i = 0; i < count; i++)
    CHECK(pthread_create(&threads[i], NULL, change_graphs, &graphs[i + 1]) == 0);
  for (long i = 0; i < count; i++)
    pthread_join(threads[i], NULL);
  return unused;
}

static void read_settings(char **arguments) {
  static const char *const keys[] = {
      "seed=", "steps=", "threads=", "heap=", "nursery=", "width=", "tags=", "parts=", "ballast="};
  long *const places[] = {&settings.seed, &settings.steps,   &settings.threads,
                          &settings.heap, &settings.nursery, &settings.width,
                          &settings.tags, &settings.parts,   &settings.ballast};
  for (; *arguments; arguments++) {
    size_t i = 0;
    while (strncmp(*arguments, keys[i], strlen(keys[i])) != 0)
      CHECK(++i < sizeof keys / sizeof *keys);
    *places[i] = strtol(*arguments + strlen(keys[i]), NULL, 10);
  }
  CHECK(settings.threads <= MOST_THREADS);
}

/* In a thread of its own, whose stack is gone afterwards. */
static void *make_graphs(void *unused) {
  CHECK(g1wb_gc_attach() == 0);
  for (long i = 0; i <= settings.threads; i++)
    CHECK((graphs[i].root = new_object(SLOTS, (size_t)settings.width)));
  spare_graph = graphs;
  for (long bytes = 0; bytes < settings.ballast; bytes += 64) {
    void *G1WB_REF *link = g1wb_gc_alloc_slots(56 / sizeof(void *));
    CHECK(link);
    *link = ballast;
    ballast = (void *)link;
  }
  g1wb_gc_blocking(run_threads, NULL);
  for (long i = 0; i <= settings.threads; i++) {
    check_graph(&graphs[i]);
    graphs[i].root = NULL;
    for (size_t handle = 0; handle < HANDLES; handle++)
      pin(&graphs[i], handle, NULL);
  }
  return unused;
}

int main(int argc, char **argv) {
  (void)argc;
  read_settings(argv + 1);
  printf("seed %ld\n", settings.seed);
  fflush(stdout);
  CHECK(g1wb_gc_init(
            &(struct g1wb_gc_config){.heap_size = (size_t)settings.heap,
                                     .nursery_size = (size_t)settings.nursery,
                                     .trace = trace_object,
                                     .trace_part = settings.parts ? trace_part_of_object : NULL,
                                     .roots = visit_roots,
                                     .is_reference = settings.tags ? is_tagged_reference : NULL,
                                     .debug = G1WB_GC_POISON}) == 0);
  pthread_t thread;
  CHECK(g1wb_gc_detach() == 0 && pthread_create(&thread, NULL, make_graphs, NULL) == 0);
  pthread_join(thread, NULL);

  CHECK(g1wb_gc_attach() == 0);
  g1wb_gc_collect();
  /* With 32 bits, a stray word on this stack may well point at an object, which keeps many more. */
  CHECK(sizeof(void *) == 4 ? finalizers_run > 0 : finalizers_run == finalizers_added);
  printf("%lu young, %lu mixed, %lu markings, %lu uncopied, %ld refusals\n",
         (unsigned long)g1wb_gc_read_counter(G1WB_GC_YOUNG_COLLECTIONS),
         (unsigned long)g1wb_gc_read_counter(G1WB_GC_MIXED_COLLECTIONS),
         (unsigned long)g1wb_gc_read_counter(G1WB_GC_MARKINGS),
         (unsigned long)g1wb_gc_read_counter(G1WB_GC_UNCOPIED_OBJECTS), (long)refusals);
  return EXIT_SUCCESS;
}
