/* SPDX-License-Identifier: MIT */
/* Hashes and ephemerons, which both ask what object a reference is to. */
#include "gc/inspect/traps.h"
#include "gc/trace/waiters.h"
#include "members.h"

/* The caller's reference keeps its object in place. With a start bit there, it needs no lock. */
static char *object_of(const void *reference) {
  size_t offset = offset_in_heap((word)reference), granule = offset / GRANULE;
  if (!has_started)
    return NULL;
  if (offset >= heap.size) {
    check_for_trap(reference);
    return NULL;
  }
  if (peek(&block_of(granule)->starts) & bit_of(granule) && read_header(address_of(granule)))
    return address_of(granule);
  lock_heap();
  char *object = find_object(reference);
  unlock_heap();
  return object;
}

/* Each step can be undone, so different numbers give different hashes. */
static size_t mixed(size_t number) {
  for (int round = 0; round < 3; round++)
    number = (number ^ number >> WORD_BITS / 2) * (size_t)UINT64_C(0x9e3779b97f4a7c15);
  return number ^ number >> WORD_BITS / 2;
}

size_t g1wb_gc_hash(void *reference) {
  if (!is_ready())
    check_may_call(__func__);
  void *volatile held = reference;
  char *object = object_of(held);
  return mixed(object ? ~(size_t)identity_of(object) : (size_t)held);
}

struct g1wb_gc_ephemeron *g1wb_gc_ephemeron_new(void *key, void *value) {
  void *volatile held[] = {key, key ? value : NULL}; /* on the stack, where they stay in place */
  struct g1wb_gc_ephemeron *ephemeron = g1wb_gc_alloc_slowly_(
      sizeof *ephemeron, EPHEMERON | LAST_STREAM << G1WB_GC_STREAM_SHIFT_, NULL, 0);
  if (!ephemeron || !prepare_for_waiters())
    return NULL;
  /* In this order, since it may have become old, and a marker may be reading it. */
  __atomic_store_n(&ephemeron->key, held[0], __ATOMIC_RELAXED);
  __atomic_store_n(&ephemeron->has_object, object_of(held[0]) != NULL, __ATOMIC_RELEASE);
  __atomic_store_n(&ephemeron->value, held[1], __ATOMIC_RELEASE);
  g1wb_post_range(ephemeron, sizeof *ephemeron);
  held[0] = held[1] = NULL;
  return ephemeron;
}

static const struct g1wb_gc_ephemeron *checked(const void *reference, const char *function) {
  if (!is_ready())
    check_may_call(function);
  const char *object = object_of(reference);
  if (!object || layout_number_of(object) != EPHEMERON)
    die("%s was given %p, which is no ephemeron", function, reference);
  return (const struct g1wb_gc_ephemeron *)object;
}

void *g1wb_gc_ephemeron_key(struct g1wb_gc_ephemeron *ephemeron) {
  return checked(ephemeron, __func__)->key;
}

void *g1wb_gc_ephemeron_value(struct g1wb_gc_ephemeron *ephemeron) {
  return checked(ephemeron, __func__)->value;
}
