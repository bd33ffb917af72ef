/* SPDX-License-Identifier: GPL-3.0-or-later */
/* It comes after all optimisers, so that it changes nothing for them. */
#include "keep/probes.h"

#include "base/asm-builder.h"
#include "base/walks.h"
#include "front/heap-uses.h"
#include "lower/cfg-builder.h"
#include "types/annotations.h"
#include "types/type-names.h"
#include "types/word-kinds.h"

namespace g1wb {

namespace {

/* How far a value is followed back. */
const int LONGEST_TRAIL = 4;

gimple *maker_of(tree value) {
  return TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : NULL;
}

bool is_allocation(const gimple *statement) {
  return statement && is_gimple_call(statement) && gimple_call_num_args(statement) == 4 &&
         strcmp(name_of(gimple_call_fndecl(statement)), "g1wb_gc_alloc_slowly_") == 0;
}

bool numbers_may_be_references() {
  return heap_uses_of(cfun->decl) & G1WB_USES_NUMBERS;
}

/* Unlike `count + 1` or `(long)byte`. */
bool may_be_any_word(tree value) {
  gimple *maker = maker_of(value);
  if (!maker || !is_gimple_assign(maker) || gimple_assign_load_p(maker))
    return true;
  tree_code code = gimple_assign_rhs_code(maker);
  return code == BIT_IOR_EXPR || code == BIT_AND_EXPR || code == COND_EXPR || code == SSA_NAME ||
         (CONVERT_EXPR_CODE_P(code) &&
          int_size_in_bytes(TREE_TYPE(gimple_assign_rhs1(maker))) == word_size());
}

/* A pointer, or a number that is a slot's or was made from a pointer. */
bool may_be_address(tree value, int steps = 0) {
  if (is_gimple_min_invariant(value) || TREE_CODE(value) == CONSTRUCTOR)
    return false;
  tree type = TREE_TYPE(value);
  if (has_pointers(type) || (!steps && numbers_may_be_references() && !FLOAT_TYPE_P(type) &&
                             !VECTOR_TYPE_P(type) && may_be_any_word(value)))
    return true;
  if (VECTOR_TYPE_P(type)) /* GCC has joined some stores */
    return int_size_in_bytes(TREE_TYPE(type)) == word_size() && TYPE_UNSIGNED(TREE_TYPE(type));
  gimple *maker = steps < LONGEST_TRAIL && INTEGRAL_TYPE_P(type) ? maker_of(value) : NULL;
  if (gphi *choice = safe_dyn_cast<gphi *>(maker)) /* GCC may have moved the cast into the arms */
    for (unsigned i = 0; i < gimple_phi_num_args(choice); i++)
      if (may_be_address(gimple_phi_arg_def(choice, i), steps + 1))
        return true;
  if (!maker || !is_gimple_assign(maker) || gimple_assign_load_p(maker) ||
      gimple_assign_rhs_code(maker) == POINTER_DIFF_EXPR)
    return false;
  return may_be_address(gimple_assign_rhs1(maker), steps + 1) ||
         (gimple_assign_rhs2(maker) && may_be_address(gimple_assign_rhs2(maker), steps + 1));
}

/* Whether the collector is sure to scan a pointer that is stored to LVALUE. */
bool is_scanned(tree lvalue) {
  tree base = get_base_address(lvalue);
  if (!base || TREE_CODE(base) == STRING_CST || TREE_CODE(base) == SSA_NAME)
    return true;
  return DECL_P(base) && (!is_global_var(base) || DECL_HARD_REGISTER(base) ||
                          numbers_may_be_references() || has_pointers(TREE_TYPE(lvalue)));
}

std::string member_name(tree lvalue, int steps = 0) {
  if (TREE_CODE(lvalue) == COMPONENT_REF) {
    tree object = TREE_OPERAND(lvalue, 0), member = TREE_OPERAND(lvalue, 1);
    std::string whole = handled_component_p(object) || DECL_P(object)
                            ? member_name(object, steps)
                            : c_name_of(TREE_TYPE(object));
    return DECL_NAME(member) ? whole + "." + name_of(member) : whole;
  }
  if (handled_component_p(lvalue))
    return member_name(TREE_OPERAND(lvalue, 0), steps) +
           (TREE_CODE(lvalue) == ARRAY_REF ? "[]" : "");
  if (DECL_P(lvalue))
    return name_of(lvalue);
  /* `tmp = table->items; *(tmp + i)` */
  gimple *maker = maker_of(TREE_OPERAND(lvalue, 0));
  for (; maker && is_gimple_assign(maker) && steps++ < LONGEST_TRAIL;
       maker = maker_of(gimple_assign_rhs1(maker)))
    if (gimple_assign_load_p(maker))
      return member_name(gimple_assign_rhs1(maker), steps) + "[]";
  return c_name_of(TREE_TYPE(lvalue)) + "[]";
}

/* Outside gc.h and other inline functions that are marked `artificial`, and outside macros. */
expanded_location place_of(const gimple *statement) {
  location_t *outer =
      gimple_block(statement) ? block_nonartificial_location(gimple_block(statement)) : NULL;
  expanded_location place = expand_location(outer ? *outer : statement_location(statement));
  place.file = place.file ? remap_macro_filename(place.file) : "?";
  return place;
}

tree literal(const std::string &text) {
  return build_string_literal(text.size() + 1, text.c_str());
}

/* For `.string` in an asm's template, where `%`, `{` and `|` mean something too. */
std::string escaped(const std::string &text) {
  std::string result;
  for (unsigned char letter : text) {
    char code[5] = {char(letter)};
    if (!ISALNUM(letter))
      snprintf(code, sizeof code, "\\%03o", letter);
    result += code;
  }
  return result;
}

/* It comes after STATEMENT. */
void add_call(gimple *statement, const gimple *store, tree to, tree from, tree size,
              const std::string &member) {
  expanded_location place = place_of(store);
  cfg_builder code(statement);
  tree is_on = code.load(runtime::g1wb_gc_is_verifying_.decl(pointer_sized_int_node));
  code.branch_if(EQ_EXPR, is_on, build_zero_cst(pointer_sized_int_node), 1000, code.done());
  code.call(runtime::g1wb_gc_note_store_,
            {to, from, size, literal(place.file), size_int(place.line), literal(member)});
  code.jump(code.done());
}

tree address_before(gimple_stmt_iterator *at, tree lvalue) {
  tree base = get_base_address(lvalue);
  if (DECL_P(base))
    TREE_ADDRESSABLE(base) = 1;
  tree address = TREE_CODE(lvalue) == TARGET_MEM_REF ? tree_mem_ref_addr(ptr_type_node, lvalue)
                                                     : build_fold_addr_expr(lvalue);
  return force_gimple_operand_gsi(at, unshare_expr(address), true, NULL_TREE, true, GSI_SAME_STMT);
}

/* `lea` cannot compute the address of a thread-local variable, so that is given in a register. */
void probe_store(gimple *store, bool may_be_thread_local) {
  tree lvalue = gimple_assign_lhs(store);
  HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(lvalue));
  if (size < word_size() || size > INT_MAX || is_scanned(lvalue) || stmt_ends_bb_p(store) ||
      may_be_nonaddressable_p(lvalue) ||
      !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(get_base_address(lvalue)))) ||
      !may_be_address(gimple_assign_rhs1(store)))
    return;
  gimple_stmt_iterator at = gsi_for_stmt(store);
  if (!optimize) {
    tree address = address_before(&at, lvalue);
    add_call(store, store, address, address, size_int(size), member_name(lvalue));
    return;
  }
  tree base = get_base_address(lvalue);
  may_be_thread_local |= VAR_P(base) && DECL_THREAD_LOCAL_P(base);
  expanded_location place = place_of(store);
  std::string text = arch_probe(
      {escaped(place.file), escaped(member_name(lvalue)), place.line, size}, may_be_thread_local);
  if (text.empty())
    return;
  tree operand = may_be_thread_local ? address_before(&at, lvalue) : unshare_expr(lvalue);
  gasm *probe = build_asm({text.c_str(),
                           NULL,
                           {may_be_thread_local ? "r" : "m"},
                           {"cc", may_be_thread_local ? "memory" : NULL}},
                          NULL_TREE, {operand});
  gimple_asm_set_volatile(probe, true);
  gimple_asm_set_inline(probe, true);
  gimple_set_location(probe, gimple_location(store));
  gsi_insert_after(&at, probe, GSI_SAME_STMT);
}

