/* SPDX-License-Identifier: MIT */
/* levels SEED STEPS THREADS [traced]: coroutines change random graphs of plain, typed and traced
   objects, and compare them with a model. Each turn of one may be on another thread. */
#include <g1wb/gc.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

_Noreturn static void fail(int line, const char *condition) {
  fprintf(stderr, "levels.c:%d: not so: %s\n", line, condition);
  _exit(EXIT_FAILURE);
}

/* On sparc32 a context has the thread pointer among its registers, and so stays with its thread. */
#if defined __sparc__ && !defined __arch64__
enum { MAY_MIGRATE = false };
#else
enum { MAY_MIGRATE = true };
#endif

/* ThreadSanitizer cannot follow a switch, so there each task has one long turn. */
#ifdef __SANITIZE_THREAD__
enum { HAS_COROUTINES = false };
#else
enum { HAS_COROUTINES = true };
#endif

enum { LINKS = 4, HELD = 24, TASKS = 6, MOST_THREADS = 8, STACK_SIZE = 256 << 10 };

/* A link points into its object, at a distance that the model knows. */
typedef char *G1WB_REF reference;
struct object {
  struct twin *twin;
  reference links[LINKS];
  struct object *G1WB_REF key; /* it and the entry are one more link, to the entry's value */
  struct g1wb_gc_ephemeron *G1WB_REF entry;
};

/* The same, with ambiguous words. */
struct with_unions {
  struct twin *twin;
  union {
    reference link;
    uintptr_t number;
  } links[LINKS];
  void *key, *entry;
};

enum level { EXACT, AMBIGUOUS, SLOTS, PLAIN, TRACED };

struct twin {
  enum level level;
  uintptr_t hidden_address;
  struct twin *targets[LINKS];
  size_t distances[LINKS];
  struct twin *value, *data;
  size_t hash;
};

static struct task {
  ucontext_t *context, *scheduler; /* in malloc memory */
  uint64_t random;
  struct object *G1WB_REF global;
  struct twin *global_twin;
  bool is_taken, is_done;
} tasks[TASKS];

static long steps, thread_count;
static bool is_traced;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static size_t below(struct task *task, size_t limit) {
  task->random = task->random * 6364136223846793005U + 1442695040888963407U;
  return (size_t)(task->random >> 33) % limit;
}

static void trace(void *object, g1wb_gc_visitor *visit, void *data) {
  G1WB_VISIT_SLOTS((struct object *)object, visit, data);
}

static void *allocate(enum level level, size_t count) {
  switch (level) {
  case EXACT:
    return G1WB_NEW_ARRAY(struct object, count);
  case AMBIGUOUS:
    return G1WB_NEW_ARRAY(struct with_unions, count);
#ifdef G1WB_GC_HAS_MALLOC_
  case PLAIN:
    return g1wb_gc_malloc(count * sizeof(struct object));
#endif
  case TRACED:
    return g1wb_gc_alloc(count * sizeof(struct object));
  default:
    return g1wb_gc_alloc_slots(count * (3 + LINKS));
  }
}

static struct object *new_object(struct task *task) {
  struct twin *twin = calloc(1, sizeof *twin);
  twin->level = below(task, 2) ? EXACT : (enum level)below(task, is_traced ? TRACED + 1 : TRACED);
  struct object *object = allocate(twin->level, below(task, 40) ? 1 : 1 + below(task, 200));
  CHECK(object && !object->twin && !object->links[LINKS - 1]);
  twin->hidden_address = ~(uintptr_t)object;
  object->twin = twin;
  return object;
}

static struct object *checked(struct object *object, const struct twin *twin) {
  CHECK(twin ? object && object->twin == twin : !object);
#ifdef G1WB_GC_HAS_MALLOC_
  CHECK(!twin || twin->level != PLAIN || twin->hidden_address == ~(uintptr_t)object);
#endif
  CHECK(!twin || !twin->hash || twin->hash == g1wb_gc_hash(object));
  return object;
}

static struct object *target_of(const struct object *object, size_t i) {
  const struct twin *twin = object->twin;
  return checked((struct object *)(object->links[i] - twin->distances[i]), twin->targets[i]);
}

static void set_link(struct task *task, struct object *object, size_t i, struct object *target) {
  size_t distance = target && !below(task, 4) ? below(task, sizeof *target + 1) : 0;
  object->links[i] = (char *)target + distance;
  object->twin->targets[i] = target ? target->twin : NULL;
  object->twin->distances[i] = distance;
}

static struct object *walk(struct task *task, struct object *object) {
  for (size_t length = below(task, 10); length--;) {
    struct object *next = object->entry && below(task, 2)
                              ? checked(g1wb_gc_ephemeron_value(object->entry), object->twin->value)
                              : target_of(object, below(task, LINKS));
    CHECK(!object->entry || g1wb_gc_ephemeron_key(object->entry) == object->key);
    object = next ? next : object;
  }
  return object;
}

static void copy_links(struct object *to, const struct object *from) {
  memmove(to->links, from->links, sizeof to->links);
  memmove(to->twin->targets, from->twin->targets, sizeof to->twin->targets);
  memmove(to->twin->distances, from->twin->distances, sizeof to->twin->distances);
}

/* With no allocation, so that a pause has to stop this among its stores. */
static void exchange_links(struct task *task, struct object *const *held) {
  for (int round = 0; round < 40; round++) {
    struct object *left = walk(task, held[below(task, HELD)]);
    struct object *right = walk(task, held[below(task, HELD)]);
    size_t i = below(task, LINKS), j = below(task, LINKS);
    struct object *moved = target_of(left, i);
    set_link(task, left, i, target_of(right, j));
    set_link(task, right, j, moved);
  }
}

