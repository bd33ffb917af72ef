/* SPDX-License-Identifier: MIT */
/* TinyScheme's cells, with `trace` and `roots`. `prepare` includes this in scheme.c, in the place
   of its own allocator and collector. It serves one interpreter at a time. */
#ifndef CELLS_H
#define CELLS_H

static scheme *interpreter;
static struct cell constant_NIL, constant_HASHT, constant_HASHF, constant_EOF_OBJ, constant_sink;

/* A vector is a cell with the length, followed by pairs that hold two elements each. */
static long pairs_in_vector(long length) {
  return (length + 1) / 2;
}

static void trace_vector(void *object, void *begin, void *end, g1wb_gc_visitor *visit, void *data) {
  struct cell *pairs = (struct cell *)object + 1;
  struct cell *last = pairs + pairs_in_vector(ivalue_unchecked(pairs - 1));
  struct cell *pair = pairs + ((char *)begin - (char *)pairs) / (long)sizeof *pair;
  for (pair = pair < pairs ? pairs : pair; pair < last && (void *)pair < end; pair++)
    G1WB_VISIT_SLOTS(&pair->_object._cons, visit, data);
}

/* A cell is a union, so its flags choose the member. A new one is zero, which reads as a pair. */
static void trace_cell(void *object, g1wb_gc_visitor *visit, void *data) {
  pointer cell = object;
  if (!is_atom(cell))
    G1WB_VISIT_SLOTS(&cell->_object._cons, visit, data);
  else if (is_string(cell))
    G1WB_VISIT_SLOTS(&cell->_object._string, visit, data);
  else if (is_vector(cell))
    trace_vector(cell, cell, cell + 1 + pairs_in_vector(ivalue_unchecked(cell)), visit, data);
}

static void visit_registers(g1wb_gc_visitor *visit, void *data) {
  if (interpreter)
    G1WB_VISIT_SLOTS(interpreter, visit, data);
}

static void *or_exit(void *object) {
  if (!object) {
    fputs("scheme: the heap is full\n", stderr);
    exit(EXIT_FAILURE);
  }
  return object;
}

/* The two operands were there to be kept alive. The stack does that now.

   Inlined early, it shows the plugin that `cons` stores into a young cell. Those barriers are then
   gone before GCC decides where `cons` is small enough to inline. */
__attribute__((always_inline)) static inline pointer get_cell(scheme *sc, pointer first,
                                                              pointer second) {
  return or_exit(g1wb_gc_alloc(sizeof(struct cell)));
}

static pointer get_vector_object(scheme *sc, int length, pointer element) {
  size_t cells = 1 + (size_t)pairs_in_vector(length);
  size_t size;
  pointer vector = or_exit(length < 0 || __builtin_mul_overflow(cells, sizeof(struct cell), &size)
                               ? NULL
                               : g1wb_gc_alloc(size));
  typeflag(vector) = T_VECTOR | T_ATOM;
  set_num_integer(vector);
  ivalue_unchecked(vector) = length;
  fill_vector(vector, element);
  return vector;
}

/* The characters of a string: those of TEXT, or else FILL. */
static char *new_text(scheme *sc, int length, const char *text, char fill) {
  char *characters = or_exit(g1wb_gc_alloc_bytes((size_t)length + 1));
  if (text)
    strncpy(characters, text, (size_t)length);
  else
    memset(characters, fill, (size_t)length);
  characters[length] = '\0';
  return characters;
}

/* A port is in malloc memory. One that reads or writes a string points into its characters. */
static char *characters_behind(pointer cell) {
  port *state = cell->_object._port;
  return state->kind & port_string ? state->rep.string.start : NULL;
}

/* A port may outlive its interpreter. Closing it needs only the function that frees. */
static scheme port_owner;

static void close_port(void *cell) {
  if (is_port(cell)) {
    g1wb_gc_unpin(characters_behind(cell));
    finalize_cell(&port_owner, cell);
  }
}

static void watch_port(pointer cell) {
  g1wb_gc_pin(characters_behind(cell)); /* it refuses what is not in the heap */
  if (g1wb_gc_finalize(cell, close_port) != 0)
    or_exit(NULL);
}

static int open_interpreter(scheme *sc, func_dealloc release) {
  static const struct g1wb_gc_config config = {
      .trace = trace_cell, .trace_part = trace_vector, .roots = visit_registers};
  if (interpreter || (!port_owner.free && g1wb_gc_init(&config) != 0))
    return 0;
  port_owner.free = release;
  interpreter = memset(sc, 0, sizeof *sc);
  return 1;
}

static void close_interpreter(void) {
  interpreter = NULL;
  g1wb_gc_collect();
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
