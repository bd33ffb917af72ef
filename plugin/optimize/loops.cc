/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the markers whose slots advance with a loop and leave no gap, and replaces them. */
#include "optimize/loops.h"

#include "mark/marker.h"
#include "optimize/addresses.h"
#include "optimize/safepoints.h"

namespace g1wb {

namespace {

/* A range barrier is a call. For fewer slots than this, inline barriers are cheaper. */
const int FEWEST_SLOTS = 8;
const int SHORT_TRIP = FEWEST_SLOTS / 2 - 1;

/* Markers whose addresses advance together. `pairs[i].first = a; pairs[i].second = b;` is one run,
   with the base `pairs`, the offsets 0 and 8, and a step of 16. */
struct run {
  tree base;
  HOST_WIDE_INT step;
  bool before_exit; /* they also run in the iteration that leaves */
  std::vector<marker> markers;
  std::set<HOST_WIDE_INT> offsets;
};

void add_to_run(class loop *loop, const marker &barrier, std::vector<run> *runs) {
  basic_block block = gimple_bb(barrier.call);
  affine_iv address;
  if (barrier.settings.shape != ONE_SLOT || !barrier.settings.elide ||
      barrier.settings.misaligned || !dominated_by_p(CDI_DOMINATORS, loop->latch, block) ||
      !simple_iv(loop, loop, barrier.address, &address, false) ||
      TREE_CODE(address.step) != INTEGER_CST || contains_abnormal_ssa_name_p(address.base))
    return;

  tree base, offset;
  split_constant_offset(address.base, &base, &offset);
  run own = {fold_convert(ptr_type_node, base),
             int_cst_value(address.step),
             dominated_by_p(CDI_DOMINATORS, single_exit(loop)->src, block),
             {},
             {}};
  auto found = std::find_if(runs->begin(), runs->end(), [&](const run &other) {
    return other.step == own.step && other.before_exit == own.before_exit &&
           other.markers[0].settings.side == barrier.settings.side &&
           operand_equal_p(other.base, own.base, 0);
  });
  run &joined = found == runs->end() ? *runs->insert(found, own) : *found;
  joined.markers.push_back(barrier);
  joined.offsets.insert(int_cst_value(offset));
}

/* None if anything in the loop could collect. */
std::vector<run> dense_runs(class loop *loop) {
  std::vector<marker> markers;
  bool collects = false;
  basic_block *blocks = get_loop_body(loop);
  for (unsigned i = 0; i < loop->num_nodes; i++)
    for (gimple_stmt_iterator at = gsi_start_bb(blocks[i]); !gsi_end_p(at); gsi_next(&at)) {
      marker barrier;
      if (read_marker(gsi_stmt(at), &barrier))
        markers.push_back(barrier);
      collects |= could_collect(gsi_stmt(at));
    }
  free(blocks);

  std::vector<run> runs;
  if (!collects)
    for (const marker &barrier : markers)
      add_to_run(loop, barrier, &runs);
  runs.erase(
      std::remove_if(runs.begin(), runs.end(),
                     [](const run &one) { return !covers_every_word(one.offsets, one.step); }),
      runs.end());
  return runs;
}

/* Appends the computation of VALUE to BLOCK, which must not end in a jump. */
tree compute_at_end(basic_block block, tree value) {
  gimple_stmt_iterator end = gsi_last_bb(block);
  return force_gimple_operand_gsi(&end, unshare_expr(value), true, NULL_TREE, false,
                                  GSI_CONTINUE_LINKING);
}

/* `if (repeats >= fewest_repeats) loop; else copy;`. The copy keeps its markers. */
void add_copy_for_short_trips(class loop *loop, tree repeats, HOST_WIDE_INT fewest_repeats) {
  tree is_long = build2(GE_EXPR, boolean_type_node, repeats, size_int(fewest_repeats));
  profile_probability likely = profile_probability::likely();
  initialize_original_copy_tables();
  class loop *copy =
      loop_version(loop, is_long, NULL, likely, likely.invert(), likely, likely.invert(), true);
  free_original_copy_tables();
  if (copy) /* tells GCC that the copy is short, and not worth unrolling or loading ahead for */
    scale_loop_profile(copy, profile_probability::always(), SHORT_TRIP);
  update_ssa(TODO_update_ssa);
}

void replace_with_range(class loop *loop, const run &slots, tree repeats) {
  tree count = size_binop(PLUS_EXPR, repeats, size_int(slots.before_exit));
  tree size = size_binop(MULT_EXPR, count, size_int(abs_hwi(slots.step)));
  tree begin = fold_build_pointer_plus_hwi(slots.base, *slots.offsets.begin());
  if (slots.step < 0)
    begin = fold_build_pointer_plus(begin, size_binop(MINUS_EXPR, size_int(-slots.step), size));

  const marker &first = slots.markers[0];
  marker_settings settings = first.settings;
  settings.shape = ALIGNED_RANGE;
  settings.merged = true;
  basic_block block =
      split_edge(settings.side == PRE_WRITE ? loop_preheader_edge(loop) : single_exit(loop));
  tree range = build_marker(settings, begin, size, first.site);
  for (int i = 0; i < call_expr_nargs(range); i++)
    CALL_EXPR_ARG(range, i) = compute_at_end(block, CALL_EXPR_ARG(range, i));
  gcall *call = gimple_build_call_from_tree(range, NULL_TREE);
  gimple_set_location(call, gimple_location(first.call));
  gimple_stmt_iterator end = gsi_last_bb(block);
  gsi_insert_after(&end, call, GSI_NEW_STMT);

  for (const marker &barrier : slots.markers)
    retire_marker(barrier, INSERTED_LOOP_RANGE);
}

bool merge_in(class loop *loop) {
  edge exit = single_exit(loop);
  if (!exit || exit->flags & EDGE_COMPLEX)
    return false;
  std::vector<run> runs = dense_runs(loop);
  if (runs.empty())
    return false;
  tree repeats = number_of_latch_executions(loop);
  if (chrec_contains_undetermined(repeats) || contains_abnormal_ssa_name_p(repeats))
    return false;

  HOST_WIDE_INT fewest_repeats = (FEWEST_SLOTS - 1) / runs[0].offsets.size();
  HOST_WIDE_INT most_repeats = get_max_loop_iterations_int(loop);
  if (most_repeats >= 0 && most_repeats < fewest_repeats)
    return false;
  repeats = compute_at_end(split_edge(loop_preheader_edge(loop)), fold_convert(sizetype, repeats));
  if (TREE_CODE(repeats) != INTEGER_CST && fewest_repeats && optimize_loop_for_speed_p(loop) &&
      can_duplicate_loop_p(loop))
    add_copy_for_short_trips(loop, repeats, fewest_repeats);

  for (const run &slots : runs)
    replace_with_range(loop, slots, repeats);
  mark_virtual_operands_for_renaming(cfun);
  rewrite_into_loop_closed_ssa(NULL, TODO_update_ssa);
  scev_reset();
  return true;
}

} // namespace

unsigned merge_loop_markers(function *fun) {
  bool changed = false;
  for (class loop *loop : innermost_loops(fun))
    changed |= merge_in(loop);
  return changed ? TODO_cleanup_cfg : 0;
}

} // namespace g1wb