static void *sleep_briefly(void *unused) {
  CHECK(usleep(50) == 0);
  return unused;
}

static void check_data(void *object, void *data) {
  checked(data, ((struct object *)object)->twin->data);
}

static void add_extras(struct task *task, struct object *object, struct object *key) {
  struct object *value = new_object(task);
  object->twin->hash = g1wb_gc_hash(object);
  struct g1wb_gc_ephemeron *entry = g1wb_gc_ephemeron_new(key, value);
  object->entry = entry;
  object->key = key;
  object->twin->value = value->twin;
  CHECK(entry && g1wb_gc_set_outside_size(value, 20000) == 0);
  if (!object->twin->data) {
    struct object *data = new_object(task);
    object->twin->data = data->twin;
    CHECK(g1wb_gc_finalize_later(object, check_data, data) == 0);
  }
  g1wb_gc_run_finalizers();
}

static void take_step(struct task *task, struct object **held) {
  struct object *object = walk(task, held[below(task, HELD)]), *other;
  size_t choice = below(task, 1000), i = below(task, LINKS);
  if (choice < 12) {
    add_extras(task, object, walk(task, held[below(task, HELD)]));
  } else if (choice < 700) {
    other = new_object(task);
    set_link(task, other, below(task, LINKS), below(task, 3) ? target_of(object, i) : NULL);
    set_link(task, object, i, other);
  } else if (choice < 800) {
    set_link(task, object, i, walk(task, held[below(task, HELD)]));
  } else if (choice < 850) {
    copy_links(object, walk(task, held[below(task, HELD)]));
  } else if (choice < 900) {
    exchange_links(task, held);
  } else if (choice < 930) {
    other = checked(task->global, task->global_twin);
    task->global = object;
    task->global_twin = object->twin;
    held[below(task, HELD)] = other ? other : new_object(task);
  } else if (choice < 990) {
    CHECK(!HAS_COROUTINES || swapcontext(task->context, task->scheduler) == 0);
  } else {
    is_traced ? g1wb_gc_blocking(sleep_briefly, NULL) : sleep_briefly(NULL);
  }
}

static void run_task(int index) {
  struct task *task = &tasks[index];
  struct object *held[HELD];
  for (size_t i = 0; i < HELD; i++)
    held[i] = new_object(task);
  /* On a busy machine the helpers may need longer for their first marking. */
  for (long step = 0;
       step < steps || (step < 50 * steps && !g1wb_gc_read_counter(G1WB_GC_MARKINGS)); step++) {
    take_step(task, held);
    if (step == steps / 2 / TASKS * index)
      g1wb_gc_collect();
  }
  task->is_done = true;
  if (HAS_COROUTINES)
    setcontext(task->scheduler);
}

/* Gives one back, and takes the next. Nothing under the lock is a safepoint, or waits for one. */
static struct task *next_task(struct task *last, long thread) {
  struct task *found = NULL;
  pthread_mutex_lock(&lock);
  if (last)
    last->is_taken = false;
  for (size_t i = 1; i <= TASKS && !found; i++) {
    struct task *task = &tasks[((last ? (size_t)(last - tasks) : 0) + i) % TASKS];
    if (!task->is_taken && !task->is_done &&
        (MAY_MIGRATE || (task - tasks) % thread_count == thread))
      (found = task)->is_taken = true;
  }
  pthread_mutex_unlock(&lock);
  return found;
}

static void make_context(struct task *task) {
  ucontext_t *context = task->context = malloc(sizeof *context);
  CHECK(getcontext(context) == 0);
  context->uc_stack = (stack_t){.ss_sp = malloc(STACK_SIZE), .ss_size = STACK_SIZE};
  makecontext(context, (void (*)(void))run_task, 1, (int)(task - tasks));
}

static void *schedule(void *thread) {
  ucontext_t *own = malloc(sizeof *own);
  CHECK(!is_traced || g1wb_gc_attach() == 0);
  for (struct task *task = NULL; (task = next_task(task, (long)thread));) {
    if (!HAS_COROUTINES) {
      run_task((int)(task - tasks));
      continue;
    }
    if (!task->context)
      make_context(task);
    CHECK(swapcontext(task->scheduler = own, task->context) == 0);
  }
  free(own);
  return NULL;
}

int main(int argc, char **argv) {
  CHECK(argc >= 4);
  long seed = strtol(argv[1], NULL, 10);
  steps = strtol(argv[2], NULL, 10);
  thread_count = strtol(argv[3], NULL, 10);
  is_traced = argc > 4;
  CHECK(thread_count <= MOST_THREADS);
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){.nursery_size = 30000,
                                              .heap_size = 7 << 20,
                                              .trace = is_traced ? trace : NULL,
                                              .debug = G1WB_GC_POISON}) == 0);
  for (int i = 0; i < TASKS; i++)
    tasks[i].random = (uint64_t)seed * 1000 + (uint64_t)i;
  pthread_t threads[MOST_THREADS];
  CHECK(!is_traced || g1wb_gc_detach() == 0);
  for (long i = 0; i < thread_count; i++)
    CHECK(pthread_create(&threads[i], NULL, schedule, (void *)i) == 0);
  for (long i = 0; i < thread_count; i++)
    CHECK(pthread_join(threads[i], NULL) == 0);
  printf("%lu young, %lu markings, %lu bytes moved\n",
         (unsigned long)g1wb_gc_read_counter(G1WB_GC_YOUNG_COLLECTIONS),
         (unsigned long)g1wb_gc_read_counter(G1WB_GC_MARKINGS),
         (unsigned long)g1wb_gc_read_counter(G1WB_GC_COPIED_BYTES));
  return EXIT_SUCCESS;
}
