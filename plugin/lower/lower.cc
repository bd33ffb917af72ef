/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Plans the code for the markers, and has it emitted. The plan puts neighbouring slots
   into a group, so that in `n->left = a; n->right = b;` the second barrier is skipped if the first
   has left the same card dirty. Two objects that are linked to each other share one filter. */
#include "lower/lower.h"

#include "base/asm-builder.h"
#include "lower/range-barriers.h"
#include "lower/slot-barriers.h"
#include "optimize/addresses.h"
#include "optimize/prune.h"
#include "optimize/safepoints.h"

namespace g1wb {

namespace {

/* A group keeps its values in registers until its last store. */
const size_t LARGEST_GROUP = 8;

/* Each inline barrier is several blocks, and GCC's time grows with the square of those. So only a
   function's most frequent barriers are inline: this many in its loops, and this many outside. The
   first limit is above what a large interpreter has in its main loop. */
const size_t MOST_INLINE_IN_LOOPS = 1000, MOST_INLINE_ELSEWHERE = 64;

/* An inline range barrier has about as many blocks as this many slot barriers. */
const size_t SLOTS_LIKE_A_RANGE = 2;

/* Past this, the search for a value's last use gives up. */
const int MOST_USES = 16;

typedef std::vector<planned_barrier> group;

/* `a->next = b; b->previous = a;` */
bool are_mutual(const marker &first, const marker &second) {
  return first.settings.region_filter && !first.settings.fast && !second.settings.fast &&
         TREE_CODE(first.operand) == SSA_NAME && first.operand != second.operand &&
         split(first.address).base == second.operand && split(second.address).base == first.operand;
}

bool is_mutual(const group &members) {
  return members.size() == 2 && are_mutual(members[0].source, members[1].source);
}

/* Whether nothing needs VALUE after the STATEMENT. A wrong answer only costs an instruction. */
bool is_last_use(tree value, gimple *statement) {
  basic_block block = gimple_bb(statement);
  if (TREE_CODE(value) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(value) ||
      gimple_bb(SSA_NAME_DEF_STMT(value)) != block)
    return false;
  int count = 0;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, value) {
    gimple *user = USE_STMT(use);
    if (!is_gimple_debug(user) && (++count > MOST_USES || gimple_bb(user) != block ||
                                   is_a<gphi *>(user) || gimple_uid(user) > gimple_uid(statement)))
      return false;
  }
  return true;
}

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
      if (members.size() == 1 && members[0].non_null)
        members[0].value_dies = is_last_use(members[0].source.operand, members[0].source.call);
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
    return barrier.is_post_slot() && barrier.settings.elide && !barrier.settings.fast && optimize &&
           (integer_onep(barrier.nonzero) ||
            (flag_delete_null_pointer_checks && m_dereferenced.count(barrier.operand)));
  }

  /* Whether BARRIER may be moved down to a later one of its group. */
  static bool can_wait(const marker &barrier) {
    return barrier.is_post_slot() && barrier.settings.elide && optimize &&
           !contains_abnormal_ssa_name_p(barrier.address) &&
           !contains_abnormal_ssa_name_p(barrier.operand);
  }

  /* Slots that are more than a quarter of a card apart are too often on different cards. */
  static bool can_join(const group &members, const planned_barrier &barrier) {
    HOST_WIDE_INT reach = (HOST_WIDE_INT_1 << barrier.source.settings.card_shift) / 4;
    return members.size() < LARGEST_GROUP &&
           std::all_of(members.begin(), members.end(), [&](const planned_barrier &member) {
             return abs_hwi(member.offset - barrier.offset) <= reach &&
                    member.source.settings.fast == barrier.source.settings.fast;
           });
  }

  void add_marker(const marker &source) {
    split_address slot = split(source.address);
    planned_barrier barrier = {source, slot.offset, false, false, false, NULL};
    group members;
    group *latest = m_latest < m_groups.size() ? &m_groups[m_latest] : NULL;
    if (source.is_post_slot())
      m_latest = m_groups.size();
    if (latest && can_wait(source) && can_wait(latest->back().source) && !is_mutual(*latest) &&
        are_mutual(latest->back().source, source)) {
      members.push_back(latest->back());
      latest->pop_back();
    } else if (can_wait(source)) {
      auto open = m_open.find(slot.base);
      if (open != m_open.end() && can_join(m_groups[open->second], barrier))
        members.swap(m_groups[open->second]);
      m_open[slot.base] = m_groups.size();
    }
    members.push_back(barrier);
    m_groups.push_back(std::move(members));
  }

  std::vector<group> m_groups;
  size_t m_latest = SIZE_MAX;    /* the group of the latest post-write slot */
  std::map<tree, size_t> m_open; /* the latest group of each object */
  std::set<tree> m_dereferenced;
};

