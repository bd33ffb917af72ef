/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides which anchors each statement needs. After a call that could collect, they are those of
   the values that are still in use. With keep-alive=on they are also those of each access. */
#include "keep/keep-alive.h"

#include "keep/anchor-words.h"
#include "keep/live-values.h"
#include "keep/locals.h"
#include "keep/setting.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

/* No target needs a register to reach this far from a pointer. */
const HOST_WIDE_INT NEAR_BYTES = 256;

/* Whether LVALUE is like `p->member`, which needs no other address than p. In `p->items[k - 1000]`
   the code generator may compute `p + 8 * k`, and keep that across a call for the next access. */
bool is_near(tree lvalue) {
  poly_int64 offset;
  HOST_WIDE_INT bytes;
  tree memory = indirection_of(lvalue);
  return TREE_CODE(memory) == MEM_REF && TREE_CODE(lvalue) != WITH_SIZE_EXPR &&
         get_addr_base_and_unit_offset(lvalue, &offset) &&
         (offset + mem_ref_offset(memory).force_shwi()).is_constant(&bytes) &&
         IN_RANGE(bytes, -NEAR_BYTES, NEAR_BYTES - 1);
}

/* Whether DEFINITION may run again, and give another value, before STATEMENT does. */
bool is_in_loop_with(gimple *definition, gimple *statement) {
  class loop *loop = gimple_bb(statement)->loop_father;
  return loop && gimple_bb(definition) &&
         loop_outer(find_common_loop(loop, gimple_bb(definition)->loop_father));
}

/* Whether STATEMENT may write another ELEMENT of LOCAL each time, and that has an address. */
bool writes_elements(gimple *statement, tree element, tree local) {
  poly_int64 offset;
  tree base = get_addr_base_and_unit_offset(element, &offset);
  return !(base && DECL_P(base)) && int_size_in_bytes(TREE_TYPE(element)) > 0 &&
         TREE_CODE(element) != WITH_SIZE_EXPR && !may_be_nonaddressable_p(element) &&
         (DECL_P(local) ? tree_fits_uhwi_p(DECL_SIZE_UNIT(local))
                        : dominated_by_p(CDI_DOMINATORS, gimple_bb(statement),
                                         gimple_bb(SSA_NAME_DEF_STMT(local))));
}

/* `n->next`, which is an object as `n` is, and no part of it. */
bool is_link(tree value, const anchors &holders) {
  return POINTER_TYPE_P(TREE_TYPE(value)) && !holders.empty() &&
         (holders[0].member == anchor::REFERENCE_MEMBER ||
          (POINTER_TYPE_P(TREE_TYPE(holders[0].name)) &&
           RECORD_OR_UNION_TYPE_P(TREE_TYPE(TREE_TYPE(value))) &&
           types_compatible_p(TREE_TYPE(TREE_TYPE(value)), TREE_TYPE(TREE_TYPE(holders[0].name)))));
}

std::vector<tree> inputs_of(gimple *statement) {
  std::vector<tree> inputs;
  if (gasm *assembly = dyn_cast<gasm *>(statement)) {
    for (unsigned i = 0; i < gimple_asm_ninputs(assembly); i++)
      inputs.push_back(TREE_VALUE(gimple_asm_input_op(assembly, i)));
    for (unsigned i = 0; i < gimple_asm_noutputs(assembly); i++)
      if (is_lvalue(TREE_VALUE(gimple_asm_output_op(assembly, i))))
        inputs.push_back(TREE_VALUE(gimple_asm_output_op(assembly, i)));
  } else if (gimple_has_ops(statement)) {
    for (unsigned i = gimple_has_lhs(statement); i < gimple_num_ops(statement); i++)
      if (gimple_op(statement, i))
        inputs.push_back(gimple_op(statement, i));
  }
  return inputs;
}

