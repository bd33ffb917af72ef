/* SPDX-License-Identifier: MIT */
/* The functions that keep a pointer in the C library's own memory, or in the kernel. Its object
   stays alive and in place until the library lets go of it. */
#include "gc/api/members.h"
#include "gc/roots/kept.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <syslog.h>
#include <threads.h>
#include <unistd.h>
#include <wchar.h>

/* Declares the stand-in with its function's type, so that a mistake does not compile. */
#define STAND_IN(result, name, ...)                                                                \
  EXPORTED __typeof__(name) g1wb_gc_##name##_;                                                     \
  result g1wb_gc_##name##_(__VA_ARGS__)

/* The owners that are no stream, table or thread. */
static char for_ever, latest, timers, hash_table, trees;

static void keep_for_ever(const void *value) {
  keep(&for_ever, (uintptr_t)value, value);
}

static void keep_for_thread(uintptr_t key, const void *value) {
  if (!self.keeps_values && !may_be_reference(value))
    return;
  list_thread();
  self.keeps_values = true;
  keep(&self, key, value);
}

STAND_IN(int, pthread_setspecific, pthread_key_t key, const void *value) {
  keep_for_thread(key, value);
  return pthread_setspecific(key, value);
}

STAND_IN(int, tss_set, tss_t key, void *value) {
  keep_for_thread(key, value);
  return tss_set(key, value);
}

STAND_IN(int, sigaltstack, const stack_t *stack, stack_t *old) {
  int result = sigaltstack(stack, old);
  if (stack && result == 0)
    keep_for_thread(UINTPTR_MAX, stack->ss_sp);
  return result;
}

/* A stream's keys. */
enum { BUFFER, SOURCE, SIZE, STREAM_KEYS };

static FILE *keep_in_stream(FILE *stream, int key, const void *value) {
  if (stream && may_be_reference(value))
    keep(stream, (uintptr_t)key, value);
  return stream;
}

STAND_IN(int, setvbuf, FILE *stream, char *buffer, int mode, size_t size) {
  int result = setvbuf(stream, buffer, mode, size);
  keep_in_stream(result == 0 ? stream : NULL, BUFFER, buffer);
  return result;
}

STAND_IN(void, setbuffer, FILE *stream, char *buffer, size_t size) {
  setbuffer(stream, buffer, size);
  keep_in_stream(stream, BUFFER, buffer);
}

STAND_IN(void, setbuf, FILE *stream, char *buffer) {
  g1wb_gc_setbuffer_(stream, buffer, BUFSIZ);
}

STAND_IN(FILE *, fopencookie, void *cookie, const char *mode, cookie_io_functions_t functions) {
  return keep_in_stream(fopencookie(cookie, mode, functions), SOURCE, cookie);
}

STAND_IN(FILE *, fmemopen, void *buffer, size_t size, const char *mode) {
  return keep_in_stream(fmemopen(buffer, size, mode), SOURCE, buffer);
}

STAND_IN(FILE *, open_memstream, char **text, size_t *size) {
  return keep_in_stream(keep_in_stream(open_memstream(text, size), SOURCE, text), SIZE, size);
}

STAND_IN(FILE *, open_wmemstream, wchar_t **text, size_t *size) {
  return keep_in_stream(keep_in_stream(open_wmemstream(text, size), SOURCE, text), SIZE, size);
}

/* Once it is closed, another thread may open a stream at its address. So the stack takes over. */
static int close_stream(FILE *stream, int (*close)(FILE *)) {
  void *volatile held[STREAM_KEYS];
  for (uintptr_t key = 0; key < STREAM_KEYS; key++)
    held[key] = stream ? stop_keeping(stream, key) : NULL;
  int result = close(stream);
  for (size_t key = 0; key < STREAM_KEYS; key++)
    held[key] = NULL;
  return held[0] ? EOF : result;
}

STAND_IN(int, fclose, FILE *stream) {
  return close_stream(stream, fclose);
}

STAND_IN(int, pclose, FILE *stream) {
  return close_stream(stream, pclose);
}

/* Both copy the program's own `environ` to malloc memory. */
STAND_IN(int, setenv, const char *name, const char *value, int replaces) {
  keep_for_ever(environ);
  return setenv(name, value, replaces);
}

STAND_IN(int, putenv, char *text) {
  keep_for_ever(environ);
  keep_for_ever(text);
  return putenv(text);
}

