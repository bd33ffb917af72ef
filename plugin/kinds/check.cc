/* SPDX-License-Identifier: GPL-3.0-or-later */
/* barrier=check: no barrier is added. Each write is passed with its site to libg1wb-check, which
   finds out whether the program's own barrier follows. `g1wb-gcc --check-barriers` chooses this. */
#include "base/barrier-kind.h"
#include "base/lvalues.h"
#include "base/runtime-symbols.h"
#include "mark/barrier-builder.h"
#include "report/report.h"
#include "types/description.h"

namespace g1wb {

namespace {

tree text_constant(const std::string &text) {
  return fold_convert(ptr_type_node, build_string_literal(text.size() + 1, text.c_str()));
}

/* The address of a new `struct g1wb_check_site_`, which <g1wb/check.h> lays out as words. All of
   them lie in one section, so the checker can list those that never ran. */
tree new_site(const site &where, bool is_reference) {
  expanded_location place = expand_location(statement_location(where.statement));
  vec<constructor_elt, va_gc> *words = NULL;
  for (tree word :
       {text_constant(place.file ? remap_debug_filename(place.file) : "?"),
        text_constant(remap_debug_filename(get_src_pwd())), text_constant(where.function),
        text_constant(where.slot), build_int_cst(ptr_type_node, place.line),
        build_int_cst(ptr_type_node, place.column), build_int_cst(ptr_type_node, is_reference),
        null_pointer_node, null_pointer_node}) {
    tree index = size_int(vec_safe_length(words));
    CONSTRUCTOR_APPEND_ELT(words, index, word);
  }
  tree type = build_array_type_nelts(ptr_type_node, words->length());
  tree record = build_decl(BUILTINS_LOCATION, VAR_DECL, create_tmp_var_name("g1wb_site"), type);
  TREE_STATIC(record) = TREE_ADDRESSABLE(record) = TREE_USED(record) = 1;
  DECL_ARTIFICIAL(record) = DECL_IGNORED_P(record) = DECL_USER_ALIGN(record) = 1;
  DECL_INITIAL(record) = build_constructor(type, words);
  TREE_STATIC(DECL_INITIAL(record)) = 1;
  set_decl_section_name(record, "g1wb_check_sites");
  varpool_node::finalize_decl(record);
  return build_fold_addr_expr(record);
}

bool has_constant_size(const write &store, HOST_WIDE_INT least, HOST_WIDE_INT most) {
  return tree_fits_shwi_p(store.size) && IN_RANGE(tree_to_shwi(store.size), least, most);
}

/* Such a write needs only one call, which is given the old value. */
bool is_plain_word(const write &store) {
  return has_constant_size(store, word_size(), word_size()) && !store.no_pointer &&
         !store.misaligned && !is_gimple_call(store.where.statement) && !store.atomic &&
         !TREE_THIS_VOLATILE(store.lvalue);
}

/* Only there can a small number overwrite a part of a reference. */
bool is_member_of_union(tree lvalue) {
  while (TREE_CODE(lvalue) == ARRAY_REF)
    lvalue = TREE_OPERAND(lvalue, 0);
  return TREE_CODE(lvalue) == COMPONENT_REF &&
         TREE_CODE(TREE_TYPE(TREE_OPERAND(lvalue, 0))) == UNION_TYPE;
}

/* Also through a macro's temporary, as in `TValue *io = &slot->val; io->value = v;`. */
bool is_ignored(tree lvalue, const source_view &source) {
  if (is_ignored_member(lvalue))
    return true;
  while (handled_component_p(lvalue))
    lvalue = TREE_OPERAND(lvalue, 0);
  tree target =
      TREE_CODE(lvalue) == MEM_REF ? source.only_pointee(TREE_OPERAND(lvalue, 0)) : NULL_TREE;
  return target && TYPE_MAIN_VARIANT(TREE_TYPE(target)) == TYPE_MAIN_VARIANT(TREE_TYPE(lvalue)) &&
         is_ignored_member(target);
}

/* Whether coverage should list it. An untyped copy has the type of its source, if that is known. */
bool is_reference_store(const write &store) {
  tree type = is_gimple_call(store.where.statement) ? store.slots.type : TREE_TYPE(store.lvalue);
  if (VOID_TYPE_P(type) || (store.value && CONSTANT_CLASS_P(store.value)))
    return false;
  return holds_named_reference(type) || is_covered_member(store.lvalue);
}

class check_kind : public barrier_kind {
public:
  check_kind() : barrier_kind("check") {}

  void add_barrier(barrier_builder *builder) const override {
    const write &store = builder->store;
    site where = {store.where.statement, store.where.function,
                  builder->source.member_text(store.lvalue)};
    if (is_ignored(store.lvalue, builder->source)) {
      report(where, builder->side, SUPPRESSED_IGNORED);
      return;
    }
    tree address = builder->address();
    if (builder->side == PRE_WRITE)
      builder->add(runtime::g1wb_check_before_write.call({address, builder->snapshot(store.size)}));
    else if (is_plain_word(store))
      builder->add(
          runtime::g1wb_check_word_written.call({address, builder->snapshot(unwarned_word(address)),
                                                 new_site(where, is_reference_store(store))}));
    else
      builder->add(runtime::g1wb_check_after_write.call(
          {address, builder->snapshot(store.size), new_site(where, is_reference_store(store))}));
    report(where, builder->side, INSERTED_CHECK);
  }

  /* A variable by itself is no part of an object. */
  bool covers(const write &store, barrier_side side) const override {
    if (DECL_P(store.lvalue) && !AGGREGATE_TYPE_P(TREE_TYPE(store.lvalue)))
      return false;
    if (has_constant_size(store, 0, word_size() - 1))
      return side == PRE_WRITE && is_member_of_union(store.lvalue);
    return side == POST_WRITE || !is_plain_word(store);
  }
  bool has_pre_write_barrier() const override {
    return true;
  }
  bool takes_description() const override {
    return true;
  }
};

const check_kind the_check_kind;

} // namespace

} // namespace g1wb
