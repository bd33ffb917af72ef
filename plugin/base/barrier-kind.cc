/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The list in which each kind of barrier registers itself. */
#include "base/barrier-kind.h"

namespace g1wb {

namespace {

/* In a function, so that it exists before the first kind's constructor runs. */
std::vector<const barrier_kind *> &registered_kinds() {
  static std::vector<const barrier_kind *> kinds;
  return kinds;
}

} // namespace

barrier_kind::barrier_kind(const char *name) : m_name(name) {
  std::vector<const barrier_kind *> &kinds = registered_kinds();
  auto is_later = [&](const barrier_kind *other) { return strcmp(other->name(), name) > 0; };
  kinds.insert(std::find_if(kinds.begin(), kinds.end(), is_later), this);
}

const std::vector<const barrier_kind *> &all_barrier_kinds() {
  return registered_kinds();
}

} // namespace g1wb
