/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Computes the anchors of every name, in rounds over the function until none changes. */
#include "keep/anchors.h"

#include "types/annotations.h"
#include "types/foreign-calls.h"

namespace g1wb {

namespace {

/* A value that is made from more words is a sum or a hash, and keeps only its first ones. */
const size_t MOST_ANCHORS = 24;

/* An integer that is never used as an address here, and has more terms than this, is a number. */
const size_t MOST_INTEGER_TERMS = 12;

/* `a->b->c->d->e->f` keeps e, d, c and b. */
const size_t MOST_HOLDERS = 4;

/* In `for (...) sum += *p++` each iteration adds an anchor. This many of the latest are kept. */
const size_t MOST_FROM_LAST_TURN[TIE_COUNT] = {4, 0, 1};

/* A value that is put into many objects is followed into the first ones. */
const size_t MOST_STORES = 4;

/* Each loop in a nest takes two or three rounds. */
const int MOST_ROUNDS = 200;

bool contains(const anchors &all, const anchor &one) {
  return std::find(all.begin(), all.end(), one) != all.end();
}

anchor whole(tree name) {
  return {name, anchor::NO_PLACE, MADE_FROM_ADDRESS, 0};
}

bool is_defined_above(tree name, basic_block block) {
  basic_block home = gimple_bb(SSA_NAME_DEF_STMT(name));
  return !home || (home != block && dominated_by_p(CDI_DOMINATORS, block, home));
}

/* The same number for each load of one member. */
HOST_WIDE_INT member_number(tree lvalue) {
  if (reference_annotation(TREE_TYPE(lvalue)))
    return anchor::REFERENCE_MEMBER;
  if (TREE_CODE(lvalue) == COMPONENT_REF)
    return HOST_WIDE_INT_MIN + DECL_UID(TREE_OPERAND(lvalue, 1));
  return TREE_INT_CST_LOW(TREE_OPERAND(indirection_of(lvalue), 1));
}

/* No statement can be put where longjmp or a non-local goto arrives. */
bool can_have_new_words(basic_block block) {
  auto dispatches = [](basic_block place) {
    gimple *last = gsi_stmt(gsi_last_nondebug_bb(place));
    return last && gimple_call_internal_p(last, IFN_ABNORMAL_DISPATCHER);
  };
  std::vector<edge> ways = edges_into(block);
  return !dispatches(block) &&
         std::none_of(ways.begin(), ways.end(), [&](edge way) { return dispatches(way->src); });
}

/* `word - 1` leads to the same object as `word`, if that is a reference. */
bool changes_only_tag(const gimple *arithmetic) {
  const int TAGS = 8;
  tree amount = gimple_assign_rhs2(arithmetic);
  return gimple_assign_rhs_code(arithmetic) == PLUS_EXPR && cst_and_fits_in_hwi(amount) &&
         absu_hwi(int_cst_value(amount)) < TAGS;
}

bool is_argument(tree value) {
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, value)
    if (is_gimple_call(USE_STMT(use)))
      return true;
  return false;
}

/* Whether VALUE, which is stored as a TYPE, may stand for something that a finalizer releases. */
bool may_be_resource(tree value, tree type) {
  gimple *definition = SSA_NAME_DEF_STMT(value);
  return !reference_annotation(type) &&
         (POINTER_TYPE_P(TREE_TYPE(value)) || is_gimple_call(definition) ||
          (!is_arithmetic(definition) && is_argument(value)));
}

} // namespace

void add_anchors(anchors *all, const anchors &more) {
  for (const anchor &one : more)
    if (!contains(*all, one))
      all->push_back(one);
}

