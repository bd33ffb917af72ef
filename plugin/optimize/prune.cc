/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The removal rules. docs/reference/barrier.md has an example of each, and
   docs/internals/soundness.md says why they are safe. */
#include "optimize/prune.h"

#include "base/walks.h"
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

/* Whether every pointer that ADDRESS may be made from is the result of a marker that IS_WANTED.
   With EPOCHS, nothing may have collected between that marker and EPOCH. MERGES are the PHIs that
   have been followed; a cycle brings in no other pointer. */
bool comes_from(bool (*is_wanted)(const gimple *), tree address, const epoch_map *epochs, int epoch,
                std::set<gimple *> *merges) {
  tree start = object_of(address);
  if (TREE_CODE(start) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(start))
    return false;
  gimple *origin = SSA_NAME_DEF_STMT(start);
  gphi *merge = dyn_cast<gphi *>(origin);
  if ((!merge && !is_wanted(origin)) || (epochs && epochs->at(origin) != epoch))
    return false;
  if (merge && merges->insert(merge).second)
    for (unsigned i = 0; i < gimple_phi_num_args(merge); i++)
      if (merges->size() > MOST_MERGES ||
          !comes_from(is_wanted, gimple_phi_arg_def(merge, i), epochs,
                      epochs ? epochs->at_end(gimple_phi_arg_edge(merge, i)->src) : 0, merges))
        return false;
  return true;
}

/* EPOCHS is null in a function with no young objects. */
bool is_young(tree address, gimple *marker, const epoch_map *epochs) {
  std::set<gimple *> merges;
  return epochs && comes_from(is_young_marker, address, epochs, epochs->at(marker), &merges);
}

/* The rules that hold for card and hook markers alike, whatever `elide` is. */
reason judge_store(tree address, tree operand, bool is_after) {
  std::set<gimple *> merges;
  if (auto_var_p(object_of(address)))
    return REMOVED_AUTOMATIC;
  if (comes_from(is_roots_marker, address, NULL, 0, &merges))
    return REMOVED_ROOTS;
  return is_after && integer_zerop(operand) ? REMOVED_NULL : NEEDS_BARRIER;
}

reason judge(const hook_marker &hook, const epoch_map *epochs) {
  bool is_after = !is_before_role(hook.plan().role);
  if (reason why = judge_store(hook.address, hook.operand, is_after))
    return why;
  /* A young object may have been given an old buffer, whose old values a `before` hook must see. */
  bool has_young_owner =
      hook.homes == IN_OBJECT && is_after && is_young(hook.home, hook.statement, epochs);
  return has_young_owner || is_young(hook.address, hook.statement, epochs) ? REMOVED_YOUNG
                                                                           : NEEDS_BARRIER;
}

reason judge(const marker &barrier, const epoch_map *epochs) {
  reason why = judge_store(barrier.address, barrier.operand, barrier.settings.side == POST_WRITE);
  if (why || !barrier.settings.elide)
    return why;
  if (barrier.is_post_slot() && is_outside_heap(barrier.operand, barrier.settings.region_shift))
    return REMOVED_OUTSIDE_HEAP;
  return is_young(barrier.address, barrier.call, epochs) ? REMOVED_YOUNG : NEEDS_BARRIER;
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
void judge_block(basic_block block, const epoch_map *epochs, verdicts *needless) {
  /* Each slot that is written later, with the hook that then runs: null for a card or a NULL. */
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
      why = judge(barrier, epochs);
      is_dead = barrier.is_post_slot() && barrier.settings.elide && optimize &&
                is_overwritten(barrier.address, NULL_TREE);
    } else if (read_hook_marker(gsi_stmt(i), &hook)) {
      why = judge(hook, epochs);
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
  for (gimple *statement : statements_in(fun))
    if (is_hook_marker(statement)) {
      found.has_barriers = true;
    } else if (gcall *call = dyn_cast<gcall *>(statement)) {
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
  std::unique_ptr<epoch_map> epochs(found.has_young_objects ? new epoch_map(fun) : NULL);
  verdicts needless;
  basic_block block;
  FOR_EACH_BB_FN (block, fun)
    judge_block(block, epochs.get(), &needless);

  unsigned todo = 0;
  for (const auto &verdict : needless) {
    marker barrier;
    hook_marker hook;
    if (read_marker(verdict.first, &barrier))
      retire_marker(barrier, verdict.second);
    else if (read_hook_marker(verdict.first, &hook))
      retire_marker(hook, verdict.second);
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

unsigned finish_pruning(function *fun) {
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
