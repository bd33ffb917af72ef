/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Plans the code for the markers, and has barrier-steps emit it. The plan puts neighbouring slots
   into a group, so that in `n->left = a; n->right = b;` the second barrier is skipped if the first
   has left the same card dirty. */
#include "lower/lower.h"

#include "lower/barrier-steps.h"
#include "optimize/addresses.h"
#include "optimize/prune.h"
#include "optimize/safepoints.h"

namespace g1wb {

namespace {

/* A group keeps its values in registers until its last store. */
const size_t LARGEST_GROUP = 8;

typedef std::vector<planned_barrier> group;

/* Plans the statements of one block between two that could collect. */
class stretch {
public:
  void add(gimple *statement) {
    marker barrier;
    if (read_marker(statement, &barrier))
      add_marker(barrier);
    else if (gimple_vuse(statement))
      walk_stmt_load_store_ops(statement, this, note_access, note_access);
  }

  /* Appends the groups in the order of their last markers, and starts afresh. */
  void finish(std::vector<group> *plan) {
    for (group &members : m_groups) {
      for (planned_barrier &barrier : members)
        barrier.non_null = is_non_null(barrier.source);
      if (!members.empty())
        plan->push_back(std::move(members));
    }
    *this = stretch();
  }

private:
  static bool note_access(gimple *, tree base, tree, void *self) {
    if (TREE_CODE(base) == MEM_REF)
      static_cast<stretch *>(self)->m_dereferenced.insert(TREE_OPERAND(base, 0));
    return false;
  }

  /* Whether step 2 can be left out: GCC has folded `v != 0`, or the stretch has a `v->member`. A
     wrong yes would log a card for nothing, and lose none. */
  bool is_non_null(const marker &barrier) const {
    return barrier.is_post_slot() && barrier.settings.elide && optimize &&
           (integer_onep(barrier.nonzero) ||
            (flag_delete_null_pointer_checks && m_dereferenced.count(barrier.operand)));
  }

  /* Whether BARRIER may be moved down to a later one of its group. */
  static bool can_wait(const marker &barrier) {
    return barrier.is_post_slot() && barrier.settings.elide && optimize &&
           !contains_abnormal_ssa_name_p(barrier.address) &&
           !contains_abnormal_ssa_name_p(barrier.operand);
  }

  /* Slots that are further apart than a quarter of a card are too often on two. */
  static bool can_join(const group &members, const planned_barrier &barrier) {
    HOST_WIDE_INT reach = (HOST_WIDE_INT_1 << barrier.source.settings.card_shift) / 4;
    return members.size() < LARGEST_GROUP &&
           std::all_of(members.begin(), members.end(), [&](const planned_barrier &member) {
             return abs_hwi(member.offset - barrier.offset) <= reach;
           });
  }

  void add_marker(const marker &source) {
    split_address slot = split(source.address);
    planned_barrier barrier = {source, slot.offset, false, NULL};
    group members;
    if (can_wait(source)) {
      auto open = m_open.find(slot.base);
      if (open != m_open.end() && can_join(m_groups[open->second], barrier))
        members.swap(m_groups[open->second]);
      m_open[slot.base] = m_groups.size();
    }
    members.push_back(barrier);
    m_groups.push_back(std::move(members));
  }

  std::vector<group> m_groups;
  std::map<tree, size_t> m_open; /* the latest group of each object */
  std::set<tree> m_dereferenced;
};

std::vector<group> plan_barriers(function *fun) {
  std::vector<group> plan;
  stretch current;
  basic_block block;
  FOR_EACH_BB_FN (block, fun) {
    for (gimple_stmt_iterator i = gsi_start_bb(block); !gsi_end_p(i); gsi_next(&i))
      if (could_collect(gsi_stmt(i)))
        current.finish(&plan);
      else
        current.add(gsi_stmt(i));
    current.finish(&plan);
  }
  return plan;
}

void hold_table_in_loops(table_holder *holder, std::vector<group> *plan) {
  loop_optimizer_init(LOOPS_NORMAL);
  holder->survey(cfun);
  for (group &members : *plan)
    for (planned_barrier &barrier : members)
      if (barrier.source.is_post_slot() && barrier.source.settings.elide)
        barrier.table = holder->for_block(gimple_bb(barrier.source.call));
  loop_optimizer_finalize();
}

} // namespace

unsigned lower_markers(function *fun) {
  settle_young_objects(fun);
  std::vector<group> plan = plan_barriers(fun);
  if (plan.empty())
    return 0;

  table_holder holder;
  if (optimize && !optimize_debug && number_of_loops(fun) > 1)
    hold_table_in_loops(&holder, &plan);

  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  /* Splitting a block moves what follows, so going backwards moves each statement only once. */
  for (auto members = plan.rbegin(); members != plan.rend(); ++members)
    emit_barriers(*members);
  mark_virtual_operands_for_renaming(fun);
  return TODO_update_ssa_only_virtuals | TODO_cleanup_cfg;
}

} // namespace g1wb
