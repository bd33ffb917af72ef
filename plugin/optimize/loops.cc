/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Replaces the markers whose slots advance with a loop, or stay within a window, by one range
 * marker at each exit. */
#include "optimize/loops.h"

#include "mark/marker.h"
#include "optimize/addresses.h"
#include "optimize/safepoints.h"
#include "optimize/windows.h"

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

/* Markers whose addresses advance together. `pairs[i].first = a; pairs[i].second = b;` is one run,
   with the base `pairs`, the offsets 0 and 8, and a step of 16. */
struct run {
  tree base;
  HOST_WIDE_INT step;
  std::vector<bool> is_before_exit; /* for each exit: whether the markers run before its test */
  std::vector<marker> markers;
  std::set<HOST_WIDE_INT> offsets;
  tree in_some, in_every; /* the OR and the AND of the values, if the loop keeps those */

  bool is_dense() const {
    return covers_every_word(offsets, step) || is_of_pieces();
  }
  /* `text[i] = byte`, whose barrier needs no value. */
  bool is_of_pieces() const {
    return settings().keeps_object && settings().fast && step && abs_hwi(step) < word_size() &&
           *offsets.rbegin() - *offsets.begin() < abs_hwi(step);
  }
  bool has_filters() const {
    return settings().side == POST_WRITE && settings().has_filters();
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

/* SIZE, or 0 if every value is NULL, or lies with all of those bytes in one region. */
tree size_unless_filtered(const run &slots, tree begin, tree size) {
  auto compute = [](tree_code code, tree left, tree right) {
    return fold_build2(code, sizetype, left, right);
  };
  auto unless_zero = [](tree test, tree value) {
    return fold_build3(COND_EXPR, sizetype,
                       fold_build2(EQ_EXPR, boolean_type_node, test, size_zero_node),
                       size_zero_node, value);
  };
  tree first = fold_convert(sizetype, begin), differing = size_zero_node;
  tree last = compute(PLUS_EXPR, first, compute(MINUS_EXPR, size, size_one_node));
  for (tree other : {last, slots.in_some, slots.in_every})
    differing = compute(BIT_IOR_EXPR, differing, compute(BIT_XOR_EXPR, first, other));
  if (slots.settings().region_filter)
    size =
        unless_zero(compute(RSHIFT_EXPR, differing, size_int(slots.settings().region_shift)), size);
  return unless_zero(slots.in_some, size);
}

void append_range(basic_block block, const marker &first, marker_settings settings, tree begin,
                  tree size, bool is_never_empty) {
  tree range = build_loop_marker(settings, begin, size, is_never_empty, first.site);
  for (int i = 0; i < call_expr_nargs(range); i++)
    CALL_EXPR_ARG(range, i) = compute_at_end(block, CALL_EXPR_ARG(range, i));
  gcall *call = gimple_build_call_from_tree(range, NULL_TREE);
  gimple_set_location(call, gimple_location(first.call));
  gimple_stmt_iterator end = gsi_last_bb(block);
  gsi_insert_after(&end, call, GSI_NEW_STMT);
}

void retire_merged(const std::vector<marker> &markers) {
  for (const marker &barrier : markers)
    retire_marker(barrier, INSERTED_LOOP_RANGE);
}

void update_ssa_of_loops() {
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
  rewrite_into_loop_closed_ssa(NULL, TODO_update_ssa);
  scev_reset();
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
  void gather_values(run *slots, basic_block before) const;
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
  run own = {
      fold_convert(ptr_type_node, base), int_cst_value(address.step), {}, {}, {}, NULL, NULL};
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
  HOST_WIDE_INT card_size = HOST_WIDE_INT_1 << slots.settings().card_shift;
  return slots.is_dense() ||
         (stride && stride % word_size() == 0 && stride * FEWEST_SLOTS_ON_CARD <= card_size);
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

/* A range reads its slots again for the filters. That pays only where GCC may have made memmove of
   the loop, and the runtime can read several at once. Any other loop combines its values as it
   goes, which takes half the instructions that the filters would. */
void marker_loop::gather_values(run *slots, basic_block before) const {
  auto is_invariant = [&](const marker &barrier) {
    return expr_invariant_in_loop_p(m_loop, barrier.operand);
  };
  if (!slots->has_filters() ||
      (m_repeats && slots->is_dense() &&
       !std::all_of(slots->markers.begin(), slots->markers.end(), is_invariant)))
    return;
  auto assign = [&](const marker *barrier, tree variable, tree value) {
    gimple_stmt_iterator at = barrier ? gsi_for_stmt(barrier->call) : gsi_last_bb(before);
    gimple_seq code = NULL;
    value = force_gimple_operand(value, &code, false, NULL_TREE);
    gimple_seq_add_stmt(&code, gimple_build_assign(variable, value));
    gsi_insert_seq_after(&at, code, GSI_NEW_STMT);
  };
  assign(NULL, slots->in_some = create_tmp_reg(sizetype), size_zero_node);
  assign(NULL, slots->in_every = create_tmp_reg(sizetype), build_all_ones_cst(sizetype));
  for (const marker &barrier : slots->markers)
    for (tree_code code : {BIT_IOR_EXPR, BIT_AND_EXPR}) {
      tree variable = code == BIT_IOR_EXPR ? slots->in_some : slots->in_every;
      tree value = fold_convert(sizetype, unshare_expr(barrier.operand));
      assign(is_invariant(barrier) ? NULL : &barrier, variable,
             build2(code, sizetype, variable, value));
    }
}

void marker_loop::add_ranges(const run &slots, basic_block block, tree distance,
                             bool is_before_exit) {
  HOST_WIDE_INT stride = abs_hwi(slots.step);
  tree covered = size_binop(PLUS_EXPR, distance, size_int(is_before_exit * stride));
  tree lowest = slots.base;
  if (slots.step < 0)
    lowest = fold_build_pointer_plus(lowest, size_binop(MINUS_EXPR, size_int(stride), covered));
  marker_settings settings = slots.settings();
  settings.shape = slots.is_of_pieces() ? UNTYPED_RANGE : ALIGNED_RANGE;
  settings.is_prefiltered = slots.in_some != NULL_TREE;
  for (auto first = slots.offsets.begin(); first != slots.offsets.end();) {
    /* The slots of one step share a range. It ends with the last, and not with the gap behind that.
     */
    auto end = slots.offsets.lower_bound(*first + stride);
    tree size = covered;
    if (!slots.is_dense())
      size =
          size_binop(PLUS_EXPR, covered, size_int(*std::prev(end) - *first + word_size() - stride));
    if (!slots.is_dense() && !is_before_exit) /* 0 if it left before the first store */
      size = size_binop(MIN_EXPR, size, covered);
    tree begin = fold_build_pointer_plus_hwi(lowest, *first);
    if (settings.is_prefiltered)
      size = size_unless_filtered(slots, begin, size);
    append_range(block, slots.markers[0], settings, begin, size,
                 is_before_exit && !settings.is_prefiltered);
    first = end;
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
  for (run &slots : m_runs)
    gather_values(&slots, before);
  for (size_t exit = 0; exit < m_exits.size(); exit++) {
    basic_block after = split_edge(m_exits[exit]);
    for (const run &slots : m_runs)
      add_ranges(slots, slots.settings().side == PRE_WRITE ? before : after,
                 distance_at_exit(slots.step), slots.is_before_exit[exit]);
  }
  for (const run &slots : m_runs)
    retire_merged(slots.markers);
  update_ssa_of_loops();
  return true;
}

struct window_of_markers {
  window bounds;
  std::vector<marker> markers;
  bool is_always_written; /* so that its range never stands for no store */
};

std::vector<window_of_markers> find_windows(class loop *loop, const std::vector<edge> &exits) {
  std::vector<window_of_markers> windows;
  marker barrier;
  for (gimple *statement : statements_of_quiet_loop(loop)) {
    if (!read_marker(statement, &barrier) || !barrier.is_post_slot() || !barrier.settings.elide ||
        barrier.settings.may_be_unaligned || integer_all_onesp(barrier.operand))
      continue;
    window own = window_of(barrier.address, loop);
    if (!own.base)
      continue;
    auto found = std::find_if(windows.begin(), windows.end(),
                              [&](window_of_markers &other) { return other.bounds.add(own); });
    window_of_markers &joined =
        found == windows.end() ? *windows.insert(found, {own, {}, false}) : *found;
    joined.markers.push_back(barrier);
    joined.is_always_written |= std::all_of(exits.begin(), exits.end(), [&](edge exit) {
      return dominated_by_p(CDI_DOMINATORS, exit->src, gimple_bb(statement));
    });
  }
  return windows;
}

/* A window is no bigger than a card, so its range logs at most one that was not written. */
bool merge_windows(class loop *loop) {
  std::vector<edge> exits;
  for (edge exit : get_loop_exit_edges(loop))
    exits.push_back(exit);
  HOST_WIDE_INT most_repeats = get_max_loop_iterations_int(loop);
  if (exits.size() > MOST_EXITS || IN_RANGE(most_repeats, 0, FEWEST_SLOTS - 2))
    return false;
  std::vector<basic_block> afters;
  for (const window_of_markers &one : find_windows(loop, exits)) {
    HOST_WIDE_INT size = one.bounds.highest - one.bounds.lowest + word_size();
    if (!one.is_always_written || size == word_size() ||
        size > HOST_WIDE_INT_1 << one.markers[0].settings.card_shift)
      continue;
    for (size_t i = afters.size(); i < exits.size(); i++)
      afters.push_back(split_edge(exits[i]));
    marker_settings settings = one.markers[0].settings;
    settings.shape = ALIGNED_RANGE;
    settings.may_be_unaligned = true; /* its bounds, as of `bytes + offset % 64` */
    for (basic_block after : afters)
      append_range(after, one.markers[0], settings,
                   fold_build_pointer_plus_hwi(one.bounds.base, one.bounds.lowest), size_int(size),
                   true);
    retire_merged(one.markers);
  }
  if (!afters.empty())
    update_ssa_of_loops();
  return !afters.empty();
}

} // namespace

unsigned merge_loop_markers(function *fun) {
  bool changed = false;
  /* Only a loop with another inside is likely to store more often than its window has slots. */
  std::set<class loop *> tried;
  for (class loop *loop : innermost_loops(fun)) {
    class loop *outer = loop_outer(loop);
    if (loop_outer(outer) && tried.insert(outer).second)
      changed |= merge_windows(outer);
    changed |= marker_loop(loop).merge();
  }
  return changed ? TODO_cleanup_cfg : 0;
}

} // namespace g1wb
