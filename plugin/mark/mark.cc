/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Walks the statements of a function in high GIMPLE, and gives each write its barrier. */
#include "mark/mark.h"

#include "base/arguments.h"
#include "mark/barrier-builder.h"
#include "mark/classify.h"
#include "mark/find-writes.h"
#include "mark/marker.h"
#include "mark/observers.h"
#include "mark/sorting.h"
#include "report/report.h"
#include "types/slots.h"

namespace g1wb {

namespace {

struct mark_pass {
  const source_view source;
  std::set<gimple *> raw_stores;

  void add_barriers(gimple_stmt_iterator first, gimple_stmt_iterator *last,
                    const std::vector<write> &writes);
  void add_checks(gimple_stmt_iterator position);
  void mark_statement(gimple_stmt_iterator *position);
  void mark_omp_atomic(gimple_stmt_iterator *position);
};

/* G1WB_RAW_STORE(lvalue, v) expands to `{ T raw = v; lvalue = raw; }`, with an attribute on `raw`.
   If SCOPE is such a block, this gives its last store, and otherwise null. That store is a call if
   the lvalue is _Atomic or of variable size. */
gimple *raw_store_in(gbind *scope) {
  tree variable = gimple_bind_vars(scope);
  while (variable && !annotation(variable, ATTR_RAW))
    variable = DECL_CHAIN(variable);
  gimple_seq body = variable ? gimple_bind_body(scope) : NULL;
  for (gimple_stmt_iterator i = gsi_last(body); !gsi_end_p(i); gsi_prev(&i)) {
    gimple *statement = gsi_stmt(i);
    if (gtry *guarded = dyn_cast<gtry *>(statement)) /* it ends the variable's life */
      statement = gsi_stmt(i = gsi_last(*gimple_try_eval_ptr(guarded)));
    if (!statement)
      break;
    if (gimple_assign_single_p(statement)
            ? gimple_assign_rhs1(statement) == variable
            : is_gimple_call(statement) && is_library_writer(gimple_call_fndecl(statement)))
      return statement;
  }
  return NULL;
}

/* For a write that gets no barrier. The report leaves out what would be noise: stores to the
   compiler's own temporaries, and untyped copies of text or to the stack. */
bool is_worth_reporting(const write &store, reason why) {
  if (store.untyped)
    return why != REMOVED_AUTOMATIC && !store.no_pointer;
  return !DECL_P(store.lvalue) ||
         !(DECL_ARTIFICIAL(store.lvalue) || is_macro_temporary(store.lvalue));
}

/* Whether STATEMENT is a qsort that sorting.h should replace. That holds even for an array on the
   stack, since a moving collector updates it. It does not for a qsort that the unit defines, whose
   stores have barriers of their own. */
bool needs_safe_sort(const gimple *statement, const std::vector<write> &writes) {
  library_call match;
  return !writes.empty() && calls_library_writer(statement, &match) &&
         match.callee->effect == SORTS && !gimple_call_lhs(statement) && !writes[0].opted_out &&
         classify_function() == NEEDS_BARRIER && !DECL_INITIAL(gimple_call_fndecl(statement));
}

bool check_address_space(const write &store) {
  if (ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(TREE_TYPE(store.address)))))
    return true;
  error_at(statement_location(store.where.statement),
           "g1wb: a reference in a named address space cannot be given a barrier");
  return false;
}

/* The WRITES are those of the statements from FIRST to LAST, which is nearly always just one. */
void mark_pass::add_barriers(gimple_stmt_iterator first, gimple_stmt_iterator *last,
                             const std::vector<write> &writes) {
  const barrier_kind &kind = chosen_barrier();
  std::unique_ptr<insertion> around;
  for (const write &store : writes)
    for (barrier_side side : {PRE_WRITE, POST_WRITE}) {
      reason why = classify(store, side, raw_stores.count(store.where.statement), source);
      if (why != NEEDS_BARRIER) {
        if (reporting() && side == POST_WRITE && is_worth_reporting(store, why))
          report(store.where, side, why);
      } else if (kind.covers(store, side) && check_address_space(store)) {
        if (!around)
          around.reset(new insertion(store.where.statement));
        barrier_builder builder(store, side, source, around.get());
        if (store.is_kept && side == POST_WRITE)
          builder.add_before(kind.exposure(builder.address(), store.size, store.unsure_callee));
        if (side == PRE_WRITE || !store.is_lent ||
            !gimple_call_noreturn_p(as_a<gcall *>(store.where.statement)))
          kind.add_barrier(&builder);
      }
    }
  if (around)
    around->commit(first, last);
}

