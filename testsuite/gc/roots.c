/* SPDX-License-Identifier: MIT */
/* Variables, memory that is made roots, and what the C library is given to keep. */
// RUN: %each(-O0 "-O2 -fPIC" "-O2 -flto") %plain-gc-cc $flag %s %S/Inputs/unsized.c -o %t && %run %t
// RUN: %each(-O0 "-O2 -fPIC" "-O2 -flto") %typed-gc-cc $flag %s %S/Inputs/unsized.c -o %t && %run %t
#include "checks.h"

#include <errno.h>
#include <search.h>
#include <signal.h>
#include <sys/epoll.h>
#include <threads.h>
#include <time.h>

static struct g1wb_gc_weak *weak;

static void *watched(void *object) {
  weak = g1wb_gc_weak_new(object);
  return object;
}

static bool is_alive(void) {
  wipe_stack();
  apart(collect_all_ways);
  return hidden(g1wb_gc_weak_get(weak)) != hidden(NULL);
}

/* An object lives after GIVE, and dies after TAKE. All runs in a thread that then waits, since its
   own variables are among those tested. */
#define KEEPS(name, give, take)                                                                    \
  OPAQUE static void give_##name(void) {                                                           \
    void *object = watched(g1wb_gc_alloc_bytes(BUFSIZ));                                           \
    give;                                                                                          \
  }                                                                                                \
  OPAQUE static void take_##name(void) {                                                           \
    take;                                                                                          \
  }                                                                                                \
  SCENARIO(name, PASSES) {                                                                         \
    apart(give_##name);                                                                            \
    apart(collect_all_ways);                                                                       \
    apart(check_alive);                                                                            \
    apart(take_##name);                                                                            \
    CHECK(!is_alive());                                                                            \
  }

static void check_alive(void) {
  CHECK(g1wb_gc_weak_get(weak));
}

void *G1WB_REF global;
char *plain_pointer;
struct {
  long count;
  struct {
    short tag;
    void *G1WB_REF value;
  } items[1000];
} nested;

OPAQUE static void *G1WB_REF *local_static(void) {
  static void *G1WB_REF value;
  return &value;
}

KEEPS(a_global, global = object, global = NULL)
KEEPS(a_plain_pointer, plain_pointer = (char *)object + 3, plain_pointer = NULL)
KEEPS(a_member, nested.items[999].value = object, nested.items[999].value = NULL)
KEEPS(a_static_local, *local_static() = object, *local_static() = NULL)

#ifdef TYPED
struct __attribute__((packed)) {
  char tag;
  void *pointer;
} packed;
KEEPS(a_misaligned_pointer, packed.pointer = object, packed.pointer = NULL)
#endif

static void **memory;
KEEPS(added_roots,
      CHECK((memory = malloc(800)) && g1wb_gc_add_roots(memory, 800) == 0 && (memory[7] = object)),
      (CHECK(g1wb_gc_remove_roots(memory) == 0), CHECK(g1wb_gc_remove_roots(memory) == EINVAL)))

static FILE *stream;
static char *text;
static size_t size;
KEEPS(a_buffer, CHECK(setvbuf(stream = tmpfile(), object, _IOFBF, BUFSIZ) == 0), fclose(stream))
KEEPS(a_cookie, stream = fopencookie(object, "r", (cookie_io_functions_t){0}), fclose(stream))
KEEPS(a_memory_file, stream = fmemopen(object, 100, "r"), fclose(stream))
KEEPS(the_size_of_a_stream, (stream = open_memstream(&text, object), (void)size), fclose(stream))

static void *tree;

static int by_address(const void *left, const void *right) {
  return (left > right) - (left < right);
}

KEEPS(a_key_in_a_tree, (tsearch(object, &tree, by_address), tsearch(object, &tree, by_address)),
      tdelete(g1wb_gc_weak_get(weak), &tree, by_address))
static int by_text(const void *left, const void *right) {
  return strcmp(left, right);
}

enum { KEYS = 300 };
static struct g1wb_gc_weak *keys[KEYS];

static const char *key_text(int index) {
  static char key[16];
  snprintf(key, sizeof key, "%d", index * 7919 % KEYS);
  return key;
}

static void intern_keys(void) {
  for (int i = 0; i < KEYS; i++) {
    char **node = tsearch(key_text(i), &tree, by_text);
    *node = memcpy(g1wb_gc_alloc_bytes(16), *node, 16);
    keys[i] = g1wb_gc_weak_new(*node);
  }
  for (int i = 0; i < KEYS; i += 2)
    CHECK(tdelete(key_text(i), &tree, by_text));
}

static void count_destroyed(void *key) {
  size += *(char *)key != 0;
}

static int count_live_keys(void) {
  int count = 0;
  for (int i = 0; i < KEYS; i++)
    count += g1wb_gc_weak_get(keys[i]) != NULL;
  return count;
}

/* A stale word may keep one or two more. */
static void check_keys_and_destroy(void) {
  for (int i = 0; i < KEYS; i++)
    CHECK(i % 2 ? g1wb_gc_weak_get(keys[i]) && tfind(key_text(i), &tree, by_text)
                : !tfind(key_text(i), &tree, by_text));
  CHECK(count_live_keys() <= KEYS / 2 + 2);
  tdestroy(tree, count_destroyed);
}

SCENARIO(keys_that_are_written_into_a_tree, PASSES) {
  apart(intern_keys);
  apart(collect_all_ways);
  apart(check_keys_and_destroy);
  apart(collect_all_ways);
  CHECK(size == KEYS / 2 && count_live_keys() <= 2);
}

#ifndef __clang__
OPAQUE static void set_beside_label(void *object) {
  static volatile struct { void *label, *object; } state = {&&set, NULL};
  goto *state.label;
set:
  state.object = object;
}
KEEPS(a_static_beside_a_label, set_beside_label(object), set_beside_label(NULL))
#endif

KEEPS(an_entry_of_a_table, (hcreate(10), hsearch((ENTRY){"key", NULL}, ENTER)->data = object),
      hdestroy())

static int set, ends[2];
KEEPS(a_value_that_the_kernel_has,
      CHECK(pipe(ends) == 0 && epoll_ctl(set = epoll_create1(0), EPOLL_CTL_ADD, ends[0],
                                         &(struct epoll_event){.data.ptr = object}) == 0),
      epoll_ctl(set, EPOLL_CTL_DEL, ends[0], NULL))

static bool is_fruit(const char *expected) {
  const char *fruit = getenv("FRUIT");
  return fruit && strcmp(fruit, expected) == 0;
}

static void give_to_environment(void) {
  CHECK(putenv(memcpy(g1wb_gc_alloc_bytes(16), "FRUIT=pear", 11)) == 0);
}

SCENARIO(a_string_in_the_environment, PASSES) {
  apart(give_to_environment);
  apart(collect_all_ways);
  CHECK(is_fruit("pear"));
}

static void replace_environment(void) {
  char **strings = G1WB_NEW_ARRAY(char *, 2);
  strings[0] = memcpy(g1wb_gc_alloc_bytes(16), "FRUIT=plum", 11);
  environ = strings;
}

SCENARIO(a_variable_of_the_c_library, PASSES) {
  apart(replace_environment);
  apart(collect_all_ways);
  CHECK(is_fruit("plum") && setenv("OTHER", "", true) == 0);
  apart(collect_all_ways);
  CHECK(is_fruit("plum"));
}

static _Thread_local ref own;
static pthread_key_t key;

static void give_to_main_thread(void) {
  roots.list = new_pair_with(1);
  roots.other = new_pair_with(2);
}

OPAQUE static void take_over(void) {
  own = roots.list;
  CHECK(pthread_key_create(&key, NULL) == 0 && pthread_setspecific(key, roots.other) == 0);
  roots.other = roots.list = NULL;
}

SCENARIO(what_the_main_thread_has_for_itself, PASSES) {
  apart(give_to_main_thread);
  take_over();
  wipe_stack();
  apart(collect_all_ways);
  CHECK(is_pair_with(own, 1) && is_pair_with(pthread_getspecific(key), 2));
}

/* glibc keeps the values of later keys in malloc memory. */
static void use_late_key(void) {
  tss_t late;
  for (int i = 0; i < 40; i++)
    CHECK(tss_create(&late, NULL) == thrd_success);
  apart(give_to_main_thread);
  CHECK(tss_set(late, watched(roots.list)) == thrd_success);
  own = roots.other;
  roots.other = roots.list = NULL;
  CHECK(is_alive() && is_pair_with(tss_get(late), 1) && is_pair_with(own, 2));
}

SCENARIO(what_another_thread_has_goes_with_it, PASSES) {
  apart(use_late_key);
  apart(wipe_stack);
  g1wb_gc_detach();
  CHECK(call_in_new_thread((void *)collect_all_ways) == NULL && !g1wb_gc_weak_get(weak));
}

extern _Thread_local void *unsized[];

OPAQUE static void fill_unsized(void) {
  unsized[2] = roots.list;
  roots.list = NULL;
}

SCENARIO(a_thread_local_array_of_unknown_size, PASSES) {
  apart(give_to_main_thread);
  fill_unsized();
  wipe_stack();
  apart(collect_all_ways);
  CHECK(is_pair_with(unsized[2], 1));
}
