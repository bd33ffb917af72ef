/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The answers that a target gets unless its own folder has others: plain GIMPLE, and a plain call
   on the slow path. */
#include "base/asm-recipes.h"

namespace g1wb {

[[gnu::weak]] extern const bool arch_has_stubs = false;

[[gnu::weak]] bool arch_rereads_thread_pointer() {
  return false;
}

[[gnu::weak]] asm_recipe arch_stub_call() {
  return {};
}

[[gnu::weak]] asm_recipe arch_save_reserved() {
  return {};
}

[[gnu::weak]] asm_recipe arch_restore_reserved() {
  return {};
}

[[gnu::weak]] asm_recipe arch_fresh_address(bool) {
  return {};
}

[[gnu::weak]] asm_recipe arch_poll_word() {
  return {};
}

[[gnu::weak]] asm_recipe arch_address_for_store() {
  return {};
}

[[gnu::weak]] bool arch_fuses_comparisons() {
  return false;
}

[[gnu::weak]] std::string arch_probe(const probed_store &, bool) {
  return "";
}

} // namespace g1wb
