/* SPDX-License-Identifier: MIT */
/* catalogue FILE...: writes a snapshot of a heap with one of everything to each file. */
#include <g1wb/gc.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined PLAIN
#define NEW(type) ((type *)g1wb_gc_malloc(sizeof(type)))
#elif defined TYPED
#define NEW(type) G1WB_NEW(type)
#else
#define NEW(type) ((type *)g1wb_gc_alloc(sizeof(type)))
#endif

/* They have one layout, so that one `trace` serves them all. */
#define KIND(name, member)                                                                         \
  struct name {                                                                                    \
    long number;                                                                                   \
    void *G1WB_REF member;                                                                         \
  }
KIND(shelf, first_book);
KIND(book, sequel);
KIND(café, $menu);
KIND(pinned, unused);
KIND(note, unused);
KIND(receipt, unused);
KIND(garbage, unused);
KIND(visitor, unused);

struct {
  int count;
  struct shelf *G1WB_REF shelves[3];
} library;
struct g1wb_gc_ephemeron *G1WB_REF notes;
struct café *G1WB_REF corner;
_Thread_local struct visitor *G1WB_REF guest;

__attribute__((unused)) static void trace(void *object, g1wb_gc_visitor *visit, void *data) {
  visit((void **)((char *)object + sizeof(long)), data);
}

static void ignore(void *object, void *data) {
  (void)object, (void)data;
  abort();
}

static void *fill(void *unused) {
  struct shelf *shelf = library.shelves[2] = NEW(struct shelf);
  for (int i = 0; i < 1000; i++) {
    struct book *book = NEW(struct book);
    book->sequel = shelf->first_book;
    shelf->first_book = book;
    NEW(struct garbage)->number = i;
  }
  corner = NEW(struct café);
  corner->$menu = g1wb_gc_alloc_bytes(1 << 20);
  notes = g1wb_gc_ephemeron_new(corner, NEW(struct note));
  g1wb_gc_pin(NEW(struct pinned));
  g1wb_gc_finalize_later(corner, ignore, NEW(struct receipt));
  return unused;
}

static void *fill_apart(void *unused) {
  pthread_t thread;
  pthread_create(&thread, NULL, fill, NULL);
  pthread_join(thread, NULL);
  return unused;
}

int main(int argc, char **argv) {
#if !defined PLAIN && !defined TYPED
  g1wb_gc_init(&(struct g1wb_gc_config){.trace = trace});
#endif
  pthread_setname_np(pthread_self(), "a \"name\"\\\n\xff\xc3\xa9");
  g1wb_gc_blocking(fill_apart, NULL);
  guest = NEW(struct visitor);
  for (int i = 1, error; i < argc; i++)
    if ((error = g1wb_gc_write_snapshot(argv[i])))
      return printf("%s\n", strerror(error)) > 0;
}