/* Whether the code generator could replace the unchanged WORD by something made from it. */
bool may_be_rearranged(tree word) {
  auto is_far = [](gimple *, tree, tree lvalue, void *name) {
    return indirection_of(lvalue) && !is_near(lvalue) &&
           walk_tree(
               &lvalue,
               [](tree *node, int *, void *wanted) { return *node == wanted ? *node : NULL_TREE; },
               name, NULL);
  };
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, word) {
    gimple *user = USE_STMT(use);
    if (!is_gimple_debug(user) &&
        (is_arithmetic(user) || walk_stmt_load_store_addr_ops(user, word, is_far, is_far, is_far)))
      return true;
  }
  return false;
}

class keeper {
public:
  keeper(function *fun, bool stops_anywhere);

  void add_block(basic_block block);
  unsigned finish();

private:
  bool hides_nothing(tree value) const;
  anchors of_live_value(tree name, gimple *call) const;
  void add_store_to_local(gimple *statement);
  void add_call(gcall *call);
  bool passes_only_links(gcall *call) const;
  bool may_stay_tail_call(gcall *call, const anchors &needed) const;
  void add_operands(gimple *statement);
  void add_access(tree lvalue, gimple *statement);
  void use_pending(gimple *statement, bool is_after);

  bool m_stops_anywhere;
  anchor_map m_map;
  live_values m_live;
  anchor_words m_words;
  std::vector<bool> m_needs_origins; /* by SSA version */

  std::vector<std::pair<gcall *, tree>> m_tail_calls_from_locals;
  std::vector<gimple *> m_scope_ends;

  /* Anchors whose uses wait for the next call or the block's end, so GCC can still combine code. */
  anchors m_pending;
  bool m_has_pending_load = false;
};

keeper::keeper(function *fun, bool stops_anywhere)
    : m_stops_anywhere(stops_anywhere), m_map(fun), m_live(fun), m_words(m_map),
      m_needs_origins(vec_safe_length(SSANAMES(fun))) {
  unsigned version;
  tree name;
  FOR_EACH_SSA_NAME (version, name, fun) {
    if (virtual_operand_p(name))
      continue;
    m_needs_origins[version] = !hides_nothing(name) || may_be_rearranged(name);
    m_live.add(name);
  }
}

/* Whether VALUE is unchanged words, alone or as a vector of them. */
bool keeper::hides_nothing(tree value) const {
  if (TREE_CODE(value) != SSA_NAME)
    return TREE_CODE(value) != ADDR_EXPR;
  gimple *definition = SSA_NAME_DEF_STMT(value);
  tree parts = is_arithmetic(definition) ? gimple_assign_rhs1(definition) : NULL_TREE;
  if (!parts || TREE_CODE(parts) != CONSTRUCTOR)
    return m_map.words().is_unchanged(value);
  for (unsigned i = 0; i < CONSTRUCTOR_NELTS(parts); i++)
    if (!hides_nothing(CONSTRUCTOR_ELT(parts, i)->value))
      return false;
  return true;
}

anchors keeper::of_live_value(tree name, gimple *call) const {
  anchors found = m_map.of(name, READ_FROM, call);
  if (m_needs_origins[SSA_NAME_VERSION(name)])
    add_anchors(&found, m_map.of(name, MADE_FROM_ADDRESS, call));
  for (const anchor &one : m_map.of(name, MADE_FROM_INTEGER, call))
    if (hides_nothing(name) ? m_needs_origins[SSA_NAME_VERSION(name)]
                            : one.name != name || one.place != anchor::NO_PLACE)
      add_anchors(&found, {one});
  return found;
}