std::vector<group> plan_barriers(function *fun) {
  std::vector<group> plan;
  stretch current;
  renumber_gimple_stmt_uids(fun);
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

void limit_inline_barriers(function *fun, std::vector<group> *plan) {
  auto block_of = [](const group *members) { return gimple_bb(members->back().source.call); };
  if (lookup_attribute("hot", DECL_ATTRIBUTES(fun->decl)))
    return;
  std::vector<group *> groups;
  for (group &members : *plan)
    groups.push_back(&members);
  auto frequency = [&](const group *members) { return block_of(members)->count.to_frequency(fun); };
  std::stable_sort(groups.begin(), groups.end(),
                   [&](const group *a, const group *b) { return frequency(a) > frequency(b); });
  size_t in_loops = 0, elsewhere = 0;
  for (group *members : groups) {
    basic_block block = block_of(members);
    size_t slots =
        members->back().source.settings.shape == ONE_SLOT ? members->size() : SLOTS_LIKE_A_RANGE;
    bool is_over = bb_loop_depth(block) || block->flags & BB_IRREDUCIBLE_LOOP
                       ? (in_loops += slots) > MOST_INLINE_IN_LOOPS
                       : (elsewhere += slots) > MOST_INLINE_ELSEWHERE;
    for (planned_barrier &barrier : *members)
      barrier.is_only_a_call = is_over;
  }
}

void hold_table_in_loops(table_holder *holder, std::vector<group> *plan) {
  holder->survey(cfun);
  for (group &members : *plan)
    for (planned_barrier &barrier : members)
      if (barrier.source.settings.side == POST_WRITE && barrier.source.settings.elide &&
          (barrier.source.is_post_slot() || barrier.source.settings.merged))
        barrier.table = holder->for_block(gimple_bb(barrier.source.call));
}

/* `n->next = v` becomes `slot = hidden(&n->next); *slot = v`, if the target asks for that. */
void share_address_with_store(marker *barrier) {
  asm_recipe recipe = arch_address_for_store();
  gassign *store = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(gimple_vuse(barrier->call)));
  if (!recipe.text || !store || gimple_bb(store) != gimple_bb(barrier->call) ||
      !gimple_assign_single_p(store) || gimple_assign_rhs1(store) != barrier->operand ||
      gimple_has_volatile_ops(store) || barrier->settings.misaligned)
    return;
  tree lvalue = gimple_assign_lhs(store);
  if (TREE_CODE(lvalue) == TARGET_MEM_REF)
    return;
  split_address own = split(barrier->address),
                stored = split(build1(ADDR_EXPR, ptr_type_node, lvalue));
  if (!own.offset || own < stored || stored < own || TREE_CODE(own.base) != SSA_NAME ||
      !POINTER_TYPE_P(TREE_TYPE(own.base)) || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(own.base))
    return;
  gimple_stmt_iterator position = gsi_for_stmt(store);
  tree sum = force_gimple_operand_gsi(&position, fold_build_pointer_plus_hwi(own.base, own.offset),
                                      true, NULL_TREE, true, GSI_SAME_STMT);
  barrier->address = make_ssa_name(ptr_type_node);
  gsi_insert_before(&position, build_asm(recipe, barrier->address, {sum}), GSI_SAME_STMT);
  gimple_assign_set_lhs(store, build2(MEM_REF, TREE_TYPE(lvalue), barrier->address,
                                      build_zero_cst(reference_alias_ptr_type(lvalue))));
  update_stmt(store);
}

/* A thread that is stopped before its card is dirty must still point into the object, so that the
   collector can make up for the barrier. Steps 3 and 4 would destroy the address. */
void keep_object_past(const marker &barrier, gimple *last) {
  tree base = split(barrier.address).base;
  if (TREE_CODE(base) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(base))
    base = barrier.address;
  if (TREE_CODE(base) != SSA_NAME)
    return;
  vec<tree, va_gc> *inputs = NULL;
  vec_safe_push(inputs, asm_operand("g", base));
  gasm *use = gimple_build_asm_vec("", inputs, NULL, NULL, NULL);
  gimple_asm_set_volatile(use, true);
  gimple_stmt_iterator position = gsi_for_stmt(last);
  if (!stmt_ends_bb_p(last))
    gsi_insert_after(&position, use, GSI_SAME_STMT);
  else if (edge onward = find_fallthru_edge(gimple_bb(last)->succs))
    gsi_insert_on_edge_immediate(onward, use);
}

/* Replaces the markers with code, at the place of the last. */
void emit_barriers(const group &members) {
  const planned_barrier &last = members.back();
  for (const planned_barrier &barrier : members)
    if (barrier.source.settings.keeps_object)
      keep_object_past(barrier.source, last.source.call);
  reason why = INSERTED_RANGE;
  if (last.source.settings.shape != ONE_SLOT)
    emit_range(last);
  else
    why = emit_slots(members, is_mutual(members));
  for (const planned_barrier &barrier : members)
    retire_marker(barrier.source,
                  why == INSERTED_INLINE && barrier.non_null ? INSERTED_NON_NULL : why);
}

} // namespace

unsigned lower_markers(function *fun) {
  weigh_markers(fun); /* if no optimiser has run */
  finish_pruning(fun);
  std::vector<group> plan = plan_barriers(fun);
  if (plan.empty())
    return 0;

  table_holder holder;
  if (optimize && !optimize_debug) {
    loop_optimizer_init(LOOPS_NORMAL);
    limit_inline_barriers(fun, &plan);
    hold_table_in_loops(&holder, &plan);
    loop_optimizer_finalize();
  } else {
    limit_inline_barriers(fun, &plan); /* with stale loops: finding them anew moves code */
  }

  for (group &members : plan)
    if (optimize && members.size() == 1 && members[0].source.is_post_slot() &&
        !members[0].source.settings.fast)
      share_address_with_store(&members[0].source);

  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  /* Splitting a block moves what follows, so going backwards moves each statement only once. */
  for (auto members = plan.rbegin(); members != plan.rend(); ++members)
    emit_barriers(*members);
  mark_virtual_operands_for_renaming(fun);
  return TODO_update_ssa_only_virtuals | TODO_cleanup_cfg;
}

} // namespace g1wb
