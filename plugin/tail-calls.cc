/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tail-calls.h"

namespace g1wb {

namespace {

/* A function's statements in the order of their text, without scopes. */
class flat_body {
public:
  void append(gimple_seq code);
  std::set<const gimple *> tail_calls() const;

private:
  bool only_returns(size_t next, tree value) const;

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

/* VALUE holds the call's result, if it has one. */
bool flat_body::only_returns(size_t next, tree value) const {
  while (next < m_statements.size()) {
    gimple *statement = m_statements[next++];
    if (greturn *exit = dyn_cast<greturn *>(statement))
      return !gimple_return_retval(exit) || gimple_return_retval(exit) == value;
    if (is_a<ggoto *>(statement)) {
      auto target = m_labels.find(gimple_goto_dest(statement));
      if (target == m_labels.end() || target->second < next)
        return false;
      next = target->second;
    } else if (is_gimple_assign(statement) && is_local_variable(gimple_assign_lhs(statement)) &&
               (gimple_assign_single_p(statement) || gimple_assign_cast_p(statement)) &&
               gimple_assign_rhs1(statement) == value) {
      value = gimple_assign_lhs(statement);
    } else {
      return false;
    }
  }
  return true;
}

std::set<const gimple *> flat_body::tail_calls() const {
  std::set<const gimple *> calls;
  for (size_t i = 0; i < m_statements.size(); i++) {
    tree result = gimple_get_lhs(m_statements[i]);
    if (is_gimple_call(m_statements[i]) && (!result || is_local_variable(result)) &&
        only_returns(i + 1, result))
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
