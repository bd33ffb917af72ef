/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For a target with no folder of its own: it gets plain GIMPLE, and a plain call on the
   slow path. */
#include "base/asm-recipes.h"

namespace g1wb {

const bool arch_has_stubs = false;

bool arch_rereads_thread_pointer() {
  return false;
}

asm_recipe arch_stub_call() {
  return {};
}

asm_recipe arch_save_reserved() {
  return {};
}

asm_recipe arch_restore_reserved() {
  return {};
}

asm_recipe arch_fresh_address(bool) {
  return {};
}

asm_recipe arch_poll_word() {
  return {};
}

asm_recipe arch_address_for_store() {
  return {};
}

bool arch_fuses_comparisons() {
  return false;
}

} // namespace g1wb
