/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows each path from a call to the function's end, through jumps and copies of its result. */
#include "earlyret/tail-calls.h"

namespace g1wb {

namespace {

/* How far the search has got, from a call towards the end of its function. */
struct path {
  size_t next;
  tree value; /* what holds the call's result, if it has one */
  int known;  /* that result, once a branch on a bool has shown it; else -1 */
  int steps;
};

/* Each branch doubles the search. */
const int MOST_STEPS = 24;

/* A function's statements in the order of their text, without scopes. */
class flat_body {
public:
  void append(gimple_seq code);
  std::set<const gimple *> tail_calls() const;

private:
  bool only_returns(path way) const;
  bool only_returns_from(tree label, path way) const;

  std::vector<gimple *> m_statements;
  std::map<tree, size_t> m_labels;
};

bool only_ends_lifetimes(gimple_seq code) {
  for (gimple_stmt_iterator i = gsi_start(code); !gsi_end_p(i); gsi_next(&i))
    if (!gimple_clobber_p(gsi_stmt(i)) && !gimple_call_internal_p(gsi_stmt(i), IFN_ASAN_MARK))
      return false;
  return true;
}

/* A scope with a real cleanup stays one statement: no call in it is a tail call. */
void flat_body::append(gimple_seq code) {
  for (gimple_stmt_iterator i = gsi_start(code); !gsi_end_p(i); gsi_next(&i)) {
    gimple *statement = gsi_stmt(i);
    if (gbind *scope = dyn_cast<gbind *>(statement))
      append(gimple_bind_body(scope));
    else if (is_a<gtry *>(statement) && only_ends_lifetimes(gimple_try_cleanup(statement)))
      append(gimple_try_eval(statement));
    else if (glabel *label = dyn_cast<glabel *>(statement))
      m_labels[gimple_label_label(label)] = m_statements.size();
    else if (!is_gimple_debug(statement) && !gimple_clobber_p(statement) &&
             gimple_code(statement) != GIMPLE_PREDICT && !gimple_nop_p(statement))
      m_statements.push_back(statement);
  }
}

bool is_local_variable(tree lvalue) {
  return TREE_CODE(lvalue) == SSA_NAME ||
         (DECL_P(lvalue) && !is_global_var(lvalue) && !TREE_THIS_VOLATILE(lvalue));
}

/* `value != 0`, where the value is 0 or 1, as in `return done || again();`. */
bool tests_truth(tree_code code, tree left, tree right, const path &way) {
  return code == NE_EXPR && left == way.value && integer_zerop(right) &&
         (way.known >= 0 || TREE_CODE(TREE_TYPE(left)) == BOOLEAN_TYPE);
}

bool copies_value(const gimple *assignment, const path &way) {
  tree source = gimple_assign_rhs1(assignment);
  if (gimple_num_ops(assignment) == 3)
    return tests_truth(gimple_assign_rhs_code(assignment), source, gimple_assign_rhs2(assignment),
                       way);
  return (gimple_assign_single_p(assignment) || gimple_assign_cast_p(assignment)) &&
         (source == way.value ||
          (way.known >= 0 && (way.known ? integer_onep(source) : integer_zerop(source))));
}

bool flat_body::only_returns_from(tree label, path way) const {
  auto target = m_labels.find(label);
  if (target == m_labels.end() || target->second < way.next) /* a backward jump has a check */
    return false;
  way.next = target->second;
  return only_returns(way);
}

bool flat_body::only_returns(path way) const {
  if (way.next == m_statements.size())
    return true;
  if (++way.steps > MOST_STEPS)
    return false;
  gimple *statement = m_statements[way.next++];
  if (greturn *exit = dyn_cast<greturn *>(statement))
    return !gimple_return_retval(exit) || gimple_return_retval(exit) == way.value;
  if (is_a<ggoto *>(statement))
    return only_returns_from(gimple_goto_dest(statement), way);
  if (gcond *test = dyn_cast<gcond *>(statement)) {
    tree if_true = gimple_cond_true_label(test), if_false = gimple_cond_false_label(test);
    tree constant = fold_binary(gimple_cond_code(test), boolean_type_node, gimple_cond_lhs(test),
                                gimple_cond_rhs(test));
    if (constant && TREE_CODE(constant) == INTEGER_CST) /* if (TRACING) ... */
      return only_returns_from(integer_zerop(constant) ? if_false : if_true, way);
    return tests_truth(gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test), way) &&
           only_returns_from(if_true, {way.next, way.value, 1, way.steps}) &&
           only_returns_from(if_false, {way.next, way.value, 0, way.steps});
  }
  if (!is_gimple_assign(statement) || !is_local_variable(gimple_assign_lhs(statement)) ||
      !copies_value(statement, way))
    return false;
  way.value = gimple_assign_lhs(statement);
  return only_returns(way);
}

std::set<const gimple *> flat_body::tail_calls() const {
  std::set<const gimple *> calls;
  for (size_t i = 0; i < m_statements.size(); i++) {
    tree result = gimple_get_lhs(m_statements[i]);
    if (is_gimple_call(m_statements[i]) && (!result || is_local_variable(result)) &&
        only_returns({i + 1, result, -1, 0}))
      calls.insert(m_statements[i]);
  }
  return calls;
}

} // namespace

std::set<const gimple *> find_tail_calls(gimple_seq body) {
  flat_body statements;
  statements.append(body);
  return statements.tail_calls();
}

} // namespace g1wb
