/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "mark/classify.h"

#include "base/arguments.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

/* -1 if it is not a constant. */
HOST_WIDE_INT size_of(const write &store) {
  return tree_fits_shwi_p(store.size) ? tree_to_shwi(store.size) : -1;
}

/* The slots in SIZE bytes at OFFSET of TYPE, by their offsets in those bytes. None if there are
   many, or if only part of one is there. */
std::vector<slot> few_whole_slots(tree type, HOST_WIDE_INT offset, HOST_WIDE_INT size) {
  std::vector<slot> slots = slots_within(type, offset, size);
  for (slot &one : slots) {
    one.offset -= offset;
    if (slots.size() >= MANY_SLOTS || one.offset < 0 || one.offset + word_size() > size)
      return {};
  }
  return slots;
}

} // namespace

reason classify_function() {
  if (annotation(cfun->decl, ATTR_NO_BARRIER) || annotation(cfun->decl, ATTR_HOOK))
    return SUPPRESSED_FUNCTION;
  return options.barrier == BARRIER_NONE ? SUPPRESSED_BARRIER_NONE : NEEDS_BARRIER;
}

reason classify(const write &store, barrier_side side, bool raw, const source_view &source) {
  if (source.is_automatic(store.lvalue))
    return REMOVED_AUTOMATIC;
  if (raw)
    return SUPPRESSED_RAW_STORE;
  if (classify_function() != NEEDS_BARRIER)
    return classify_function();
  if (store.opted_out)
    return SUPPRESSED_UNCHECKED;
  if (side == POST_WRITE && store.no_pointer)
    return REMOVED_NULL;
  return NEEDS_BARRIER;
}

std::vector<slot> individual_slots(const write &store, barrier_side side) {
  const pointee &place = store.slots;
  if (options.barrier == BARRIER_HOOK) {
    /* A hook may follow the value it is given, so it gets only words that are surely references.
       What an untyped copy overwrites may be anything. */
    if (place.where != WITHIN || layout_of(place.type).in_union || store.in_union ||
        (store.untyped && side == PRE_WRITE))
      return {};
  } else if (place.where == NEAR && store.value) {
    return {{0, ptr_type_node, "", false}};
  } else if (store.in_union && side == PRE_WRITE) {
    return {};
  } else if (place.where == ELEMENTS && is_slot_type(place.type)) {
    return slots_as_array(store); /* that is every word, so whatever is there is covered */
  }
  if (place.where != WITHIN || size_of(store) <= 0)
    return {};
  return few_whole_slots(place.type, place.offset, size_of(store));
}

std::vector<slot> slots_as_array(const write &store) {
  tree element = store.slots.stated;
  HOST_WIDE_INT size = size_of(store);
  HOST_WIDE_INT stride = element ? int_size_in_bytes(element) : -1;
  if (size <= 0 || stride <= 0 || size % stride || (layout_of(element).flexible && size != stride))
    return {};
  return few_whole_slots(size == stride ? element : build_array_type_nelts(element, size / stride),
                         0, size);
}

} // namespace g1wb
