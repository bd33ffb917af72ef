/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The removal rules. docs/performance.md has an example of each, and docs/soundness.md says why
   they are safe. */
#include "optimize/prune.h"

#include "mark/hook-marker.h"
#include "mark/marker.h"
#include "optimize/addresses.h"
#include "optimize/safepoints.h"

namespace g1wb {

namespace {

/* `p = c ? new_a() : new_b()` is young if both are. At most this many such merges are followed. */
const size_t MOST_MERGES = 16;

/* Whether VALUE is a small constant, or the address of a function, a string, a local or a small
   static variable. "Small" is less than a region: the heap is whole regions and does not begin at
   0, but a larger static array may be the heap. So may a variable that is defined elsewhere, such
   as a linker's symbol. */
bool is_outside_heap(tree value, unsigned region_shift) {
  unsigned HOST_WIDE_INT region_size = HOST_WIDE_INT_1U << region_shift;
  tree object = object_of(value);
  if (TREE_CODE(value) == INTEGER_CST)
    return tree_fits_uhwi_p(value) && tree_to_uhwi(value) < region_size;
  if (VAR_P(object) && is_global_var(object))
    return !DECL_EXTERNAL(object) && !DECL_SECTION_NAME(object) && !DECL_WEAK(object) &&
           !DECL_COMMON(object) && tree_fits_uhwi_p(DECL_SIZE_UNIT(object)) &&
           tree_to_uhwi(DECL_SIZE_UNIT(object)) < region_size;
  return DECL_P(object) || TREE_CODE(object) == STRING_CST;
}

class young_objects {
public:
  explicit young_objects(function *fun) : m_epochs(fun) {}

  bool contain(tree address, gimple *marker) {
    m_assumed.clear();
    return is_young(address, m_epochs.at(marker));
  }

private:
  bool is_young(tree address, int epoch) {
    tree object = object_of(address);
    if (TREE_CODE(object) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(object))
      return false;
    gimple *origin = SSA_NAME_DEF_STMT(object);
    gphi *merge = dyn_cast<gphi *>(origin);
    if ((!merge && !is_young_marker(origin)) || m_epochs.at(origin) != epoch)
      return false;
    if (!merge || !m_assumed.insert(merge).second)
      return true; /* a cycle brings in no other object */
    for (unsigned i = 0; i < gimple_phi_num_args(merge); i++)
      if (m_assumed.size() > MOST_MERGES ||
          !is_young(gimple_phi_arg_def(merge, i),
                    m_epochs.at_end(gimple_phi_arg_edge(merge, i)->src)))
        return false;
    return true;
  }

