/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every way in which a statement of high GIMPLE can write a reference, in one form. */
#ifndef G1WB_MARK_WRITES_H
#define G1WB_MARK_WRITES_H

#include "front/pointees.h"
#include "mark/source-view.h"
#include "types/library-calls.h"

namespace g1wb {

/* One stretch of memory that is written. Expressions are GENERIC. */
struct write {
  tree lvalue;  /* what the source wrote to, or into */
  tree address; /* of the first byte */
  tree size;    /* in bytes */
  /* The type that holds the slots, and how the bytes lie in it. It is void if that is unknown. */
  pointee slots;
  bool untyped;    /* a copy whose destination shows no reference; any type is the source's */
  bool opted_out;  /* the user has asked for no barrier on it */
  bool in_union;   /* slots of other members may be overwritten too */
  bool misaligned; /* more than TYPE says */
  bool atomic;
  bool no_pointer; /* zeros, a fill byte or a floating-point value */
  tree value;      /* the word that is stored, if one word is; null if it must be read back */
  tree origin;     /* the address of the memory that is copied, if any is */
  /* If not null, the write happens only if this function pointer is memcpy or memmove. */
  tree callee;
  /* If not null, the write happened only if the call's result compares so with OUTCOME. */
  tree outcome;
  tree_code comparison;
};

/* Whether the first byte of STORE is the first of an object of its type. */
inline bool begins_an_object(const write &store) {
  return store.slots.where != NEAR && store.slots.offset == 0;
}

/* The writes of STATEMENT that may touch a slot. */
std::vector<write> writes_of(gimple *statement, const source_view &source);

/* Whether STATEMENT calls a library function that writes; if so, *MATCH describes it. */
bool calls_writer(const gimple *statement, writer_call *match);

/* The same as writes_of for `#pragma omp atomic`, which is two statements. */
std::vector<write> writes_of_omp_atomic(gomp_atomic_load *load, const source_view &source);

} // namespace g1wb

#endif