/* `struct iovec part = {blob->buffer, size}` keeps the blob for as long as `part` is in scope. */
void keeper::add_store_to_local(gimple *statement) {
  tree target = gimple_get_lhs(statement), value = NULL_TREE;
  if (gimple_assign_single_p(statement)) {
    value = gimple_assign_rhs1(statement);
  } else if (gimple_call_builtin_p(statement, BUILT_IN_MEMCPY)) {
    auto bytes_at = [&](unsigned argument) {
      return build2(MEM_REF, ptr_type_node, gimple_call_arg(statement, argument),
                    null_pointer_node);
    };
    target = bytes_at(0);
    value = bytes_at(1);
  }
  if (!target || !is_lvalue(target) || !(value || is_gimple_call(statement)) ||
      !(m_stops_anywhere || m_live.may_collect_from(gimple_bb(statement))))
    return;
  if (value && !is_lvalue(value) && !m_live.may_collect_from(gimple_bb(statement)) &&
      is_link(value, m_map.of(value, READ_FROM, statement)))
    return;
  for (tree local : locals_at(target)) {
    tree element = strip_array_types(TREE_TYPE(DECL_P(local) ? local : target));
    if (FLOAT_TYPE_P(element) || int_size_in_bytes(element) == 1)
      continue;
    if (value)
      m_words.never_clear(locals_read_for(value));
    anchors steady, changing;
    bool has_places = !reference_annotation(element) && writes_elements(statement, target, local);
    for (const anchor &one : !value             ? m_map.of_result(as_a<gcall *>(statement))
                             : is_lvalue(value) ? m_map.of_contents(value, statement)
                                                : m_map.of(value, READ_FROM, statement))
      (has_places && is_in_loop_with(SSA_NAME_DEF_STMT(one.name), statement) ? changing : steady)
          .push_back(one);
    m_words.store_before(statement, steady, local);
    if (!changing.empty())
      m_words.store_beside(statement, changing, local, target);
  }
}

/* Whether CALL is like `return odd(n->next, sum + n->value)`. That must stay a tail call, or
   walking a long list would overflow the stack. */
bool keeper::passes_only_links(gcall *call) const {
  bool has_link = false;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
    tree value = gimple_call_arg(call, i);
    if (is_lvalue(value))
      return false;
    anchors holders = m_map.of(value, READ_FROM, call);
    if (is_link(value, holders))
      has_link = true;
    else if (!holders.empty() && (POINTER_TYPE_P(TREE_TYPE(value)) || hides_nothing(value)))
      return false;
  }
  return has_link;
}

/* A threaded interpreter's `return code[1].run(vm, code + 1)` must stay a tail call, or the stack
   would overflow. That is safe if the arguments lead into all the NEEDED objects. */
bool keeper::may_stay_tail_call(gcall *call, const anchors &needed) const {
  if (gimple_call_must_tail_p(call) || passes_only_links(call))
    return true;
  if (gimple_call_fndecl(call) ||
      !useless_type_conversion_p(TREE_TYPE(cfun->decl), gimple_call_fntype(call)))
    return false;
  anchors given;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    add_anchors(&given, m_map.of(gimple_call_arg(call, i), MADE_FROM_ADDRESS, call));
  size_t count = given.size();
  add_anchors(&given, needed);
  return given.size() == count;
}

void keeper::add_call(gcall *call) {
  anchors needed;
  if (gimple_call_flags(call) & ECF_RETURNS_TWICE) /* nothing may come before it in its block */
    needed.swap(m_pending);
  use_pending(call, false);
  if (!is_call_that_could_collect(call) && (!m_stops_anywhere || is_call_of_barrier(call)))
    return;

  for (tree input : inputs_of(call)) {
    add_anchors(&needed, is_lvalue(input) ? m_map.of_contents(input, call)
                                          : m_map.of(input, READ_FROM, call));
    if (gimple_call_tail_p(call))
      for (tree local : locals_read_for(input))
        m_tail_calls_from_locals.push_back({call, local});
  }
  for (tie how : {MADE_FROM_ADDRESS, READ_FROM})
    if (gimple_call_lhs(call))
      add_anchors(&needed, m_map.of_place(gimple_call_lhs(call), how, call));
  for (tree name : m_live.across(call))
    add_anchors(&needed, of_live_value(name, call));

  if (gimple_call_tail_p(call) && may_stay_tail_call(call, needed))
    return;
  if (!needed.empty())
    gimple_call_set_tail(call, false);
  if (gimple_call_noreturn_p(call))
    m_words.store_before(call, needed, NULL_TREE);
  else
    m_words.use_after(call, needed);
}

