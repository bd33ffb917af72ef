/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses between markers for single slots and one for a range, and fills in their settings. */
#include "kinds/marker-kind.h"

#include "base/arguments.h"
#include "base/runtime-symbols.h"
#include "mark/barrier-builder.h"
#include "report/report.h"
#include "types/slots.h"

namespace g1wb {

namespace {

/* The slots that get a marker each. If there are none, the write gets one for its range. */
std::vector<written_slot> individual_slots(const barrier_builder &builder) {
  const write &store = builder.store;
  /* `u->bits = word`, in a union with a reference. */
  if (store.slots.where == NEAR && store.value)
    return {{ptr_type_node, 0, store.where}};
  /* `u->pair = *other` overwrites the slots of u's other members, wherever those are. */
  if (store.in_union && builder.side == PRE_WRITE)
    return {};
  /* memcpy(slots, from, 2 * sizeof(ref)) need not be to an array. But each of its words gets a
     marker, so whatever is there is covered. */
  if (store.slots.where == ELEMENTS && is_slot_type(store.slots.type))
    return slots_as_array(store, builder.source);
  return certain_slots(store, builder.source);
}

/* Under gc=plain, `text[i] = byte` dirties its card as a store of a whole word would. */
bool is_piece_of_word(const barrier_builder &builder) {
  const write &store = builder.store;
  return options.gc == GC_PLAIN && options.tune == TUNE_FAST && builder.side == POST_WRITE &&
         store.untyped && is_gimple_assign(store.where.statement) && tree_fits_shwi_p(store.size) &&
         IN_RANGE(tree_to_shwi(store.size), 1, word_size()) &&
         get_object_alignment(store.lvalue) >= tree_to_uhwi(store.size) * BITS_PER_UNIT;
}

/* Under gc=, a store of a plain pointer. G1WB_FORBID_BARRIER allows it, as it does an untyped copy.
 */
bool is_ambiguous(const write &store) {
  viewing_slots view(REFERENCES_ONLY);
  return options.gc && !holds_references(store.slots.type);
}

marker_shape shape_of_range(const barrier_builder &builder) {
  if (builder.is_misaligned())
    return PACKED_RANGE;
  return VOID_TYPE_P(builder.store.slots.type) ? UNTYPED_RANGE : ALIGNED_RANGE;
}

const marker_kind the_g1_kind("g1", true), the_card_kind("card", false);

} // namespace

void marker_kind::add_barrier(barrier_builder *builder) const {
  tree unknown = build_all_ones_cst(ptr_type_node);
  if (is_piece_of_word(*builder)) { /* tune=fast does not look at the value */
    marker_settings settings = settings_for(*builder, ONE_SLOT);
    settings.misaligned = settings.may_be_unaligned = false;
    builder->add(build_marker(settings, builder->address(), unknown,
                              open_site(builder->store.where, builder->side)));
    return;
  }
  std::vector<written_slot> slots = individual_slots(*builder);
  for (const written_slot &slot : slots) {
    /* The pre-write barrier loads the old value itself, and only while marking is active. */
    marker_settings settings = settings_for(*builder, ONE_SLOT);
    settings.rereads =
        builder->side == POST_WRITE && !builder->store.value && !builder->store.atomic;
    tree value = builder->side == PRE_WRITE ? null_pointer_node
                 : settings.rereads         ? unknown
                                            : builder->value_of(slot);
    builder->add(build_marker(settings, builder->address_of(slot), value,
                              open_site(slot.where, builder->side)));
  }
  if (slots.empty())
    builder->add(build_marker(settings_for(*builder, shape_of_range(*builder)), builder->address(),
                              builder->snapshot(builder->store.size),
                              open_site(builder->store.where, builder->side)));
}

marker_settings marker_kind::settings_for(const barrier_builder &builder,
                                          marker_shape shape) const {
  const write &store = builder.store;
  marker_settings settings = {};
  settings.region_shift = options.region_shift;
  settings.card_shift = options.card_shift;
  settings.queue = m_enqueues_cards;
  settings.region_filter = options.region_filter;
  /* heap-check=off promises that `p->next` is in the heap. It says nothing of `global.next`. */
  settings.heap_check = options.heap_check || DECL_P(get_base_address(store.lvalue));
  settings.stub = options.slow_path == SLOW_PATH_STUB;
  settings.elide = options.elide;
  settings.fast = options.tune == TUNE_FAST;
  settings.keeps_object = options.gc != GC_OFF;
  settings.side = builder.side;
  settings.shape = shape;
  settings.misaligned = builder.is_misaligned();
  settings.may_be_unaligned = settings.misaligned || store.untyped;
  settings.untyped =
      shape == ONE_SLOT && !options.gc ? false : store.untyped || is_ambiguous(store);
  /* Under region-filter=off a reference may be compressed, and look like no address. */
  settings.only_heap_values = store.untyped && slots_need_annotation() && options.region_filter;
  return settings;
}

tree marker_kind::exposure(tree begin, tree size, tree callee) const {
  return runtime::g1wb_expose.call({begin, size, callee ? callee : null_pointer_node});
}

tree marker_kind::exposure_of_roots(tree begin, tree size) const {
  return runtime::g1wb_expose_roots.call({begin, size});
}

tree marker_kind::exposure_of_aligned(tree begin, tree alignment) const {
  return options.satb || options.gc ? runtime::g1wb_expose_aligned.call({begin, alignment})
                                    : NULL_TREE;
}

bool marker_kind::has_pre_write_barrier() const {
  return options.satb;
}

bool marker_kind::spares_young_objects() const {
  return options.elide;
}

} // namespace g1wb