STAND_IN(int, on_exit, void (*function)(int, void *), void *argument) {
  keep_for_ever(argument);
  return on_exit(function, argument);
}

STAND_IN(char *, initstate, unsigned seed, char *state, size_t size) {
  keep_for_ever(state);
  return initstate(seed, state, size);
}

STAND_IN(char *, setstate, char *state) {
  keep_for_ever(state);
  return setstate(state);
}

STAND_IN(void, openlog, const char *name, int options, int facility) {
  if (name)
    keep(&latest, (uintptr_t)openlog, name);
  openlog(name, options, facility);
}

STAND_IN(char *, strtok, char *text, const char *separators) {
  if (text)
    keep(&latest, (uintptr_t)strtok, text);
  return strtok(text, separators);
}

STAND_IN(int, timer_create, clockid_t clock, struct sigevent *event, timer_t *timer) {
  void *value = event ? event->sigev_value.sival_ptr : NULL;
  int result = timer_create(clock, event, timer);
  if (result == 0)
    keep(&timers, (uintptr_t)*timer, value);
  return result;
}

STAND_IN(int, timer_delete, timer_t timer) {
  void *volatile value = stop_keeping(&timers, (uintptr_t)timer);
  int result = timer_delete(timer);
  (void)value;
  return result;
}

/* A file that is closed keeps its value until its number is used there again. */
STAND_IN(int, epoll_ctl, int set, int operation, int file, struct epoll_event *event) {
  void *value = operation != EPOLL_CTL_DEL && event ? event->data.ptr : NULL;
  int result = epoll_ctl(set, operation, file, event);
  if (result == 0)
    keep((void *)((uintptr_t)set + 1), (uintptr_t)file, value); /* no other owner is so low */
  return result;
}

/* The program may write an entry later, so its memory is scanned. */
STAND_IN(ENTRY *, hsearch, ENTRY item, ACTION action) {
  ENTRY *entry = hsearch(item, action);
  if (entry && action == ENTER)
    keep_memory(&hash_table, entry, sizeof *entry);
  __asm__ volatile("" : : "g"(item.key), "g"(item.data));
  return entry;
}

STAND_IN(int, hsearch_r, ENTRY item, ACTION action, ENTRY **entry, struct hsearch_data *table) {
  int is_found = hsearch_r(item, action, entry, table);
  if (is_found && action == ENTER)
    keep_memory(table->table, *entry, sizeof **entry);
  __asm__ volatile("" : : "g"(item.key), "g"(item.data));
  return is_found;
}

STAND_IN(void, hdestroy, void) {
  release_all_of(&hash_table);
  hdestroy();
}

STAND_IN(void, hdestroy_r, struct hsearch_data *table) {
  if (table && table->table)
    release_all_of(table->table);
  hdestroy_r(table);
}

/* glibc's. The program may write the key later, so its memory is scanned. */
struct tree_node {
  const void *key;
  uintptr_t left, right; /* the low bit of the first is a colour */
};

static struct tree_node *left_of(const struct tree_node *node) {
  return (struct tree_node *)(node->left & ~(uintptr_t)1);
}

STAND_IN(void *, tsearch, const void *key, void **root, __compar_fn_t compare) {
  struct tree_node *node = tsearch(key, root, compare);
  if (node && node->key == key)
    keep_memory(&trees, node, sizeof node->key);
  __asm__ volatile("" : : "g"(key));
  return node;
}

/* A node with two children takes the key of the next, and that one is freed. */
STAND_IN(void *, tdelete, const void *key, void **root, __compar_fn_t compare) {
  struct tree_node *found = tfind(key, root, compare), *freed = found;
  if (!found)
    return NULL;
  if (left_of(found) && found->right)
    for (freed = (struct tree_node *)found->right; left_of(freed);)
      freed = left_of(freed);
  const void *volatile held = freed->key;
  stop_keeping(&trees, (uintptr_t)freed);
  void *parent = tdelete(key, root, compare);
  (void)held;
  return parent;
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree is balanced */
STAND_IN(void, tdestroy, void *root, __free_fn_t free_key) {
  struct tree_node *node = root;
  if (!node)
    return;
  g1wb_gc_tdestroy_(left_of(node), free_key);
  g1wb_gc_tdestroy_((void *)node->right, free_key);
  const void *volatile held = node->key;
  stop_keeping(&trees, (uintptr_t)node);
  node->left = node->right = 0;
  tdestroy(node, free_key);
  (void)held;
}