void keeper::add_access(tree lvalue, gimple *statement) {
  tree memory = indirection_of(lvalue);
  if (!memory)
    return;
  anchors needed = m_map.of_place(lvalue, READ_FROM, statement);
  if (is_link(TREE_OPERAND(memory, 0), needed)) /* no finalizer of its holder's would free it */
    needed.clear();
  if (!is_near(lvalue) || !hides_nothing(TREE_OPERAND(memory, 0)))
    add_anchors(&needed, m_map.of_place(lvalue, MADE_FROM_ADDRESS, statement));
  add_anchors(&m_pending, needed);

  /* GCC may sink a load into the test that uses it. An anchor from before the loop is live
     there. */
  class loop *loop = gimple_bb(statement)->loop_father;
  for (const anchor &one : lvalue == gimple_get_lhs(statement) ? anchors() : needed) {
    basic_block home = gimple_bb(SSA_NAME_DEF_STMT(one.name));
    m_has_pending_load |= !loop || !loop_outer(loop) || (home && flow_bb_inside_loop_p(loop, home));
  }
}

void keeper::add_operands(gimple *statement) {
  for (tree input : inputs_of(statement)) {
    if (is_lvalue(input)) {
      add_access(input, statement);
      continue;
    }
    /* Until a copy of a reference's last byte has had its barrier, only the original counts. */
    if (gimple_store_p(statement) && !is_word(input))
      add_anchors(&m_pending, m_map.of(input, READ_FROM, statement));
    if (is_a<gcond *>(statement) || hides_nothing(input))
      continue;
    /* A computed address that is passed on keeps itself too, besides the words it was made from. */
    anchors needed = m_map.of(input, MADE_FROM_ADDRESS, statement);
    if (!needed.empty() && !is_gimple_assign(statement) && TREE_CODE(input) == SSA_NAME &&
        is_word(input))
      add_anchors(&needed, {{input, anchor::NO_PLACE, MADE_FROM_ADDRESS, 0}});
    add_anchors(&m_pending, needed);
  }
  if (gimple_get_lhs(statement) && !is_gimple_call(statement))
    add_access(gimple_get_lhs(statement), statement);
}

void keeper::use_pending(gimple *statement, bool is_after) {
  if (is_after)
    m_words.use_after(statement, m_pending, m_has_pending_load);
  else
    m_words.use_before(statement, m_pending, m_has_pending_load);
  m_pending.clear();
  m_has_pending_load = false;
}

void keeper::add_block(basic_block block) {
  for (gphi_iterator i = gsi_start_nonvirtual_phis(block); !gsi_end_p(i);
       gsi_next_nonvirtual_phi(&i))
    for (edge way : edges_into(block))
      m_words.store_on_edge(way, m_map.lost_on(i.phi(), way));
  gimple *last = NULL;
  for (gimple_stmt_iterator i = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(i);
       gsi_next_nondebug(&i)) {
    last = gsi_stmt(i);
    if (gimple_clobber_p(last)) {
      m_scope_ends.push_back(last);
      continue;
    }
    add_store_to_local(last);
    if (m_stops_anywhere && !is_arithmetic(last))
      add_operands(last);
    if (is_gimple_call(last) && !gimple_call_internal_p(last))
      add_call(as_a<gcall *>(last));
  }
  if (last)
    use_pending(last,
                !is_ctrl_stmt(last) && (!stmt_ends_bb_p(last) || find_fallthru_edge(block->succs)));
}

unsigned keeper::finish() {
  for (const auto &use : m_tail_calls_from_locals)
    if (m_words.has_stack_words(use.second) && !gimple_call_must_tail_p(use.first))
      gimple_call_set_tail(use.first, false);
  for (gimple *clobber : m_scope_ends)
    if (m_words.has_stack_words(gimple_assign_lhs(clobber))) {
      m_words.end_scope(clobber);
      for (tree name : m_live.across(clobber))
        m_words.never_clear(locals_read_for(name));
    }
  return m_words.finish();
}

} // namespace

unsigned keep_objects_alive(function *fun) {
  keep_alive_choice setting = keep_alive_setting(fun->decl);
  if (setting == KEEP_ALIVE_OFF || seen_error())
    return 0;
  calculate_dominance_info(CDI_DOMINATORS);
  keeper pass(fun, setting == KEEP_ALIVE_ON);
  basic_block block;
  FOR_EACH_BB_FN (block, fun)
    pass.add_block(block);
  return pass.finish();
}

} // namespace g1wb
