/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Replaces the markers whose slots advance with a loop by one range marker at each exit. */
#include "optimize/loops.h"

#include "mark/marker.h"
#include "optimize/addresses.h"
#include "optimize/safepoints.h"

namespace g1wb {

namespace {

/* For fewer slots than this, a barrier for each is cheaper. */
const int FEWEST_SLOTS = 3;

/* With fewer slots than this on a card, a range barrier saves little. */
const int FEWEST_SLOTS_ON_CARD = 4;

/* Far above any step that is worth merging, and below any whose multiples overflow. */
const HOST_WIDE_INT LONGEST_STEP = 1 << 30;

/* Each exit gets its own copy of each range's code. */
const size_t MOST_EXITS = 3;
const size_t MOST_STRIDED_RANGES = 2;

/* Markers whose addresses advance together. `pairs[i].first = a; pairs[i].second = b;` is one run,
   with the base `pairs`, the offsets 0 and 8, and a step of 16. */
struct run {
  tree base;
  HOST_WIDE_INT step;
  std::vector<bool> is_before_exit; /* for each exit: whether the markers run before its test */
  std::vector<marker> markers;
  std::set<HOST_WIDE_INT> offsets;

  bool is_dense() const {
    return covers_every_word(offsets, step) || is_of_pieces();
  }
  /* `text[i] = byte`, whose barrier needs no value. */
  bool is_of_pieces() const {
    return settings().keeps_object && settings().fast && step && abs_hwi(step) < word_size() &&
           *offsets.rbegin() - *offsets.begin() < abs_hwi(step);
  }
  const marker_settings &settings() const {
    return markers[0].settings;
  }
};

/* Appends the computation of VALUE to BLOCK, which must not end in a jump. */
tree compute_at_end(basic_block block, tree value) {
  gimple_stmt_iterator end = gsi_last_bb(block);
  return force_gimple_operand_gsi(&end, unshare_expr(value), true, NULL_TREE, false,
                                  GSI_CONTINUE_LINKING);
}

class marker_loop {
public:
  explicit marker_loop(class loop *loop);

  /* Says whether anything was changed. */
  bool merge();

private:
  void add_to_run(const marker &barrier);
  bool is_worth_merging(const run &slots) const;
  tree distance_at_exit(HOST_WIDE_INT step);
  void add_ranges(const run &slots, basic_block block, tree distance, bool is_before_exit);

