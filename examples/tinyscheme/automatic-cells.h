/* SPDX-License-Identifier: MIT */
/* TinyScheme's cells as plain C, or typed, for which `prepare` changes the first line of code. It
   includes this in scheme.c, in the place of its own allocator and collector. */
#ifndef CELLS_H
#define CELLS_H

#define NEW(type, count) g1wb_gc_malloc((count) * sizeof(type))

static void *or_exit(void *object) {
  if (!object) {
    fputs("scheme: the heap is full\n", stderr);
    exit(EXIT_FAILURE);
  }
  return object;
}

/* The two operands were there to be kept alive. The stack does that now. */
__attribute__((always_inline)) static inline pointer get_cell(scheme *sc, pointer first,
                                                              pointer second) {
  return or_exit(NEW(struct cell, 1));
}

/* A vector is a cell with the length, followed by pairs that hold two elements each. */
static pointer get_vector_object(scheme *sc, int length, pointer element) {
  pointer vector = or_exit(length < 0 ? NULL : NEW(struct cell, 1 + ((size_t)length + 1) / 2));
  typeflag(vector) = T_VECTOR | T_ATOM;
  set_num_integer(vector);
  ivalue_unchecked(vector) = length;
  fill_vector(vector, element);
  return vector;
}

static void close_port(void *cell) {
  if (is_port(cell))
    finalize_cell(NULL, cell);
}

static void watch_port(pointer cell) {
  if (g1wb_gc_finalize(cell, close_port) != 0)
    or_exit(NULL);
}

/* What is left of the old collector's interface. */

static void gc(scheme *sc, pointer first, pointer second) {
  g1wb_gc_collect();
}

static int alloc_cellseg(scheme *sc, int count) {
  return count;
}

static pointer reserve_cells(scheme *sc, int count) {
  return sc->T;
}

#endif
