/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds the lvalues of emitted code, each in the alias set that it needs. */
#include "base/lvalues.h"

#include "base/externals.h"
#include "base/runtime-symbols.h"

namespace g1wb {

namespace {

tree memory(tree type, tree address, tree alias_type, HOST_WIDE_INT offset) {
  return build2(MEM_REF, type, address, build_int_cst(build_pointer_type(alias_type), offset));
}

} // namespace

tree current_thread() {
  tree variable =
      runtime::g1wb_current_thread.decl(build_qualified_type(ptr_type_node, TYPE_QUAL_VOLATILE));
  set_decl_tls_model(variable, TLS_MODEL_INITIAL_EXEC);
  return variable;
}

tree thread_word(tree thread, int index) {
  return memory(pointer_sized_int_node, thread, private_word_type("g1wb queue"),
                index * word_size());
}

tree table_word(int index) {
  tree word = private_word_type("g1wb table");
  tree table = runtime::g1wb_card_table.decl(build_array_type_nelts(word, G1WB_TABLE_WORDS));
  return memory(word, build_fold_addr_expr(table), word, index * word_size());
}

tree raw_memory(tree type, tree address) {
  return memory(type, address, char_type_node, 0);
}

tree unwarned_word(tree address) {
  tree word = raw_memory(pointer_sized_int_node, address);
  silence_warnings(word);
  return word;
}

tree private_memory(tree type, tree address) {
  return as_volatile(memory(type, address, private_word_type("g1wb queue"), 0));
}

tree as_volatile(tree lvalue) {
  lvalue = copy_node(lvalue);
  TREE_THIS_VOLATILE(lvalue) = TREE_SIDE_EFFECTS(lvalue) = 1;
  return lvalue;
}

tree atomic_word_load(tree address) {
  tree load =
      builtin_decl_explicit(word_size() == 8 ? BUILT_IN_ATOMIC_LOAD_8 : BUILT_IN_ATOMIC_LOAD_4);
  return build_call_expr(load, 2, address, build_int_cst(integer_type_node, __ATOMIC_RELAXED));
}

} // namespace g1wb