anchor_map::anchor_map(function *fun)
    : m_derivations(fun), m_order(last_basic_block_for_fn(fun), -1),
      m_known(vec_safe_length(SSANAMES(fun)) * TIE_COUNT) {
  renumber_gimple_stmt_uids(fun);
  std::vector<int> blocks(n_basic_blocks_for_fn(fun));
  blocks.resize(pre_and_rev_post_order_compute_fn(fun, NULL, blocks.data(), false));
  for (size_t i = 0; i < blocks.size(); i++) {
    m_order[blocks[i]] = i;
    for (gphi_iterator at = gsi_start_nonvirtual_phis(BASIC_BLOCK_FOR_FN(fun, blocks[i]));
         !gsi_end_p(at); gsi_next_nonvirtual_phi(&at))
      if (!m_derivations.is_address(gimple_phi_result(at.phi())) && is_running_sum(at.phi()))
        m_running_sums.insert(at.phi());
    for (gimple_stmt_iterator at = gsi_start_bb(BASIC_BLOCK_FOR_FN(fun, blocks[i])); !gsi_end_p(at);
         gsi_next(&at))
      note_store(gsi_stmt(at));
  }

  unsigned version;
  tree name;
  FOR_EACH_SSA_NAME (version, name, fun)
    if (SSA_NAME_IS_DEFAULT_DEF(name) && TREE_CODE(SSA_NAME_VAR(name)) != VAR_DECL)
      for (tie how : {MADE_FROM_ADDRESS, MADE_FROM_INTEGER})
        known(name, how) = as_own_anchor(name, how);

  bool changed = true;
  for (int round = 0; changed && round < MOST_ROUNDS; round++) {
    changed = false;
    for (int index : blocks)
      changed |= update(BASIC_BLOCK_FOR_FN(fun, index));
  }
}

/* After `blob->buffer = memory`, GCC turns a load of `blob->buffer` into `memory`. So what is
   stored counts as read from then on. */
void anchor_map::note_store(gimple *statement) {
  if (!gimple_assign_single_p(statement) || !indirection_of(gimple_assign_lhs(statement)))
    return;
  std::vector<tree> values = {gimple_assign_rhs1(statement)};
  for (size_t i = 0; i < values.size(); i++) {
    if (TREE_CODE(values[i]) != SSA_NAME)
      continue;
    if (may_be_resource(values[i], TREE_TYPE(gimple_assign_lhs(statement))) &&
        m_stores[values[i]].size() < MOST_STORES)
      m_stores[values[i]].push_back(statement);
    gimple *definition = SSA_NAME_DEF_STMT(values[i]);
    tree source = is_arithmetic(definition) ? gimple_assign_rhs1(definition) : NULL_TREE;
    if (source && gimple_assign_cast_p(definition))
      values.push_back(source);
    else if (source && TREE_CODE(source) == CONSTRUCTOR) /* two stores as one of a vector */
      for (unsigned j = 0; j < CONSTRUCTOR_NELTS(source); j++)
        values.push_back(CONSTRUCTOR_ELT(source, j)->value);
  }
}

bool anchor_map::update(basic_block block) {
  bool changed = false;
  auto update_name = [&](tree name) {
    for (tie how : {MADE_FROM_ADDRESS, MADE_FROM_INTEGER, READ_FROM}) {
      anchors now = compute(name, how);
      now.resize(MIN(now.size(), MOST_ANCHORS));
      changed |= now != known(name, how);
      known(name, how) = std::move(now);
    }
  };
  for (gphi_iterator i = gsi_start_nonvirtual_phis(block); !gsi_end_p(i);
       gsi_next_nonvirtual_phi(&i))
    update_name(gimple_phi_result(i.phi()));
  for (gimple_stmt_iterator i = gsi_start_bb(block); !gsi_end_p(i); gsi_next(&i)) {
    ssa_op_iter operands;
    tree name;
    FOR_EACH_SSA_TREE_OPERAND (name, gsi_stmt(i), operands, SSA_OP_DEF)
      update_name(name);
  }
  return changed;
}

anchors anchor_map::as_own_anchor(tree name, tie how) const {
  gasm *jump = dyn_cast<gasm *>(SSA_NAME_DEF_STMT(name));
  /* anchor_words has no place to copy the output of an `asm goto`. */
  if (!is_word(name) ||
      (jump && gimple_asm_nlabels(jump) && (!optimize || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name))) ||
      !ADDR_SPACE_GENERIC_P(POINTER_TYPE_P(TREE_TYPE(name))
                                ? TYPE_ADDR_SPACE(TREE_TYPE(TREE_TYPE(name)))
                                : ADDR_SPACE_GENERIC) ||
      how != (m_derivations.is_address(name) ? MADE_FROM_ADDRESS : MADE_FROM_INTEGER))
    return {};
  return {whole(name)};
}