  epoch_map m_epochs;
  std::set<gphi *> m_assumed;
};

/* Whether ADDRESS is made from arguments that owners/ found to be roots. MERGES are the PHIs that
   have been followed; a cycle brings in no other pointer. */
bool is_in_roots(tree address, std::set<gimple *> *merges) {
  tree start = object_of(address);
  if (TREE_CODE(start) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(start))
    return false;
  gimple *origin = SSA_NAME_DEF_STMT(start);
  if (!is_a<gphi *>(origin))
    return is_roots_marker(origin);
  if (merges->insert(origin).second)
    for (unsigned i = 0; i < gimple_phi_num_args(origin); i++)
      if (merges->size() > MOST_MERGES || !is_in_roots(gimple_phi_arg_def(origin, i), merges))
        return false;
  return true;
}

reason judge_address(tree address) {
  std::set<gimple *> merges;
  return auto_var_p(object_of(address))  ? REMOVED_AUTOMATIC
         : is_in_roots(address, &merges) ? REMOVED_ROOTS
                                         : NEEDS_BARRIER;
}

reason judge(const hook_marker &hook, young_objects *young) {
  const hook_plan &plan = hook.plan();
  if (reason why = judge_address(hook.address))
    return why;
  if (!is_before_role(plan.role) && integer_zerop(hook.operand))
    return REMOVED_NULL;
  /* A young object may have been given an old buffer, whose old values a `before` hook must see. */
  bool has_young_owner = young && hook.homes == IN_OBJECT && !is_before_role(plan.role) &&
                         young->contain(hook.home, hook.statement);
  return has_young_owner || (young && young->contain(hook.address, hook.statement)) ? REMOVED_YOUNG
                                                                                    : NEEDS_BARRIER;
}

reason judge(const marker &barrier, young_objects *young) {
  if (reason why = judge_address(barrier.address))
    return why;
  if (barrier.settings.side == POST_WRITE && integer_zerop(barrier.operand))
    return REMOVED_NULL;
  if (!barrier.settings.elide)
    return NEEDS_BARRIER;
  if (barrier.is_post_slot() && is_outside_heap(barrier.operand, barrier.settings.region_shift))
    return REMOVED_OUTSIDE_HEAP;
  if (young && young->contain(barrier.address, barrier.call))
    return REMOVED_YOUNG;
  return NEEDS_BARRIER;
}

/* Whether STATEMENT sets a whole word to zero; if so, *SLOT is where. */
bool clears_word(gimple *statement, split_address *slot) {
  if (!gimple_assign_single_p(statement) || !gimple_vdef(statement) ||
      !integer_zerop(gimple_assign_rhs1(statement)))
    return false;
  tree lvalue = gimple_assign_lhs(statement);
  if (TREE_CODE(lvalue) == TARGET_MEM_REF || TYPE_PRECISION(TREE_TYPE(lvalue)) != POINTER_SIZE)
    return false;
  *slot = split(build1(ADDR_EXPR, ptr_type_node, lvalue));
  return true;
}

typedef std::vector<std::pair<gimple *, reason>> verdicts;

/* It goes backwards, so that in `n->next = a; n->next = b;` it knows at the first marker that the
   slot is written again. */
void judge_block(basic_block block, young_objects *young, verdicts *needless) {
  /* With the hook that the later write runs. That is null for a card barrier, and for a NULL. */
  std::set<std::pair<split_address, tree>> written_later;
  auto is_overwritten = [&](tree address, tree hook) {
    split_address slot = split(address);
    bool is_cleared = written_later.count({slot, NULL_TREE});
    return !written_later.insert({slot, hook}).second || is_cleared;
  };
  for (gimple_stmt_iterator i = gsi_last_bb(block); !gsi_end_p(i); gsi_prev(&i)) {
    marker barrier;
    hook_marker hook;
    split_address slot;
    reason why = NEEDS_BARRIER;
    bool is_dead = false;
    if (read_marker(gsi_stmt(i), &barrier)) {
      why = judge(barrier, young);
      is_dead = barrier.is_post_slot() && barrier.settings.elide && optimize &&
                is_overwritten(barrier.address, NULL_TREE);
    } else if (read_hook_marker(gsi_stmt(i), &hook)) {
      why = judge(hook, young);
      is_dead = hook.plan().may_be_overwritten &&
                is_overwritten(hook.address, hook.plan().slots.hook.decl);
    } else if (could_collect(gsi_stmt(i))) {
      written_later.clear();
    } else if (clears_word(gsi_stmt(i), &slot)) {
      written_later.insert({slot, NULL_TREE});
    }
    if (why != NEEDS_BARRIER || is_dead)
      needless->push_back({gsi_stmt(i), why == NEEDS_BARRIER ? REMOVED_OVERWRITTEN : why});
  }
}

struct census {
  bool has_barriers;
  bool has_young_objects;
  std::vector<gcall *> wrappers; /* the markers of young objects and of roots */
};

census take_census(function *fun) {
  census found = {};
  basic_block block;
  FOR_EACH_BB_FN (block, fun)
    for (gimple_stmt_iterator i = gsi_start_bb(block); !gsi_end_p(i); gsi_next(&i))
      if (is_hook_marker(gsi_stmt(i))) {
        found.has_barriers = true;
      } else if (gcall *call = dyn_cast<gcall *>(gsi_stmt(i))) {
        found.has_barriers |= is_marker_function(gimple_call_fndecl(call));
        found.has_young_objects |= is_young_marker(call);
        if (is_young_marker(call) || is_roots_marker(call))
          found.wrappers.push_back(call);
      }
  return found;
}

unsigned prune(function *fun, const census &found) {
  if (!found.has_barriers)
    return 0;
  std::unique_ptr<young_objects> young(found.has_young_objects ? new young_objects(fun) : NULL);
  verdicts needless;
  basic_block block;
  FOR_EACH_BB_FN (block, fun)
    judge_block(block, young.get(), &needless);

  unsigned todo = 0;
  for (const auto &verdict : needless) {
    marker barrier;
    hook_marker hook;
    if (read_marker(verdict.first, &barrier))
      retire_marker(barrier, verdict.second);
    else if (read_hook_marker(verdict.first, &hook))
      retire_hook_marker(hook, verdict.second);
    if (verdict.second == REMOVED_AUTOMATIC)
      todo = TODO_update_address_taken; /* the variable can go back into registers */
  }
  return todo;
}

} // namespace

bool has_markers(function *fun) {
  census found = take_census(fun);
  return found.has_barriers || !found.wrappers.empty();
}

unsigned prune_markers(function *fun) {
  return prune(fun, take_census(fun));
}

unsigned settle_young_objects(function *fun) {
  census found = take_census(fun);
  unsigned todo = prune(fun, found);
  for (gcall *call : found.wrappers) {
    gimple_stmt_iterator position = gsi_for_stmt(call);
    tree result = gimple_call_lhs(call);
    unlink_stmt_vdef(call);
    if (gimple_vdef(call) && TREE_CODE(gimple_vdef(call)) == SSA_NAME)
      release_ssa_name(gimple_vdef(call));
    if (result)
      gsi_replace(&position, gimple_build_assign(result, gimple_call_arg(call, 0)), false);
    else
      gsi_remove(&position, true);
  }
  return todo;
}

} // namespace g1wb
