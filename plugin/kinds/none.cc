/* SPDX-License-Identifier: GPL-3.0-or-later */
/* barrier=none: writes are found and reported, and get no barrier. It is for measuring what
   barriers cost, and for showing that a test needs them. */
#include "base/arguments.h"

namespace g1wb {

namespace {

class no_kind : public barrier_kind {
public:
  no_kind() : barrier_kind("none") {}

  bool is_off() const override {
    return true;
  }
  void add_barrier(barrier_builder *) const override {
    gcc_unreachable(); /* classify suppresses every write */
  }

  /* So that a program gets the same warnings as under barrier=g1. */
  bool has_pre_write_barrier() const override {
    return options.satb;
  }
  bool takes_exposures() const override {
    return true;
  }
};

const no_kind the_no_kind;

} // namespace

} // namespace g1wb
