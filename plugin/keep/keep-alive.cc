/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides which anchors each statement needs. One that is used after the statement is live all the
   way there, so nothing needs to be done at the calls in between. */
#include "keep/keep-alive.h"

#include "keep/anchor-words.h"
#include "keep/setting.h"
#include "optimize/safepoints.h"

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

/* The automatic variable that LVALUE is a part of, or null. */
tree local_variable_of(tree lvalue) {
  tree base = get_base_address(lvalue);
  if (base && TREE_CODE(base) == TARGET_MEM_REF && TREE_CODE(TMR_BASE(base)) == ADDR_EXPR)
    base = TREE_OPERAND(TMR_BASE(base), 0);
  return base && auto_var_p(base) ? base : NULL_TREE;
}

bool is_lvalue(tree operand) {
  return DECL_P(operand) || REFERENCE_CLASS_P(operand) || TREE_CODE(operand) == WITH_SIZE_EXPR;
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

class keeper {
public:
  keeper(function *fun, bool stops_anywhere)
      : m_stops_anywhere(stops_anywhere), m_map(fun), m_epochs(fun, is_call_that_could_collect),
        m_words(m_map), m_leads_to_collection(last_basic_block_for_fn(fun)) {
    find_ways_to_collections(fun);
  }

  void add_block(basic_block block);
  unsigned finish() {
    return m_words.finish();
  }

private:
  void find_ways_to_collections(function *fun);
  bool could_have_collected(const anchor &one, int epoch);
  void need(anchors *needed, anchors found, bool matters_anywhere, tree used = NULL_TREE);
  void add_access(anchors *needed, tree lvalue, gimple *statement);
  void add_value(tree value, gimple *statement);
  void add_statement(gimple *statement);
  void add_call(gcall *call);
  void add_store_to_local(gimple *statement);
  bool may_stay_tail_call(gcall *call, const anchors &needed) const;
  void use_pending(gimple *statement, bool is_after);

  bool m_stops_anywhere;
  anchor_map m_map;
  epoch_map m_epochs;
  anchor_words m_words;
  std::vector<bool> m_leads_to_collection;
  std::map<anchor, bool> m_merges_old_word;

  int m_epoch = 0;
  /* They wait for the next call or the block's end, so that GCC can still combine instructions. */
  anchors m_pending;
  bool m_has_pending_load = false;
};

void keeper::find_ways_to_collections(function *fun) {
  std::vector<basic_block> pending;
  basic_block block;
  FOR_EACH_BB_FN (block, fun)
    if (m_epochs.collects(block))
      pending.push_back(block);
  while (!pending.empty()) {
    block = pending.back();
    pending.pop_back();
    if (!m_leads_to_collection[block->index])
      for (edge way : edges_into(block))
        pending.push_back(way->src);
    m_leads_to_collection[block->index] = true;
  }
}

/* Whether a call that could collect may lie between where the anchor's word came from and a
   statement of EPOCH. */
bool keeper::could_have_collected(const anchor &one, int epoch) {
  auto is_older = [&](const anchor &word, int now) {
    gimple *definition = SSA_NAME_DEF_STMT(word.name);
    return (gimple_bb(definition) ? m_epochs.after(definition) : ENTRY_BLOCK) != now;
  };
  if (one.place == anchor::NO_PLACE || is_older(one, epoch))
    return is_older(one, epoch);
  auto known = m_merges_old_word.find(one);
  if (known != m_merges_old_word.end())
    return known->second;
  std::set<anchor> seen = {one};
  for (anchors pending = {one}; !pending.empty();) {
    anchor word = pending.back();
    pending.pop_back();
    for (edge way : edges_into(gimple_bb(SSA_NAME_DEF_STMT(word.name)))) {
      anchor input = m_map.input(word, way);
      if (input.name && is_older(input, m_epochs.at_end(way->src)))
        return m_merges_old_word[one] = true;
      if (input.name && input.place != anchor::NO_PLACE && seen.insert(input).second)
        pending.push_back(input);
    }
  }
  return m_merges_old_word[one] = false;
}

/* USED is a word that the statement itself keeps alive. */
void keeper::need(anchors *needed, anchors found, bool matters_anywhere, tree used) {
  while (used && TREE_CODE(used) == SSA_NAME && copied_word(SSA_NAME_DEF_STMT(used)))
    used = copied_word(SSA_NAME_DEF_STMT(used));
  for (const anchor &one : found)
    if ((one.name != used || one.place != anchor::NO_PLACE) &&
        ((m_stops_anywhere && matters_anywhere) || could_have_collected(one, m_epoch)))
      add_anchors(needed, {one});
}

void keeper::add_access(anchors *needed, tree lvalue, gimple *statement) {
  tree memory = indirection_of(lvalue);
  if (!memory)
    return;
  need(needed, m_map.of_place(lvalue, MADE_FROM_ADDRESS, statement), true,
       is_near(lvalue) ? TREE_OPERAND(memory, 0) : NULL_TREE);
  need(needed, m_map.of_place(lvalue, READ_FROM, statement), true);
}

/* VALUE leaves the function's registers. From then on it is the program's own word. */
void keeper::add_value(tree value, gimple *statement) {
  anchors needed;
  need(&needed, m_map.of(value, MADE_FROM_ADDRESS, statement), true, value);
  need(&needed, m_map.of(value, MADE_FROM_INTEGER, statement), false, value);
  /* Or GCC could compute an argument only after its anchors' last use. */
  if (!needed.empty() && m_stops_anywhere && !is_gimple_assign(statement) &&
      TREE_CODE(value) == SSA_NAME && is_word(value))
    needed.push_back({value, anchor::NO_PLACE, MADE_FROM_ADDRESS, 0});
  add_anchors(&m_pending, needed);
}

/* `struct iovec part = {blob->buffer, size}` keeps the blob for as long as `part` is in scope. */
void keeper::add_store_to_local(gimple *statement) {
  tree target = gimple_get_lhs(statement), value = NULL_TREE;
  if (gimple_assign_single_p(statement)) {
    value = gimple_assign_rhs1(statement);
  } else if (gimple_call_builtin_p(statement, BUILT_IN_MEMCPY) &&
             TREE_CODE(gimple_call_arg(statement, 0)) == ADDR_EXPR) {
    target = TREE_OPERAND(gimple_call_arg(statement, 0), 0);
    value = build2(MEM_REF, TREE_TYPE(target), gimple_call_arg(statement, 1), null_pointer_node);
  }
  tree variable = value && is_lvalue(target) ? local_variable_of(target) : NULL_TREE;
  if (!variable || !m_leads_to_collection[gimple_bb(statement)->index])
    return;
  tree element = strip_array_types(TREE_TYPE(variable));
  if (FLOAT_TYPE_P(element) || int_size_in_bytes(element) == 1)
    return;
  m_words.store_before(statement,
                       is_lvalue(value) ? m_map.of_contents(value, statement)
                                        : m_map.of(value, READ_FROM, statement),
                       variable);
}

void keeper::add_statement(gimple *statement) {
  bool is_test = is_a<gcond *>(statement) || is_a<gswitch *>(statement);
  for (tree input : inputs_of(statement)) {
    if (is_lvalue(input)) {
      anchors needed;
      add_access(&needed, input, statement);
      m_has_pending_load |= std::any_of(needed.begin(), needed.end(), [&](const anchor &one) {
        basic_block home = gimple_bb(SSA_NAME_DEF_STMT(one.name));
        class loop *loop = gimple_bb(statement)->loop_father;
        return !loop || !loop_outer(loop) || (home && flow_bb_inside_loop_p(loop, home));
      });
      add_anchors(&m_pending, needed);
      continue;
    }
    if (!is_test)
      add_value(input, statement);
    need(&m_pending, m_map.of(input, READ_FROM, statement), false);
  }
  if (gimple_get_lhs(statement))
    add_access(&m_pending, gimple_get_lhs(statement), statement);
}

/* A threaded interpreter's `return code[1].run(vm, code + 1)` would overflow the stack otherwise.
   Its callee is given the objects. */
bool keeper::may_stay_tail_call(gcall *call, const anchors &needed) const {
  if (gimple_call_must_tail_p(call))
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
  anchors through_call;
  for (tree input : inputs_of(call))
    if (is_lvalue(input))
      add_access(&m_pending, input, call);
    else
      add_value(input, call);
  if (gimple_call_flags(call) & ECF_RETURNS_TWICE) /* it must begin its block */
    through_call.swap(m_pending);
  use_pending(call, false);

  m_epoch = m_epochs.after(call);
  for (tree input : inputs_of(call))
    need(&through_call,
         is_lvalue(input) ? m_map.of_contents(input, call) : m_map.of(input, READ_FROM, call),
         !is_call_of_barrier(call));
  if (gimple_call_lhs(call))
    add_access(&through_call, gimple_call_lhs(call), call);

  if (gimple_call_tail_p(call) && may_stay_tail_call(call, through_call))
    return;
  for (tree input : inputs_of(call))
    if (!through_call.empty() || (is_lvalue(input) && m_words.has_stack_word(local_variable_of(input))))
      gimple_call_set_tail(call, false);
  if (gimple_call_noreturn_p(call))
    m_words.store_before(call, through_call, NULL_TREE);
  else
    m_words.use_after(call, through_call);
}

void keeper::use_pending(gimple *statement, bool is_after) {
  bool orders_loads = m_stops_anywhere && m_has_pending_load;
  if (is_after)
    m_words.use_after(statement, m_pending, orders_loads);
  else
    m_words.use_before(statement, m_pending, orders_loads);
  m_pending.clear();
  m_has_pending_load = false;
}

void keeper::add_block(basic_block block) {
  m_epoch = m_epochs.at_start(block);
  gimple *last = NULL;
  for (gimple_stmt_iterator i = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(i);
       gsi_next_nondebug(&i)) {
    last = gsi_stmt(i);
    if (gimple_clobber_p(last)) {
      m_words.end_scope(last);
      continue;
    }
    add_store_to_local(last);
    if (is_gimple_call(last) && !gimple_call_internal_p(last))
      add_call(as_a<gcall *>(last));
    else if (!is_arithmetic(last))
      add_statement(last);
  }
  if (last)
    use_pending(last, !is_ctrl_stmt(last) && (!stmt_ends_bb_p(last) || find_fallthru_edge(block->succs)));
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