anchors anchor_map::compute(tree name, tie how) {
  gimple *definition = SSA_NAME_DEF_STMT(name);
  bool is_scalar = !VECTOR_TYPE_P(TREE_TYPE(name)) && TREE_CODE(TREE_TYPE(name)) != COMPLEX_TYPE;
  if (TREE_CODE(TREE_TYPE(name)) == BOOLEAN_TYPE ||
      (how != READ_FROM && is_scalar && int_size_in_bytes(TREE_TYPE(name)) < word_size()))
    return {};
  if (gphi *phi = dyn_cast<gphi *>(definition))
    return of_merge(phi, how);
  if (is_arithmetic(definition))
    return of_arithmetic(definition, how);
  if (how != READ_FROM)
    return as_own_anchor(name, how);
  if (gcall *call = dyn_cast<gcall *>(definition))
    return of_result(call);
  if (gasm *assembly = dyn_cast<gasm *>(definition)) {
    anchors found;
    for (unsigned i = 0; i < gimple_asm_ninputs(assembly); i++)
      add_anchors(&found, of(TREE_VALUE(gimple_asm_input_op(assembly, i)), how, assembly));
    return found;
  }
  return gimple_assign_single_p(definition)
             ? of_contents(gimple_assign_rhs1(definition), definition)
             : anchors();
}

anchors anchor_map::of_arithmetic(gimple *statement, tie how) const {
  tree result = gimple_assign_lhs(statement);
  tree_code code = gimple_assign_rhs_code(statement);
  anchors found =
      extracts_word(statement) || rounds_word(statement) ? as_own_anchor(result, how) : anchors();
  if (how == MADE_FROM_INTEGER) {
    if (changes_only_tag(statement) && m_derivations.is_unchanged(gimple_assign_rhs1(statement)))
      return as_own_anchor(result, how);
    for (tree term : terms_of(statement))
      add_anchors(&found, of(term, how, statement));
    return found.size() > MOST_INTEGER_TERMS ? as_own_anchor(result, how) : found;
  }
  /* In a loop, `least = MIN (least, file->descriptor)` could otherwise keep only the latest file.
   */
  std::vector<tree> choices = how == READ_FROM ? choices_of(statement) : std::vector<tree>();
  /* The new word is set after the result, so it would lengthen lives that a longjmp joins. */
  if (!choices.empty() && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result) &&
      (INTEGRAL_TYPE_P(TREE_TYPE(result)) || POINTER_TYPE_P(TREE_TYPE(result)))) {
    anchors left = of(choices[0], how, statement), right = of(choices[1], how, statement);
    if (!left.empty() && !right.empty() && !(left[0] == right[0])) {
      found = {{result, 0, how, left[0].member}};
      add_anchors(&found, {left.begin() + 1, left.end()});
      add_anchors(&found, {right.begin() + 1, right.end()});
      return found;
    }
  }
  if (code == ADDR_EXPR)
    return of(gimple_assign_rhs1(statement), how, statement);
  if (how == MADE_FROM_ADDRESS && code == POINTER_DIFF_EXPR)
    return {};
  ssa_op_iter operands;
  tree operand;
  FOR_EACH_SSA_TREE_OPERAND (operand, statement, operands, SSA_OP_USE)
    add_anchors(&found, of(operand, how, statement));
  /* `a + (word - a)` is in the object of `word`. */
  tree offset = code == POINTER_PLUS_EXPR ? gimple_assign_rhs2(statement) : NULL_TREE;
  if (how == MADE_FROM_ADDRESS && offset && !of(offset, how, statement).empty())
    add_anchors(&found, of(offset, MADE_FROM_INTEGER, statement));
  return found;
}

