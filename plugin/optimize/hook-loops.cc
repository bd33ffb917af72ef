/* SPDX-License-Identifier: GPL-3.0-or-later */
/* This runs before GCC has shaped the loops, so their number of iterations is seldom known. The
   loop therefore counts for itself, and GCC later finds the closed form:

     size = 0;
     while (...) { *slot = v; last = slot; size += 8; slot++; }
     if (size) range_hook(last + 8 - size, size);  */
#include "optimize/hook-loops.h"

#include "mark/hook-marker.h"
#include "mark/observers.h"
#include "optimize/addresses.h"
#include "optimize/safepoints.h"
#include "owners/needs.h"

namespace g1wb {

namespace {

/* An expression that is deeper than this has no known stride. */
const int DEEPEST_EXPRESSION = 12;
const HOST_WIDE_INT NO_STRIDE = HOST_WIDE_INT_MIN;

/* The markers of one block whose addresses advance together, as those of `pairs[i].first` and
   `pairs[i].second` do. */
struct hook_run {
  std::vector<hook_marker> markers;
  tree base;
  HOST_WIDE_INT stride;
  std::set<HOST_WIDE_INT> offsets; /* from the base */
};

/* Whether the range hook needs nothing that the marker was not given for its slot hook. */
bool can_merge(const hook_marker &marker) {
  const hook_plan &plan = marker.plan();
  if (!plan.loop_range.hook.decl || plan.loop_range.hook.takes_owner != plan.slots.hook.takes_owner)
    return false;
  for (const hook_function &called : functions_called(plan.loop_range, marker.homes))
    if (!called.decl || called.wrong_signature ||
        (called.takes_state && (!marker.has_state() ||
                                !same_pointee(TREE_TYPE(marker.state),
                                              TREE_VALUE(TYPE_ARG_TYPES(TREE_TYPE(called.decl)))))))
      return false;
  return true;
}

class hook_loop {
public:
  explicit hook_loop(class loop *loop);

  /* The runs whose slots leave no gap. None if anything in the loop could collect. */
  std::vector<hook_run> dense_runs() const;

private:
  HOST_WIDE_INT stride_of(tree value, int depth = 0) const;
  HOST_WIDE_INT stride_of_place(tree lvalue, int depth) const;
  bool is_same_value(tree one, tree other, int depth = 0) const;
  void add_to_run(const hook_marker &marker, std::vector<hook_run> *runs) const;

  class loop *m_loop;
  std::vector<hook_marker> m_markers;
  std::vector<gimple *> m_writers;
};

hook_loop::hook_loop(class loop *loop) : m_loop(loop) {
  hook_marker marker;
  for (gimple *statement : statements_of_quiet_loop(loop))
    if (read_hook_marker(statement, &marker))
      m_markers.push_back(marker);
    else if (gimple_vdef(statement) && !is_check_of_write(statement))
      m_writers.push_back(statement);
}

HOST_WIDE_INT hook_loop::stride_of_place(tree lvalue, int depth) const {
  HOST_WIDE_INT stride = 0;
  for (; handled_component_p(lvalue); lvalue = TREE_OPERAND(lvalue, 0)) {
    bool is_element = TREE_CODE(lvalue) == ARRAY_REF;
    HOST_WIDE_INT index = is_element ? stride_of(TREE_OPERAND(lvalue, 1), depth) : 0;
    bool has_fixed_place = is_element
                               ? int_size_in_bytes(TREE_TYPE(lvalue)) > 0
                               : TREE_CODE(lvalue) == COMPONENT_REF && !TREE_OPERAND(lvalue, 2);
    if (index == NO_STRIDE || !has_fixed_place)
      return NO_STRIDE;
    stride += index * int_size_in_bytes(TREE_TYPE(lvalue));
  }
  HOST_WIDE_INT base = TREE_CODE(lvalue) == MEM_REF ? stride_of(TREE_OPERAND(lvalue, 0), depth) : 0;
  return base == NO_STRIDE ? base : stride + base;
}

/* By how much VALUE grows in each iteration. GCC's own analysis stops at a load such as `t->items`,
   which the markers have kept in the loop. */
HOST_WIDE_INT hook_loop::stride_of(tree value, int depth) const {
  affine_iv growth;
  if (is_gimple_min_invariant(value) || expr_invariant_in_loop_p(m_loop, value))
    return 0;
  if (simple_iv(m_loop, m_loop, value, &growth, false) && TREE_CODE(growth.step) == INTEGER_CST &&
      (growth.no_overflow || TYPE_PRECISION(TREE_TYPE(value)) >= POINTER_SIZE))
    return abs_hwi(int_cst_value(growth.step)) < INT16_MAX ? int_cst_value(growth.step) : NO_STRIDE;
  gassign *definition = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value));
  if (!definition || depth++ > DEEPEST_EXPRESSION)
    return NO_STRIDE;

