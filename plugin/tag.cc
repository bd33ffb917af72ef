/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tag pass: puts a marker, or a hook's call, beside each write that needs a barrier. */
#include "annotations.h"
#include "arguments.h"
#include "assembly.h"
#include "classify.h"
#include "hooks.h"
#include "marker.h"
#include "passes.h"
#include "symbols.h"
#include "writers.h"

namespace g1wb {

namespace {

/* A conservative collector may stop a thread between a copy and its hook. Until then the copied
   references are known to it only through their origin, so that must not die early. */
tree keep_reachable(tree pointer) {
  tree use = build5(ASM_EXPR, void_type_node, asm_string(""), NULL_TREE, asm_operand("r", pointer),
                    build_tree_list(NULL_TREE, asm_string("memory")), NULL_TREE);
  ASM_VOLATILE_P(use) = TREE_SIDE_EFFECTS(use) = 1;
  return use;
}

/* Adds the barrier on one side of one write. */
class barrier_builder {
public:
  barrier_builder(gimple *statement, const write &store, const site &where, insertion *around)
      : m_statement(statement), m_store(store), m_where(where), m_around(around),
        m_hooks(store, where.side, around) {}

  void build();

private:
  void add_for_slot(const slot &place);
  void add_for_range();
  void add_marker(marker_shape shape, const site &where, tree address, tree operand);
  void add_hook_call(const site &where, tree call);
  void add(tree code);
  tree read_slot(tree address) const;
  tree guard();

  bool is_misaligned() const {
    return m_store.misaligned || layout_of(m_store.type).packed;
  }

  gimple *m_statement;
  const write &m_store;
  const site &m_where;
  insertion *m_around;
  hook_calls m_hooks;
  tree m_address = NULL_TREE;
};

void barrier_builder::build() {
  if (options.barrier == BARRIER_HOOK && !m_hooks.wanted())
    return;
  if (!ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(TREE_TYPE(m_store.address))))) {
    error("g1wb: a reference in a named address space cannot be given a barrier");
    return;
  }
  /* An asm statement may change the variables that the address is made of. */
  m_address = m_around->snapshot(fold_convert(ptr_type_node, m_store.address));
  std::vector<slot> slots = individual_slots(m_store, m_where.side);
  for (const slot &place : slots)
    add_for_slot(place);
  if (slots.empty())
    add_for_range();
  if (options.barrier == BARRIER_HOOK && options.tag != TAG_ANNOTATED && m_store.origin &&
      m_where.side == POST_WRITE)
    add(keep_reachable(m_around->snapshot(m_store.origin)));
}

void barrier_builder::add_for_slot(const slot &place) {
  site where = m_where;
  if (!place.path.empty() && where.slot[0] == '*')
    where.slot = "(" + where.slot + ")";
  where.slot += place.path;

  tree address = fold_build_pointer_plus_hwi(m_address, place.offset);
  tree value = where.side == POST_WRITE && m_store.value ? m_around->snapshot(m_store.value)
                                                         : read_slot(address);
  if (options.barrier == BARRIER_HOOK)
    add_hook_call(where, m_hooks.for_slot(place.type, address, value));
  else /* a pre-write marker reads the old value itself, and only while marking */
    add_marker(ONE_SLOT, where, address, where.side == POST_WRITE ? value : null_pointer_node);
}

void barrier_builder::add_for_range() {
  tree size = m_around->snapshot(m_store.size);
  if (options.barrier == BARRIER_HOOK)
    for (tree call : m_hooks.for_range(m_address, size))
      add_hook_call(m_where, call);
  else
    add_marker(is_misaligned()             ? PACKED_RANGE
               : VOID_TYPE_P(m_store.type) ? UNTYPED_RANGE
                                           : ALIGNED_RANGE,
               m_where, m_address, size);
}