/* For a program whose hooks are checked: tells the checker of each word that is written. */
void mark_pass::add_checks(gimple_stmt_iterator position) {
  const barrier_kind &checker = *checker_of_hooks();
  viewing_slots view(ALL_WORDS);
  std::unique_ptr<insertion> around;
  for (const write &store : writes_of(gsi_stmt(position), source))
    for (barrier_side side : {PRE_WRITE, POST_WRITE})
      if (is_to_be_checked(store, side, source) && checker.covers(store, side) &&
          check_address_space(store)) {
        if (!around)
          around.reset(new insertion(store.where.statement));
        barrier_builder builder(store, side, source, around.get());
        checker.add_barrier(&builder);
      }
  if (around)
    around->commit(position, &position);
}

/* `p = alloc();` becomes `tmp = alloc(); p = young(tmp);`. */
void mark_young_result(gimple_stmt_iterator *position) {
  gcall *call = as_a<gcall *>(gsi_stmt(*position));
  tree object = gimple_call_lhs(call);
  insertion around(call);
  tree returned = around.temporary(TREE_TYPE(object));
  gimple_call_set_lhs(call, returned);
  around.add_after(build2(MODIFY_EXPR, void_type_node, object, build_young_marker(returned)));
  around.commit(*position, position);
}

void mark_pass::mark_statement(gimple_stmt_iterator *position) {
  if (gcall *call = dyn_cast<gcall *>(gsi_stmt(*position))) {
    if (drop_call_of_checker(position))
      return;
    tree result = gimple_call_lhs(call);
    /* In `heap->pair = make_pair()` the callee writes its result straight into the heap, and could
       then collect before the barrier has run. So the result goes through a temporary. */
    if (writes_result_to_slots(call, source))
      split_call_result(position);
    if (result && annotation(gimple_call_fndecl(call), ATTR_YOUNG_ALLOC) && optimize &&
        !gimple_call_must_tail_p(call) && chosen_barrier().spares_young_objects() &&
        is_gimple_reg(result) && can_be_reference(TREE_TYPE(result))) {
      gimple_stmt_iterator at_call = *position;
      mark_young_result(position);
      add_observers(at_call); /* ahead of the marker, since the object is young after them too */
      return;
    }
  }
  if (is_gimple_call(gsi_stmt(*position)))
    add_observers(*position);
  std::vector<write> writes = writes_of(gsi_stmt(*position), source);
  if (needs_safe_sort(gsi_stmt(*position), writes))
    replace_sort(position, &writes[0], source);
  gimple_stmt_iterator at_statement = *position;
  add_barriers(*position, position, writes);
  if (checker_of_hooks())
    add_checks(at_statement);
}

/* Nothing may come between the load and the store of `#pragma omp atomic`. */
void mark_pass::mark_omp_atomic(gimple_stmt_iterator *position) {
  gimple_stmt_iterator first = *position;
  gomp_atomic_load *load = as_a<gomp_atomic_load *>(gsi_stmt(first));
  while (!is_a<gomp_atomic_store *>(gsi_stmt(*position))) {
    gsi_next(position);
    gcc_assert(!gsi_end_p(*position));
  }
  tree stored = gimple_omp_atomic_store_val(as_a<gomp_atomic_store *>(gsi_stmt(*position)));
  if (stored != gimple_omp_atomic_load_lhs(load)) /* or it only reads */
    add_barriers(first, position, writes_of_omp_atomic(load, source));
}

tree visit(gimple_stmt_iterator *position, bool *handled, walk_stmt_info *walk) {
  mark_pass *pass = static_cast<mark_pass *>(walk->info);
  gimple *statement = gsi_stmt(*position);
  *handled = true;
  if (gbind *scope = dyn_cast<gbind *>(statement)) {
    pass->raw_stores.insert(raw_store_in(scope));
    *handled = false;
  } else if (is_a<gomp_atomic_load *>(statement)) {
    pass->mark_omp_atomic(position);
  } else if (is_gimple_assign(statement) || is_gimple_call(statement) || is_a<gasm *>(statement)) {
    pass->mark_statement(position);
  } else {
    *handled = false;
  }
  return NULL_TREE;
}

} // namespace

unsigned mark_writes(function *fun) {
  gcc_assert(!(fun->curr_properties & PROP_gimple_lcf)); /* GCC's `lower` pass folds memcpy */
  if (is_library_wrapper(fun->decl))
    return 0;
  gimple_seq body = gimple_body(fun->decl);
  mark_pass pass = {source_view(fun), {}};
  walk_stmt_info walk = {};
  walk.info = &pass;
  walk_gimple_seq_mod(&body, visit, NULL, &walk);
  gimple_set_body(fun->decl, body);
  return 0;
}

} // namespace g1wb