  tree left = gimple_assign_rhs1(definition);
  tree_code code = gimple_assign_rhs_code(definition);
  if (code == ADDR_EXPR)
    return stride_of_place(TREE_OPERAND(left, 0), depth);
  if (gimple_assign_load_p(definition)) {
    auto may_change_it = [&](gimple *writer) { return stmt_may_clobber_ref_p(writer, left); };
    return stride_of_place(left, depth) ||
                   std::any_of(m_writers.begin(), m_writers.end(), may_change_it)
               ? NO_STRIDE
               : 0;
  }
  if (gimple_num_ops(definition) > 3 || !is_gimple_val(left))
    return NO_STRIDE;
  tree right = gimple_assign_rhs2(definition);
  HOST_WIDE_INT first = stride_of(left, depth), second = right ? stride_of(right, depth) : 0;
  if (first == NO_STRIDE || second == NO_STRIDE || (!first && !second))
    return first || second ? NO_STRIDE : 0;
  /* A `signed char` is counted as an int and converted back, so it wraps without overflow. */
  unsigned bits = TYPE_PRECISION(TREE_TYPE(left));
  bool may_wrap = bits < POINTER_SIZE && (!TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(left)) ||
                                          bits < TYPE_PRECISION(integer_type_node));
  if (may_wrap || TYPE_PRECISION(TREE_TYPE(value)) < TYPE_PRECISION(TREE_TYPE(left)))
    return NO_STRIDE;
  if (code == POINTER_PLUS_EXPR || code == PLUS_EXPR || CONVERT_EXPR_CODE_P(code))
    return first + second;
  if (code == MULT_EXPR && tree_fits_shwi_p(right) && abs_hwi(first) < INT16_MAX &&
      abs_hwi(tree_to_shwi(right)) < INT16_MAX)
    return first * tree_to_shwi(right);
  return code == MINUS_EXPR ? first - second : NO_STRIDE;
}

/* Within one iteration. In `t->pairs[i].first = a; t->pairs[i].second = b;` the two addresses are
   made from two loads of `t->pairs`. */
bool hook_loop::is_same_value(tree one, tree other, int depth) const {
  if (!one || !other || operand_equal_p(one, other, 0))
    return !one == !other;
  if (TREE_CODE(one) != SSA_NAME || TREE_CODE(other) != SSA_NAME || depth++ > DEEPEST_EXPRESSION)
    return false;
  gassign *first = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(one));
  gassign *second = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(other));
  if (!first || !second || gimple_assign_rhs_code(first) != gimple_assign_rhs_code(second) ||
      gimple_num_ops(first) > 3 || !types_compatible_p(TREE_TYPE(one), TREE_TYPE(other)))
    return false;
  if (gimple_assign_load_p(first) && (gimple_bb(first) != gimple_bb(second) ||
                                      gimple_bb(first)->loop_father != m_loop || stride_of(one)))
    return false;
  return is_same_value(gimple_assign_rhs1(first), gimple_assign_rhs1(second), depth) &&
         is_same_value(gimple_assign_rhs2(first), gimple_assign_rhs2(second), depth);
}

