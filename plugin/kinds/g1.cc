/* SPDX-License-Identifier: GPL-3.0-or-later */
/* barrier=g1, the default: all seven steps. A card that becomes dirty is put into the thread's
   queue, so the collector finds it without a search. */
#include "kinds/marker-kind.h"

namespace g1wb {

namespace {

class g1_kind : public marker_kind {
public:
  g1_kind() : marker_kind("g1") {}

private:
  bool enqueues_cards() const override {
    return true;
  }
};

const g1_kind the_g1_kind;

} // namespace

} // namespace g1wb
