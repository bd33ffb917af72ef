/* SPDX-License-Identifier: GPL-3.0-or-later */
/* barrier=g1 has all seven steps, and barrier=card the first five. Both add a marker for each slot,
   or one for a range, and leave the code to lower/. */
#ifndef G1WB_KINDS_MARKER_KIND_H
#define G1WB_KINDS_MARKER_KIND_H

#include "base/barrier-kind.h"
#include "mark/marker.h"

namespace g1wb {

class marker_kind : public barrier_kind {
public:
  marker_kind(const char *name, bool enqueues_cards)
      : barrier_kind(name), m_enqueues_cards(enqueues_cards) {}

  void add_barrier(barrier_builder *builder) const override;
  bool has_pre_write_barrier() const override;
  bool spares_young_objects() const override;
  tree exposure(tree begin, tree size, tree callee) const override;
  tree exposure_of_roots(tree begin, tree size) const override;
  tree exposure_of_aligned(tree begin, tree alignment) const override;
  bool takes_exposures() const override {
    return true;
  }
  bool uses_markers() const override {
    return true;
  }

private:
  marker_settings settings_for(const barrier_builder &builder, marker_shape shape) const;

  /* Whether a card that has just become dirty is put into the thread's queue. If not, a
     drain must sweep the table, and runtime/cards/settings.c knows that only by the kind's name. */
  bool m_enqueues_cards;
};

} // namespace g1wb

#endif
