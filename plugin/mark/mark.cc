/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tag pass: puts a marker, or a hook's call, beside each write that needs a barrier. */
#include "base/arguments.h"
#include "mark/barrier-builder.h"
#include "mark/classify.h"
#include "mark/marker.h"
#include "mark/sorting.h"
#include "passes.h"
#include "types/annotations.h"

namespace g1wb {

namespace {

struct tagger {
  const source_view source;
  std::set<gimple *> raw_stores;

  void tag(gimple_stmt_iterator first, gimple_stmt_iterator *last,
           const std::vector<write> &writes);
  void tag_statement(gimple_stmt_iterator *position);
  void tag_omp_atomic(gimple_stmt_iterator *position);
};

/* The store of a G1WB_RAW_STORE, if SCOPE is one. It comes after whatever its lvalue's operands do,
   and is a call if the lvalue is _Atomic or of variable size. */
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
            : is_gimple_call(statement) && is_writer(gimple_call_fndecl(statement)))
      return statement;
  }
  return NULL;
}

/* The compiler's own temporaries are not, nor is every string that is copied to the stack. */
bool is_worth_reporting(const write &store, reason why) {
  if (store.untyped)
    return why != REMOVED_AUTOMATIC && !store.no_pointer;
  return !DECL_P(store.lvalue) ||
         !(DECL_ARTIFICIAL(store.lvalue) || is_macro_temporary(store.lvalue));
}

/* Even an array on the stack needs the safe sort, since a moving collector updates it. A qsort that
   the unit defines has barriers of its own. */
bool needs_safe_sort(const gimple *statement, const std::vector<write> &writes) {
  writer_call match;
  return !writes.empty() && calls_writer(statement, &match) && match.callee->effect == SORTS &&
         !gimple_call_lhs(statement) && !writes[0].opted_out &&
         classify_function() == NEEDS_BARRIER && !DECL_INITIAL(gimple_call_fndecl(statement));
}

void tagger::tag(gimple_stmt_iterator first, gimple_stmt_iterator *last,
                 const std::vector<write> &writes) {
  gimple *statement = gsi_stmt(first);
  std::unique_ptr<insertion> around;
  for (const write &store : writes)
    for (barrier_side side : {PRE_WRITE, POST_WRITE}) {
      if (side == PRE_WRITE && !options.satb && options.barrier != BARRIER_HOOK)
        continue;
      reason why = classify(store, side, raw_stores.count(statement), source);
      if (why == NEEDS_BARRIER) {
        if (!around)
          around.reset(new insertion(statement));
        add_barrier(statement, store, side, source, around.get());
      } else if (reporting() && side == POST_WRITE && is_worth_reporting(store, why)) {
        report(statement, site_of(store, side, source), why);
      }
    }
  if (around)
    around->commit(first, last);
}

void mark_young_result(gimple_stmt_iterator *position) {
  gcall *call = as_a<gcall *>(gsi_stmt(*position));
  tree object = gimple_call_lhs(call);
  insertion around(call);
  tree returned = around.temporary(TREE_TYPE(object));
  gimple_call_set_lhs(call, returned);
  around.add_after(build2(MODIFY_EXPR, void_type_node, object, build_young_marker(returned)));
  around.commit(*position, position);
}

void tagger::tag_statement(gimple_stmt_iterator *position) {
  if (gcall *call = dyn_cast<gcall *>(gsi_stmt(*position))) {
    tree result = gimple_call_lhs(call);
    /* A callee that wrote straight into the heap could collect before the barrier has run. */
    if (result && holds_references(TREE_TYPE(result)) && !source.is_automatic(result))
      split_call_result(position);
    if (result && annotation(gimple_call_fndecl(call), ATTR_YOUNG_ALLOC) && optimize &&
        options.elide && barrier_uses_cards() && is_gimple_reg(result) &&
        can_be_reference(TREE_TYPE(result))) {
      mark_young_result(position);
      return;
    }
  }
  std::vector<write> writes = writes_of(gsi_stmt(*position), source);
  if (needs_safe_sort(gsi_stmt(*position), writes))
    replace_sort(position, &writes[0]);
  tag(*position, position, writes);
}

/* Nothing may come between the load and the store of `#pragma omp atomic`. */
void tagger::tag_omp_atomic(gimple_stmt_iterator *position) {
  gimple_stmt_iterator first = *position;
  gomp_atomic_load *load = as_a<gomp_atomic_load *>(gsi_stmt(first));
  while (!is_a<gomp_atomic_store *>(gsi_stmt(*position))) {
    gsi_next(position);
    gcc_assert(!gsi_end_p(*position));
  }
  tree stored = gimple_omp_atomic_store_val(as_a<gomp_atomic_store *>(gsi_stmt(*position)));
  if (stored != gimple_omp_atomic_load_lhs(load)) /* or it only reads */
    tag(first, position, writes_of_omp_atomic(load, source));
}

tree visit(gimple_stmt_iterator *position, bool *handled, walk_stmt_info *walk) {
  tagger *pass = static_cast<tagger *>(walk->info);
  gimple *statement = gsi_stmt(*position);
  *handled = true;
  if (gbind *scope = dyn_cast<gbind *>(statement)) {
    pass->raw_stores.insert(raw_store_in(scope));
    *handled = false;
  } else if (is_a<gomp_atomic_load *>(statement)) {
    pass->tag_omp_atomic(position);
  } else if (is_gimple_assign(statement) || is_gimple_call(statement) || is_a<gasm *>(statement)) {
    pass->tag_statement(position);
  } else {
    *handled = false;
  }
  return NULL_TREE;
}

} // namespace

unsigned tag_stores(function *fun) {
  gcc_assert(!(fun->curr_properties & PROP_gimple_lcf)); /* lowering folds memcpy */
  if (is_writer_wrapper(fun->decl))
    return 0;
  gimple_seq body = gimple_body(fun->decl);
  tagger pass = {source_view(fun), {}};
  walk_stmt_info walk = {};
  walk.info = &pass;
  walk_gimple_seq_mod(&body, visit, NULL, &walk);
  gimple_set_body(fun->decl, body);
  return 0;
}

} // namespace g1wb