anchors anchor_map::of_result(gcall *call) const {
  int flags = gimple_call_flags(call);
  tree callee = gimple_call_fndecl(call), type = TREE_TYPE(gimple_call_lhs(call));
  bool only_reads = flags & (ECF_CONST | ECF_PURE) || gimple_call_internal_p(call) ||
                    (gimple_call_builtin_p(call, BUILT_IN_NORMAL) && !(flags & ECF_MALLOC));
  /* `descriptor_of(file)` counts as a load. Without optimisation GCC does not find out whether the
     unit's functions only read. */
  bool loads = only_reads
                   ? !(flags & ECF_CONST)
                   : !optimize && callee && !DECL_EXTERNAL(callee) && !reference_annotation(type);
  /* `strtok(blob->buffer, " ")` leads into the same buffer. */
  bool passes_on = only_reads || (callee && is_of_system(callee) && POINTER_TYPE_P(type) &&
                                  !(flags & ECF_MALLOC));
  anchors found;
  for (tie how : {MADE_FROM_ADDRESS, READ_FROM})
    for (unsigned i = 0; (how == READ_FROM ? passes_on : loads) && i < gimple_call_num_args(call);
         i++)
      add_anchors(&found, of(gimple_call_arg(call, i), how, call));
  return found;
}

anchors anchor_map::of_contents(tree lvalue, gimple *user) const {
  anchors found = of_place(lvalue, MADE_FROM_ADDRESS, user);
  if (found.empty())
    return found;
  HOST_WIDE_INT member = member_number(lvalue);
  for (anchor &holder : found)
    holder.member = member;
  /* In `stream->state->buffer`, the state may be malloc memory that the stream's finalizer frees.
     But `p->next->next` does not keep p, or a walk would keep all of its list. */
  for (const anchor &outer : of(TREE_OPERAND(indirection_of(lvalue), 0), READ_FROM, user))
    if (outer.member != member && outer.member != anchor::REFERENCE_MEMBER &&
        found.size() < MOST_HOLDERS)
      add_anchors(&found, {outer});
  return found;
}

anchors anchor_map::of_merge(gphi *phi, tie how) {
  tree name = gimple_phi_result(phi);
  basic_block block = gimple_bb(phi);
  std::vector<edge> ways = edges_into(block);
  auto leads_back = [&](edge way) { return is_back_edge(way); };
  bool is_loop = std::any_of(ways.begin(), ways.end(), leads_back);
  if (how != READ_FROM && is_word(name) && m_derivations.is_unchanged(name)) {
    bool is_address = m_derivations.is_address(name);
    for (edge way : ways)
      is_address = is_address || !on_edge(phi, way, MADE_FROM_ADDRESS).empty();
    return is_address == (how == MADE_FROM_ADDRESS) ? anchors{whole(name)} : anchors();
  }

  /* What comes round a loop was computed from what entered it in the round before. */
  anchors entering;
  for (edge way : ways)
    if (!leads_back(way))
      add_anchors(&entering, on_edge(phi, way, how));
  merge fresh, &past = is_loop ? m_merges[{name, how}] : fresh;
  if (is_loop && past.entering != entering) {
    past = {entering, {}, 0};
    ways.erase(std::remove_if(ways.begin(), ways.end(), leads_back), ways.end());
  }

  bool has_new_words = can_have_new_words(block);
  std::vector<anchors> inputs;
  for (edge way : ways) {
    inputs.push_back(on_edge(phi, way, how));
    for (const anchor &one : entering)
      if (has_new_words && (!inputs.back().empty() || starts_anew(phi, way, how)) &&
          !contains(inputs.back(), one))
        add_anchors(&past.not_on_every_edge, {one});
  }
  anchors common, found;
  for (size_t i = 0; i < ways.size(); i++) {
    size_t others = 0;
    for (const anchor &one : inputs[i])
      if (is_defined_above(one.name, block) && !contains(past.not_on_every_edge, one))
        add_anchors(&common, {one});
      else if (has_new_words && (!leads_back(ways[i]) || others < MOST_FROM_LAST_TURN[how]) &&
               others++ == found.size())
        found.push_back({name, int(found.size()), how, one.member});
  }
  for (past.places = MAX(past.places, found.size()); found.size() < past.places;)
    found.push_back({name, int(found.size()), how, 0});
  /* An inlined allocator makes its result from the address of the object before. */
  bool may_be_new_object = !is_loop && !found.empty() && POINTER_TYPE_P(TREE_TYPE(name));
  add_anchors(&found, common);
  if (how != READ_FROM && (!has_new_words || may_be_new_object))
    add_anchors(&found, as_own_anchor(name, how));
  return found;
}