void barrier_builder::add_marker(marker_shape shape, const site &where, tree address,
                                 tree operand) {
  marker_settings settings = current_settings(where.side, shape);
  settings.misaligned = is_misaligned();
  /* heap-check=off is a promise about slots that are reached through pointers. */
  settings.heap_check |= DECL_P(get_base_address(m_store.lvalue));
  add(build_marker(settings, address, operand, open_site(m_statement, where)));
}

void barrier_builder::add_hook_call(const site &where, tree call) {
  if (!call)
    return;
  add(call);
  report(m_statement, where, INSERTED_HOOK);
}

void barrier_builder::add(tree code) {
  if (m_where.side == PRE_WRITE)
    m_around->add_before(code);
  else
    m_around->add_after(code, guard());
}

tree barrier_builder::read_slot(tree address) const {
  if (is_misaligned())
    return raw_memory(build_aligned_type(ptr_type_node, BITS_PER_UNIT), address);
  return m_store.atomic ? atomic_word_load(address) : raw_memory(ptr_type_node, address);
}

/* Whether a compare-and-swap made this write. */
tree barrier_builder::guard() {
  if (!m_store.outcome)
    return NULL_TREE;
  gcall *call = as_a<gcall *>(m_statement);
  if (!gimple_call_lhs(call))
    gimple_call_set_lhs(call, m_around->temporary(gimple_call_return_type(call)));
  tree result = gimple_call_lhs(call);
  return build2(m_store.comparison, boolean_type_node, result,
                fold_convert(TREE_TYPE(result), m_around->snapshot(m_store.outcome)));
}

struct tagger {
  const source_view source;
  std::set<gimple *> raw_stores;

  void walk(gimple_seq *sequence);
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

void tagger::tag(gimple_stmt_iterator first, gimple_stmt_iterator *last,
                 const std::vector<write> &writes) {
  gimple *statement = gsi_stmt(first);
  std::unique_ptr<insertion> around;
  for (const write &store : writes)
    for (barrier_side side : {PRE_WRITE, POST_WRITE}) {
      if (side == PRE_WRITE && !options.satb && options.barrier != BARRIER_HOOK)
        continue;
      reason why = classify(store, side, raw_stores.count(statement), source);
      if (why != NEEDS_BARRIER && (!reporting() || side == PRE_WRITE))
        continue;
      site where = {side, name_of(cfun->decl),
                    source.text(build2(MEM_REF, store.type, store.address, null_pointer_node))};
      if (why == NEEDS_BARRIER) {
        if (!around)
          around.reset(new insertion(statement));
        barrier_builder(statement, store, where, around.get()).build();
      } else if (!DECL_P(store.lvalue) ||
                 !(DECL_ARTIFICIAL(store.lvalue) || is_macro_temporary(store.lvalue))) {
        report(statement, where, why);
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
  tag(*position, position, writes_of(gsi_stmt(*position), source));
}

/* Nothing may come between the load and the store of `#pragma omp atomic`. */
void tagger::tag_omp_atomic(gimple_stmt_iterator *position) {
  gimple_stmt_iterator first = *position;
  gomp_atomic_load *load = as_a<gomp_atomic_load *>(gsi_stmt(first));
  while (!is_a<gomp_atomic_store *>(gsi_stmt(*position)))
    gsi_next(position);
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

void tagger::walk(gimple_seq *sequence) {
  walk_stmt_info walk = {};
  walk.info = this;
  walk_gimple_seq_mod(sequence, visit, NULL, &walk);
}

} // namespace

unsigned tag_stores(function *fun) {
  /* A header's inline wrapper, as under _FORTIFY_SOURCE: its callers have the barrier already. */
  if (DECL_EXTERNAL(fun->decl) && is_writer(fun->decl))
    return 0;
  gimple_seq body = gimple_body(fun->decl);
  tagger{source_view(fun), {}}.walk(&body);
  gimple_set_body(fun->decl, body);
  return 0;
}

} // namespace g1wb
