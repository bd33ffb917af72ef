/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The removal rules. docs/performance.md has an example of each, and docs/soundness.md says why
   they are safe. */
#include "optimize/prune.h"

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

  bool contain(const marker &barrier) {
    m_assumed.clear();
    return is_young(barrier.address, m_epochs.at(barrier.call));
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

reason judge(const marker &barrier, young_objects *young) {
  if (auto_var_p(object_of(barrier.address)))
    return REMOVED_AUTOMATIC;
  if (barrier.settings.side == POST_WRITE && integer_zerop(barrier.operand))
    return REMOVED_NULL;
  if (!barrier.settings.elide)
    return NEEDS_BARRIER;
  if (barrier.is_post_slot() && is_outside_heap(barrier.operand, barrier.settings.region_shift))
    return REMOVED_OUTSIDE_HEAP;
  if (young && young->contain(barrier))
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

typedef std::vector<std::pair<marker, reason>> verdicts;

/* It goes backwards, so that in `n->next = a; n->next = b;` it knows at the first marker that the
   slot is written again. */
void judge_block(basic_block block, young_objects *young, verdicts *needless) {
  std::set<split_address> written_later;
  for (gimple_stmt_iterator i = gsi_last_bb(block); !gsi_end_p(i); gsi_prev(&i)) {
    marker barrier;
    split_address slot;
    if (read_marker(gsi_stmt(i), &barrier)) {
      reason why = judge(barrier, young);
      if (barrier.is_post_slot() && barrier.settings.elide && optimize &&
          !written_later.insert(split(barrier.address)).second && why == NEEDS_BARRIER)
        why = REMOVED_OVERWRITTEN;
      if (why != NEEDS_BARRIER)
        needless->push_back({barrier, why});
    } else if (could_collect(gsi_stmt(i))) {
      written_later.clear();
    } else if (clears_word(gsi_stmt(i), &slot)) {
      written_later.insert(slot);
    }
  }
}

struct census {
  bool has_barriers;
  std::vector<gcall *> young_markers;
};

census take_census(function *fun) {
  census found = {};
  basic_block block;
  FOR_EACH_BB_FN (block, fun)
    for (gimple_stmt_iterator i = gsi_start_bb(block); !gsi_end_p(i); gsi_next(&i))
      if (gcall *call = dyn_cast<gcall *>(gsi_stmt(i))) {
        found.has_barriers |= is_marker_function(gimple_call_fndecl(call));
        if (is_young_marker(call))
          found.young_markers.push_back(call);
      }
  return found;
}

unsigned prune(function *fun, const census &found) {
  if (!found.has_barriers)
    return 0;
  std::unique_ptr<young_objects> young(found.young_markers.empty() ? NULL : new young_objects(fun));
  verdicts needless;
  basic_block block;
  FOR_EACH_BB_FN (block, fun)
    judge_block(block, young.get(), &needless);

  unsigned todo = 0;
  for (const auto &verdict : needless) {
    retire_marker(verdict.first, verdict.second);
    if (verdict.second == REMOVED_AUTOMATIC)
      todo = TODO_update_address_taken; /* the variable can go back into registers */
  }
  return todo;
}

} // namespace

unsigned prune_markers(function *fun) {
  return prune(fun, take_census(fun));
}

unsigned settle_young_objects(function *fun) {
  census found = take_census(fun);
  unsigned todo = prune(fun, found);
  for (gcall *call : found.young_markers) {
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
