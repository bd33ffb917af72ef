/* SPDX-License-Identifier: MIT */
/* Objects in the collected heap, each with a twin in malloc memory that says what it should hold.
 */
#ifndef MODEL_H
#define MODEL_H

#include <g1wb/gc.h>

#include <stdatomic.h>
#include <stdbool.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
_Noreturn void fail(const char *file, int line, const char *condition);

/* Null, an odd number, or an object's address with any of TAGS. */
typedef uintptr_t G1WB_REF value;
#define TAGS (sizeof(value) == 8 ? (uintptr_t)UINT64_C(0xfffc000000000006) : 6)

enum kind { TRACED, SLOTS, BYTES };

/* All kinds begin alike. The slots of a TRACED object past `used` are stale, and are not traced. */
struct object {
  uintptr_t twin; /* plus 1 */
  uintptr_t used; /* doubled, plus 1 */
  value slots[];
};

struct twin {
  enum kind kind;
  size_t capacity, used;
  unsigned visit;
  bool has_finalizer;
  atomic_bool is_finalized;
  struct twin *slots[];
};

extern atomic_long finalizers_added, finalizers_run;

void trace_object(void *object, g1wb_gc_visitor *visit, void *data);
void trace_part_of_object(void *object, void *begin, void *end, g1wb_gc_visitor *visit, void *data);
int is_tagged_reference(uintptr_t word);

/* Null if the heap is full. */
struct object *new_object(enum kind kind, size_t capacity);
void add_finalizer(struct object *object);
void set_used(struct object *object, size_t used);

struct twin *twin_of(const struct object *object);

/* The object that a slot refers to, or null. It fails if the twin says otherwise. */
struct object *checked_slot(const struct object *object, size_t index);

/* Compares all that can be reached with the twins, and gives the twins the number VISIT. */
void check_reachable(struct object *root, unsigned visit);

#endif