void hook_loop::add_to_run(const hook_marker &marker, std::vector<hook_run> *runs) const {
  basic_block block = gimple_bb(marker.statement);
  if (!can_merge(marker) || !dominated_by_p(CDI_DOMINATORS, m_loop->latch, block) ||
      stride_of(marker.home) || stride_of(marker.state))
    return;
  split_address slot = split(marker.address);
  HOST_WIDE_INT stride = stride_of(marker.address);
  if (stride == NO_STRIDE)
    return;
  auto found = std::find_if(runs->begin(), runs->end(), [&](const hook_run &run) {
    const hook_marker &first = run.markers[0];
    return gimple_bb(first.statement) == block && first.plan().set == marker.plan().set &&
           first.homes == marker.homes && is_same_value(first.home, marker.home) &&
           is_same_value(first.state, marker.state) && is_same_value(run.base, slot.base);
  });
  hook_run &joined =
      found == runs->end() ? *runs->insert(found, {{}, slot.base, stride, {}}) : *found;
  joined.markers.push_back(marker);
  joined.offsets.insert(slot.offset);
}

std::vector<hook_run> hook_loop::dense_runs() const {
  std::vector<hook_run> runs;
  for (const hook_marker &marker : m_markers)
    add_to_run(marker, &runs);
  runs.erase(std::remove_if(
                 runs.begin(), runs.end(),
                 [](const hook_run &run) { return !covers_every_word(run.offsets, run.stride); }),
             runs.end());
  return runs;
}

/* A variable that is zero before the loop, and gets VALUE after the statement at POSITION. */
tree remembered(class loop *loop, gimple_stmt_iterator *position, tree value, bool is_sum = false) {
  if (is_gimple_min_invariant(value) && !is_sum)
    return value;
  tree variable = create_tmp_reg(TYPE_MAIN_VARIANT(TREE_TYPE(value)));
  gsi_insert_on_edge(loop_preheader_edge(loop),
                     gimple_build_assign(variable, build_zero_cst(TREE_TYPE(variable))));
  gsi_insert_after(position,
                   is_sum ? gimple_build_assign(variable, PLUS_EXPR, variable, value)
                          : gimple_build_assign(variable, value),
                   GSI_NEW_STMT);
  return variable;
}

void merge_run(class loop *loop, const hook_run &run) {
  hook_marker range = run.markers.back();
  hook_plan plan = range.plan();
  plan.role = ROLE_AFTER_RANGE;
  plan.slots = std::exchange(plan.loop_range, {});
  plan.merged = true;
  range.plan_number = add_hook_plan(plan);

  gimple_stmt_iterator position = gsi_for_stmt(range.statement);
  HOST_WIDE_INT to_first_slot = *run.offsets.begin() - split(range.address).offset;
  tree last =
      fold_build_pointer_plus_hwi(remembered(loop, &position, range.address), to_first_slot);
  range.operand = remembered(loop, &position, size_int(abs_hwi(run.stride)), true);
  range.home = remembered(loop, &position, range.home);
  range.state = remembered(loop, &position, range.state);
  tree begin = run.stride < 0
                   ? last
                   : fold_build_pointer_plus(
                         last, size_binop(MINUS_EXPR, size_int(run.stride), range.operand));

  for (edge exit : get_loop_exit_edges(loop)) {
    gimple_seq code = NULL;
    range.address = force_gimple_operand(unshare_expr(begin), &code, true, NULL_TREE);
    gimple_seq_add_stmt(&code, build_hook_marker_asm(range));
    gsi_insert_seq_on_edge(exit, code);
  }
  for (const hook_marker &marker : run.markers)
    retire_marker(marker, may_fall_back(marker) ? INSERTED_FALLBACK : INSERTED_LOOP_RANGE);
}

} // namespace

bool merge_hook_loops(function *fun) {
  if (number_of_loops(fun) <= 1)
    return false;
  loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  scev_initialize();
  std::vector<std::pair<class loop *, hook_run>> runs;
  for (class loop *loop : innermost_loops(fun))
    for (const hook_run &run : hook_loop(loop).dense_runs())
      runs.push_back({loop, run});
  scev_finalize();
  for (const auto &run : runs)
    merge_run(run.first, run.second);
  gsi_commit_edge_inserts();
  loop_optimizer_finalize();
  return !runs.empty();
}

} // namespace g1wb
