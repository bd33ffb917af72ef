/* SPDX-License-Identifier: GPL-3.0-or-later */
/* barrier=card: steps 1 to 5. A card becomes dirty and is not queued, so the code is shorter and
   the collector sweeps the table. */
#include "kinds/marker-kind.h"

namespace g1wb {

namespace {

class card_kind : public marker_kind {
public:
  card_kind() : marker_kind("card") {}

private:
  bool enqueues_cards() const override {
    return false;
  }
};

const card_kind the_card_kind;

} // namespace

} // namespace g1wb