void probe_copy(gimple *call) {
  if (!gimple_call_builtin_p(call, BUILT_IN_MEMCPY) &&
      !gimple_call_builtin_p(call, BUILT_IN_MEMMOVE) &&
      !gimple_call_builtin_p(call, BUILT_IN_MEMCPY_CHK) &&
      !gimple_call_builtin_p(call, BUILT_IN_MEMMOVE_CHK))
    return;
  tree to = gimple_call_arg(call, 0), from = gimple_call_arg(call, 1),
       size = gimple_call_arg(call, 2);
  if ((TREE_CODE(to) == ADDR_EXPR && is_scanned(TREE_OPERAND(to, 0))) || c_getstr(from))
    return;
  gimple *before = gimple_build_nop();
  gimple_set_location(before, gimple_location(call));
  gimple_stmt_iterator at = gsi_for_stmt(call);
  gsi_insert_before(&at, before, GSI_SAME_STMT);
  add_call(before, call, to, from, size, "a copy");
}

void name_allocation(gimple *call) {
  expanded_location place = place_of(call);
  gimple_call_set_arg(call, 2, literal(place.file));
  gimple_call_set_arg(call, 3, build_int_cst(unsigned_type_node, place.line));
  update_stmt(call);
}

bool takes_thread_local_address(gimple *statement) {
  auto is_one = [](gimple *, tree base, tree, void *) {
    base = get_base_address(base);
    return base && VAR_P(base) && DECL_THREAD_LOCAL_P(base) && !has_prefix(name_of(base), "g1wb");
  };
  return walk_stmt_load_store_addr_ops(statement, NULL, NULL, NULL, is_one);
}

} // namespace

unsigned add_probes(function *fun) {
  if (!heap_uses_of(fun->decl) || seen_error())
    return 0;
  free_dominance_info(CDI_DOMINATORS);
  std::vector<gimple *> statements = statements_in(fun);
  bool has_thread_locals =
      std::any_of(statements.begin(), statements.end(), takes_thread_local_address);
  for (gimple *statement : statements)
    if (is_allocation(statement))
      name_allocation(statement);
    else if (is_gimple_assign(statement) && gimple_store_p(statement))
      probe_store(statement, has_thread_locals);
    else
      probe_copy(statement);
  mark_virtual_operands_for_renaming(fun);
  return TODO_update_ssa;
}

} // namespace g1wb
