/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The interface of a kind of barrier, which `barrier=NAME` chooses. The stages ask the chosen kind
   what it needs, and none of them tests for a name.

   A kind is one file in plugin/kinds/, which derives a class and defines one object of it. That
   object registers itself. docs/internals/architecture.md has a whole example. */
#ifndef G1WB_BASE_BARRIER_KIND_H
#define G1WB_BASE_BARRIER_KIND_H

#include "base/verdict.h"

namespace g1wb {

/* Stages before mark/ include this header too, and need only the names of these. */
struct write;          /* mark/write.h */
class barrier_builder; /* mark/barrier-builder.h */

class barrier_kind {
public:
  explicit barrier_kind(const char *name);
  virtual ~barrier_kind() = default;

  const char *name() const {
    return m_name;
  }

  /* Adds the barrier on one side of one write. BUILDER has the write, and takes the code. */
  virtual void add_barrier(barrier_builder *builder) const = 0;

  /* Whether add_barrier is to be called for this SIDE of STORE. No kind is asked about a write that
     mark/classify.cc rules out: one to a local, one that the user has suppressed, or the
     POST_WRITE side of `n->next = NULL`. */
  virtual bool covers(const write &, barrier_side side) const {
    return side == POST_WRITE || has_pre_write_barrier();
  }

  /* Whether it needs the value that a write overwrites. Then `memset(p, 0, n)` matters too.
     satb=on is refused if this is false. */
  virtual bool has_pre_write_barrier() const {
    return false;
  }

  /* Whether it is safe on bytes that may be anything. If not, a `memcpy(to, from, n)` whose types
     show no reference is not offered to it, and the user is warned where references get there. */
  virtual bool takes_any_bytes() const {
    return true;
  }

  /* Code in GENERIC that tells the collector of SIZE bytes at BEGIN, which may be written with no
     barrier from now on. If there is a CALLEE, that holds only if it turns out to have been built
     without the plugin. Null if the collector cannot be told. */
  virtual tree exposure(tree /*begin*/, tree /*size*/, tree /*callee*/) const {
    return NULL_TREE;
  }

  /* The same for a G1WB_ROOTS struct at BEGIN, which may turn out to lie in the heap. */
  virtual tree exposure_of_roots(tree /*begin*/, tree /*size*/) const {
    return NULL_TREE;
  }

  /* The same for a pointer to a type that needs more ALIGNMENT than malloc gives. */
  virtual tree exposure_of_aligned(tree /*begin*/, tree /*alignment*/) const {
    return NULL_TREE;
  }

  /* Whether exposure gives code. */
  virtual bool takes_exposures() const {
    return false;
  }

  /* Whether it works on an unedited runtime, from a description. */
  virtual bool takes_description() const {
    return false;
  }

  /* Whether it adds the markers of mark/marker.h, so that optimize/ and lower/ have work to do. */
  virtual bool uses_markers() const {
    return false;
  }

  /* Whether optimize/ may remove its barriers on new objects. mark/ then notes each call of a
     G1WB_YOUNG_ALLOC function. */
  virtual bool spares_young_objects() const {
    return false;
  }

  /* Whether it calls the program's G1WB_HOOK functions. Then it adds hook markers, slots of
     different hook sets must not be mixed up, and the program may be linked without the runtime. */
  virtual bool calls_hooks() const {
    return false;
  }

  /* Whether the user has turned barriers off. */
  virtual bool is_off() const {
    return false;
  }

private:
  const char *m_name;
};

/* In the order of their names. */
const std::vector<const barrier_kind *> &all_barrier_kinds();

} // namespace g1wb

#endif