  class loop *m_loop;
  std::vector<edge> m_exits;
  std::vector<run> m_runs;    /* none if anything in the loop could collect */
  tree m_repeats = NULL_TREE; /* how often it goes round, if that is known as it begins */
  std::map<HOST_WIDE_INT, tree> m_counters; /* otherwise the bytes so far, for each step */
};

marker_loop::marker_loop(class loop *loop) : m_loop(loop) {
  for (edge exit : get_loop_exit_edges(loop))
    m_exits.push_back(exit);
  marker barrier;
  for (gimple *statement : statements_of_quiet_loop(loop))
    if (m_exits.size() <= MOST_EXITS && read_marker(statement, &barrier))
      add_to_run(barrier);
}

void marker_loop::add_to_run(const marker &barrier) {
  basic_block block = gimple_bb(barrier.call);
  affine_iv address;
  if (barrier.settings.shape != ONE_SLOT || !barrier.settings.elide ||
      barrier.settings.misaligned || !dominated_by_p(CDI_DOMINATORS, m_loop->latch, block) ||
      !simple_iv(m_loop, m_loop, barrier.address, &address, false) ||
      TREE_CODE(address.step) != INTEGER_CST || contains_abnormal_ssa_name_p(address.base) ||
      !IN_RANGE(int_cst_value(address.step), -LONGEST_STEP, LONGEST_STEP))
    return;

  tree base, offset;
  split_constant_offset(address.base, &base, &offset);
  run own = {fold_convert(ptr_type_node, base), int_cst_value(address.step), {}, {}, {}};
  for (edge exit : m_exits)
    own.is_before_exit.push_back(dominated_by_p(CDI_DOMINATORS, exit->src, block));
  auto found = std::find_if(m_runs.begin(), m_runs.end(), [&](const run &other) {
    return other.step == own.step && other.is_before_exit == own.is_before_exit &&
           other.settings().side == barrier.settings.side &&
           operand_equal_p(other.base, own.base, 0);
  });
  run &joined = found == m_runs.end() ? *m_runs.insert(found, own) : *found;
  joined.markers.push_back(barrier);
  joined.offsets.insert(int_cst_value(offset));
}

bool marker_loop::is_worth_merging(const run &slots) const {
  HOST_WIDE_INT stride = abs_hwi(slots.step), most_repeats = get_max_loop_iterations_int(m_loop);
  HOST_WIDE_INT slots_in_step = slots.is_dense() ? slots.offsets.size() : 1;
  if (most_repeats >= 0 && most_repeats < (FEWEST_SLOTS - 1) / slots_in_step)
    return false;
  /* The pre-write barrier comes first, and would take what lies in a gap for a reference. */
  if (slots.settings().side == PRE_WRITE)
    return m_repeats && slots.is_dense();
  return slots.is_dense() ||
         (stride && stride % word_size() == 0 && slots.offsets.size() <= MOST_STRIDED_RANGES &&
          stride * FEWEST_SLOTS_ON_CARD <= HOST_WIDE_INT_1 << slots.settings().card_shift);
}

/* How many bytes the addresses have advanced when the loop leaves. A loop that knows
   its count gets no counter, which would keep GCC from making it a memmove. */
tree marker_loop::distance_at_exit(HOST_WIDE_INT step) {
  if (m_repeats)
    return size_binop(MULT_EXPR, m_repeats, size_int(abs_hwi(step)));
  tree &counter = m_counters[abs_hwi(step)];
  if (!counter) {
    gphi *merge = create_phi_node(make_ssa_name(sizetype), m_loop->header);
    counter = gimple_phi_result(merge);
    add_phi_arg(merge, size_zero_node, loop_preheader_edge(m_loop), UNKNOWN_LOCATION);
    gassign *sum =
        gimple_build_assign(make_ssa_name(sizetype), PLUS_EXPR, counter, size_int(abs_hwi(step)));
    gimple_stmt_iterator start = gsi_after_labels(m_loop->header);
    gsi_insert_before(&start, sum, GSI_NEW_STMT);
    add_phi_arg(merge, gimple_assign_lhs(sum), loop_latch_edge(m_loop), UNKNOWN_LOCATION);
  }
  return counter;
}

void marker_loop::add_ranges(const run &slots, basic_block block, tree distance,
                             bool is_before_exit) {
  HOST_WIDE_INT stride = abs_hwi(slots.step);
  tree covered = size_binop(PLUS_EXPR, distance, size_int(is_before_exit * stride));
  tree lowest = slots.base;
  if (slots.step < 0)
    lowest = fold_build_pointer_plus(lowest, size_binop(MINUS_EXPR, size_int(stride), covered));
  /* A range ends with its last slot, and not with the gap behind that. */
  tree size = covered;
  if (!slots.is_dense())
    size = size_binop(PLUS_EXPR, covered, size_int(word_size() - stride));
  if (!slots.is_dense() && !is_before_exit)
    size = size_binop(MIN_EXPR, size, covered); /* 0 if it left before the first store */

  const marker &first = slots.markers[0];
  marker_settings settings = first.settings;
  settings.shape = slots.is_of_pieces() ? UNTYPED_RANGE : ALIGNED_RANGE;
  for (HOST_WIDE_INT offset : slots.offsets) {
    tree range =
        build_loop_marker(settings, fold_build_pointer_plus_hwi(lowest, offset), size,
                          slots.is_dense() ? word_size() : stride, is_before_exit, first.site);
    for (int i = 0; i < call_expr_nargs(range); i++)
      CALL_EXPR_ARG(range, i) = compute_at_end(block, CALL_EXPR_ARG(range, i));
    gcall *call = gimple_build_call_from_tree(range, NULL_TREE);
    gimple_set_location(call, gimple_location(first.call));
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_after(&end, call, GSI_NEW_STMT);
    if (slots.is_dense())
      break;
  }
}

bool marker_loop::merge() {
  if (m_runs.empty())
    return false;
  tree repeats = m_exits.size() == 1 ? number_of_latch_executions(m_loop) : chrec_dont_know;
  if (!chrec_contains_undetermined(repeats) && !contains_abnormal_ssa_name_p(repeats))
    m_repeats = fold_convert(sizetype, repeats);
  m_runs.erase(std::remove_if(m_runs.begin(), m_runs.end(),
                              [&](const run &slots) { return !is_worth_merging(slots); }),
               m_runs.end());
  if (m_runs.empty())
    return false;

  basic_block before = split_edge(loop_preheader_edge(m_loop));
  if (m_repeats)
    m_repeats = compute_at_end(before, m_repeats);
  for (size_t exit = 0; exit < m_exits.size(); exit++) {
    basic_block after = split_edge(m_exits[exit]);
    for (const run &slots : m_runs)
      add_ranges(slots, slots.settings().side == PRE_WRITE ? before : after,
                 distance_at_exit(slots.step), slots.is_before_exit[exit]);
  }
  for (const run &slots : m_runs)
    for (const marker &barrier : slots.markers)
      retire_marker(barrier, INSERTED_LOOP_RANGE);
  mark_virtual_operands_for_renaming(cfun);
  rewrite_into_loop_closed_ssa(NULL, TODO_update_ssa);
  scev_reset();
  return true;
}

} // namespace

unsigned merge_loop_markers(function *fun) {
  bool changed = false;
  for (class loop *loop : innermost_loops(fun))
    changed |= marker_loop(loop).merge();
  return changed ? TODO_cleanup_cfg : 0;
}

} // namespace g1wb
