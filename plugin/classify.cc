/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "classify.h"

#include "annotations.h"
#include "arguments.h"

namespace g1wb {

reason classify(const write &store, barrier_side side, bool raw, const source_view &source) {
  if (source.is_automatic(store.lvalue))
    return REMOVED_AUTOMATIC;
  if (raw)
    return SUPPRESSED_RAW_STORE;
  if (annotation(cfun->decl, ATTR_NO_BARRIER) || annotation(cfun->decl, ATTR_HOOK))
    return SUPPRESSED_FUNCTION;
  if (options.barrier == BARRIER_NONE)
    return SUPPRESSED_BARRIER_NONE;
  if (side == POST_WRITE && store.no_pointer)
    return REMOVED_NULL;
  return NEEDS_BARRIER;
}

std::vector<slot> individual_slots(const write &store, barrier_side side) {
  std::vector<slot> slots;
  slot_layout layout = layout_of(store.type);
  HOST_WIDE_INT size = tree_fits_shwi_p(store.size) ? tree_to_shwi(store.size) : -1;

  /* A hook may follow the value it is given, so it gets only words that are surely references. */
  if (options.barrier == BARRIER_HOOK && (!store.exact || layout.in_union || store.in_union))
    return slots;
  if (!store.exact && store.value)
    return {{0, ptr_type_node, ""}};
  if (!store.exact || (store.in_union && side == PRE_WRITE))
    return slots;

  HOST_WIDE_INT stride = int_size_in_bytes(store.type);
  if (size <= 0 || stride <= 0 || size % stride || (layout.flexible && size != stride) ||
      size / stride >= MANY_SLOTS || size / stride * layout.count >= MANY_SLOTS)
    return slots;
  for (HOST_WIDE_INT i = 0; i < size / stride; i++)
    list_slots(store.type,
               {i * stride, store.type, size == stride ? "" : "[" + std::to_string(i) + "]"},
               &slots);
  return slots;
}

} // namespace g1wb
