/* SPDX-License-Identifier: MIT */
/* What a language's runtime asks of the collector, together: file objects that close themselves, a
   weak-keyed table that notes something about each, and generators that read them on coroutines.
   The loop drops most generators halfway, and never closes a file.

     g1wb-gcc --gc=typed -O2 runtime-services.c && ./a.out runtime-services.c [SNAPSHOT] */
#include <g1wb/gc.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

static void need(bool has_worked, const char *what) {
  if (!has_worked) {
    perror(what);
    exit(EXIT_FAILURE);
  }
}

/* A file object. */

struct file {
  FILE *stream;
};
static int open_files;

static void close_file(void *object, void *count) {
  fclose(((struct file *)object)->stream);
  --*(int *)count;
}

/* A process has few descriptors, so each counts for more than its buffer. */
static struct file *open_file(const char *path) {
  enum { WORTH_OF_A_FILE = 64 << 10 };
  struct file *file = G1WB_NEW(struct file);
  need(file && (file->stream = fopen(path, "r")), path);
  open_files++;
  need(g1wb_gc_finalize_later(file, close_file, &open_files) == 0 &&
           g1wb_gc_set_outside_size(file, WORTH_OF_A_FILE) == 0,
       path);
  return file;
}

/* A table whose entries go with their keys, even if a value refers to its key. */

enum { BUCKETS = 64 };
typedef struct entry *G1WB_REF entry;
struct entry {
  struct g1wb_gc_ephemeron *G1WB_REF pair;
  entry next;
};
static entry buckets[BUCKETS];

/* It unlinks the dead entries that it passes. */
static void *look_up(void *key) {
  for (entry *link = &buckets[g1wb_gc_hash(key) % BUCKETS]; *link;) {
    const void *own = g1wb_gc_ephemeron_key((*link)->pair);
    if (own == key)
      return g1wb_gc_ephemeron_value((*link)->pair);
    if (own)
      link = &(*link)->next;
    else
      *link = (*link)->next;
  }
  return NULL;
}

static void insert(void *key, void *value) {
  entry added = G1WB_NEW(struct entry), *first = &buckets[g1wb_gc_hash(key) % BUCKETS];
  need(added && (added->pair = g1wb_gc_ephemeron_new(key, value)), "an entry");
  added->next = *first;
  *first = added;
}

struct progress {
  struct file *G1WB_REF file;
  int lines;
};

static struct progress *progress_of(struct file *file) {
  struct progress *progress = look_up(file);
  if (!progress) {
    need((progress = G1WB_NEW(struct progress)), "a note");
    progress->file = file;
    insert(file, progress);
  }
  return progress;
}

/* A generator of a file's lines. Its stack is an object, and dies with it. */

struct generator {
  ucontext_t own, *caller;
  struct file *G1WB_REF file;
  char *G1WB_REF line;
};
static struct generator *G1WB_REF starting;

static void generate_lines(void) {
  struct generator *self = starting;
  starting = NULL;
  for (char text[200];; swapcontext(&self->own, self->caller)) {
    self->line = NULL;
    if (fgets(text, sizeof text, self->file->stream)) {
      size_t size = strlen(text) + 1;
      need((self->line = g1wb_gc_alloc_bytes(size)), "a line");
      memcpy(self->line, text, size);
      progress_of(self->file)->lines++;
    }
  }
}

static const char *next_line(struct generator *generator) {
  ucontext_t here;
  generator->caller = &here;
  swapcontext(&here, &generator->own);
  return generator->line;
}

static struct generator *lines_of(struct file *file) {
  enum { STACK_SIZE = 64 << 10 };
  struct generator *volatile generator = starting = G1WB_NEW(struct generator);
  need(generator && getcontext(&generator->own) == 0, "a generator");
  generator->file = file;
  need((generator->own.uc_stack.ss_sp = g1wb_gc_alloc_bytes(STACK_SIZE)), "a stack");
  generator->own.uc_stack.ss_size = STACK_SIZE;
  makecontext(&generator->own, generate_lines, 0);
  return generator;
}

int main(int argc, char **argv) {
  if (argc < 2)
    return fputs("usage: runtime-services FILE [SNAPSHOT]\n", stderr), EXIT_FAILURE;
  struct generator *kept = lines_of(open_file(argv[1]));
  next_line(kept);
  int most_open = 0;
  for (int i = 0; i < 3000; i++) {
    next_line(lines_of(open_file(argv[1])));
    most_open = open_files > most_open ? open_files : most_open;
    g1wb_gc_run_finalizers(); /* here the runtime's own state is whole */
  }
  while (next_line(kept)) {
  }
  printf("%d lines, and at most %d of 3001 files open\n", progress_of(kept->file)->lines,
         most_open);
  if (argc > 2 && g1wb_gc_write_snapshot(argv[2]) != 0)
    fprintf(stderr, "cannot write %s\n", argv[2]);
  g1wb_gc_run_all_finalizers();
  printf("%d open at the end\n", open_files);
}