anchor anchor_map::input(const anchor &word, edge way) const {
  const anchors &merged = m_known[SSA_NAME_VERSION(word.name) * TIE_COUNT + word.place_tie];
  int place = 0;
  for (const anchor &one : on_edge(as_a<gphi *>(SSA_NAME_DEF_STMT(word.name)), way, word.place_tie))
    if ((one.name == word.name || !contains(merged, one)) && place++ == word.place)
      return one;
  return {};
}

anchor anchor_map::input(const anchor &word, tree value) const {
  anchors found = of(value, READ_FROM, SSA_NAME_DEF_STMT(word.name));
  return found.empty() ? anchor() : found[0];
}

anchors anchor_map::lost_on(gphi *phi, edge way) const {
  const anchors &merged = m_known[SSA_NAME_VERSION(gimple_phi_result(phi)) * TIE_COUNT + READ_FROM];
  anchors lost;
  for (const anchor &one : can_have_new_words(way->dest) ? anchors() : on_edge(phi, way, READ_FROM))
    if (!contains(merged, one))
      lost.push_back(one);
  return lost;
}

/* Whether PHI drops its anchors on this back edge. After `sum += node->value` the sum depends on no
   node, and keeping the first one would keep the whole list. */
bool anchor_map::starts_anew(gphi *phi, edge way, tie how) const {
  return how == READ_FROM && is_back_edge(way) && m_running_sums.count(phi) &&
         m_known[SSA_NAME_VERSION(gimple_phi_result(phi)) * TIE_COUNT + MADE_FROM_ADDRESS].empty();
}

anchors anchor_map::on_edge(gphi *phi, edge way, tie how) const {
  return starts_anew(phi, way, how) ? anchors()
                                    : at(PHI_ARG_DEF_FROM_EDGE(phi, way), how, way->src, NULL);
}

anchors anchor_map::of(tree value, tie how, gimple *user) const {
  if (TREE_CODE(value) == ADDR_EXPR)
    return of_place(TREE_OPERAND(value, 0), how, user);
  return at(value, how, gimple_bb(user), user);
}

/* With no USER, at the end of BLOCK. */
anchors anchor_map::at(tree value, tie how, basic_block block, gimple *user) const {
  if (TREE_CODE(value) != SSA_NAME)
    return {};
  anchors found = m_known[SSA_NAME_VERSION(value) * TIE_COUNT + how];
  auto stores = how == READ_FROM ? m_stores.find(value) : m_stores.end();
  for (size_t i = 0; stores != m_stores.end() && i < stores->second.size(); i++) {
    gimple *store = stores->second[i];
    if (gimple_bb(store) == block ? user && gimple_uid(user) <= gimple_uid(store)
                                  : !dominated_by_p(CDI_DOMINATORS, block, gimple_bb(store)))
      continue;
    anchors holders = of_place(gimple_assign_lhs(store), MADE_FROM_ADDRESS, store);
    for (anchor &holder : holders)
      holder.member = member_number(gimple_assign_lhs(store));
    add_anchors(&found, holders);
  }
  return found;
}

anchors anchor_map::of_place(tree lvalue, tie how, gimple *user) const {
  tree memory = indirection_of(lvalue);
  anchors found;
  for (tree part : memory ? parts_of_address(memory) : std::vector<tree>())
    add_anchors(&found, of(part, how, user));
  for (; how == READ_FROM && handled_component_p(lvalue); lvalue = TREE_OPERAND(lvalue, 0))
    if (TREE_CODE(lvalue) == ARRAY_REF)
      add_anchors(&found, of(TREE_OPERAND(lvalue, 1), how, user));
  return found;
}

} // namespace g1wb
