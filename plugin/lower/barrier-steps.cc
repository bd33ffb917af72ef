/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Emits the steps. For `*slot = value` the post-write barrier is:

     1  if ((slot ^ value) >> region_shift == 0) goto done;
     2  if (value == NULL) goto done;
     3  if (slot - heap_begin >= heap_size) goto done;
     4  if (*card == DIRTY) goto done;
     5  *card = DIRTY;
     6  if (queue.index != 0) queue.entries[--queue.index] = card;
     7  else g1_wb_post(card, thread); */
#include "lower/barrier-steps.h"

#include "optimize/addresses.h"

namespace g1wb {

struct step_emitter::queue_kind {
  int word; /* in the thread's record */
  slow_call when_full;
  const char *inline_step, *slow_step;
};

step_emitter::step_emitter(const planned_barrier &last)
    : m_code(last.source.call), m_settings(last.source.settings), m_held(last.table),
      m_small(optimize && (optimize_function_for_size_p(cfun) ||
                           probably_never_executed_bb_p(cfun, m_code.done()))) {}

/* The collector may change the heap's size wherever a signal stops the thread. */
tree step_emitter::table(int index) {
  if (index == G1WB_TABLE_HEAP_SIZE && m_settings.is_collectors())
    return as_word(m_code.load(as_volatile(table_word(index))));
  return m_held && index < HELD_WORDS ? m_held->words[index]
                                      : as_word(m_code.load(table_word(index)));
}

/* ADDRESS, plus any ADDEND, as a word that this step may destroy. Where the target has a recipe, an
   asm computes it anew. STEP goes into that asm as a comment, or GCC would merge the
   copies again. */
tree step_emitter::fresh(tree address, const char *step, tree addend) {
  std::vector<tree> operands = m_keeps_address ? std::vector<tree>() : addressing_operands(address);
  if (addend && operands.size() == 2)
    operands.insert(operands.end(), {addend, size_one_node});
  else if (addend)
    return m_code.compute(PLUS_EXPR, fresh(address, step), addend);

  asm_recipe recipe = arch_fresh_address(operands.size() > 2);
  if (!recipe.text || !optimize || operands.empty())
    return addend ? m_code.compute(PLUS_EXPR, as_word(address), addend) : as_word(address);
  std::string text = recipe.text + std::string("\t" ASM_COMMENT_START " g1wb ") + step;
  recipe.text = text.c_str();
  return m_code.assemble(recipe, pointer_sized_int_node, operands);
}

/* A shift is shorter. But x86 fuses a comparison with its branch, which is faster in a loop. */
void step_emitter::skip_if_same_region(tree difference, basic_block skip) {
  if (m_held && arch_fuses_comparisons())
    m_code.branch_if(LT_EXPR, difference, word(HOST_WIDE_INT_1 << m_settings.region_shift),
                     SAME_REGION, skip);
  else
    m_code.branch_if(EQ_EXPR, shift_right(difference, m_settings.region_shift), word(0),
                     SAME_REGION, skip);
}

void step_emitter::filter(tree address, tree value, bool non_null, basic_block skip) {
  if (m_settings.fast)
    return;
  m_code.begin_step("1 region filter");
  value = as_word(value);
  if (m_settings.region_filter)
    skip_if_same_region(m_code.compute(BIT_XOR_EXPR, fresh(address, "filter"), value), skip);
  m_code.begin_step("2 NULL check");
  if (!non_null)
    m_code.branch_if(EQ_EXPR, value, word(0), IS_NULL, skip);
}

/* Step 3. One unsigned comparison covers both ends of the heap. */
tree step_emitter::offset_in_heap(tree address, basic_block outside) {
  tree offset = fresh(address, "heap", m_held ? table(G1WB_TABLE_HEAP_BEGIN) : NULL_TREE);
  if (!m_held)
    offset = m_code.compute(MINUS_EXPR, offset, table(G1WB_TABLE_HEAP_BEGIN));
  m_code.branch_if(GE_EXPR, offset, table(G1WB_TABLE_HEAP_SIZE), OUTSIDE_HEAP, outside);
  return offset;
}

/* The card's load may alias the program's store, so GCC keeps it after that. */
step_emitter::clean_card step_emitter::test_card(tree address, basic_block outside,
                                                 basic_block dirty) {
  m_code.begin_step(m_settings.heap_check ? "3 heap check" : "4 card check");
  tree slot = m_settings.heap_check ? offset_in_heap(address, outside) : fresh(address, "card");

  m_code.begin_step("4 card check");
  tree index = shift_right(slot, m_settings.card_shift);
  tree cards = table(m_settings.heap_check ? G1WB_TABLE_CARDS : G1WB_TABLE_BIASED_CARDS);
  tree card = as_pointer(m_code.compute(PLUS_EXPR, index, cards));
  m_code.branch_if(EQ_EXPR, m_code.load(raw_memory(unsigned_char_type_node, card)),
                   build_int_cst(unsigned_char_type_node, G1WB_CARD_DIRTY), ALREADY_DIRTY, dirty);
  return {index, cards, card};
}

/* It reads each slot again, so no value needs a register on the way here. If a store was of a few
   bytes, it reads the word that has them. */
void step_emitter::skip_unless_watched(const std::vector<const marker *> &stores,
                                       basic_block skip) {
  m_code.begin_step("5 is the value watched");
  tree byte = unsigned_char_type_node, any = NULL_TREE;
  for (const marker *store : stores) {
    tree slot = fresh(store->address, "value");
    if (integer_all_onesp(store->operand))
      slot = m_code.compute(BIT_AND_EXPR, slot, word(-word_size()));
    tree zone = shift_right(m_code.load(unwarned_word(as_pointer(slot))), G1WB_ZONE_SHIFT);
    zone = m_code.compute(BIT_AND_EXPR, zone, word(G1WB_ZONES - 1));
    tree place = m_code.compute(PLUS_EXPR, zone, table(G1WB_TABLE_WATCHED));
    tree watched = m_code.load(private_memory(byte, as_pointer(place)));
    any = any ? m_code.compute(BIT_IOR_EXPR, any, watched) : watched;
  }
  m_code.branch_if(EQ_EXPR, any, build_zero_cst(byte), 1000 - IS_WATCHED, skip);
}

void step_emitter::log_card(const clean_card &clean, basic_block next) {
  bool is_in_stub = m_settings.queue && uses_light_stub();
  m_code.begin_step(is_in_stub ? "5-7 in a stub" : "5 dirty the card");
  /* With the table in registers, a second sum lets GCC fold the first into the load's address. */
  tree card =
      m_held ? as_pointer(m_code.compute(PLUS_EXPR, clean.index, clean.cards)) : clean.address;
  if (is_in_stub)
    call_stub(runtime::g1wb_log_card_stub, card, false);
  else
    m_code.store(private_memory(unsigned_char_type_node, card),
                 build_int_cst(unsigned_char_type_node, G1WB_CARD_DIRTY));
  if (m_settings.is_collectors()) {
    tree sheet = shift_right(as_word(card), G1WB_SHEET_SHIFT - m_settings.card_shift);
    sheet = m_code.compute(PLUS_EXPR, sheet, table(G1WB_TABLE_SHEETS));
    m_code.store(private_memory(unsigned_char_type_node, as_pointer(sheet)),
                 build_one_cst(unsigned_char_type_node));
  }
  if (is_in_stub || !m_settings.queue)
    return m_code.jump(next);
  enqueue({G1WB_THREAD_CARD_QUEUE,
           {runtime::g1_wb_post, runtime::g1_wb_post_stub},
           "6 enqueue",
           "7 slow call"},
          card, next);
}

void step_emitter::leave_unless_marking() {
  m_code.begin_step("pre: marking check");
  tree flag = runtime::g1wb_marking_active.decl(pointer_sized_int_node);
  tree active = m_code.load(raw_memory(pointer_sized_int_node, build_fold_addr_expr(flag)));
  m_code.branch_if(EQ_EXPR, active, word(0), NOT_MARKING, m_code.done());
}

void step_emitter::log_old_value(tree value, basic_block next) {
  if (!uses_light_stub())
    return enqueue({G1WB_THREAD_SATB_QUEUE,
                    {runtime::g1_wb_pre, runtime::g1_wb_pre_stub},
                    "pre: enqueue",
                    "pre: slow call"},
                   value, next);
  m_code.begin_step("pre: enqueue");
  call_stub(runtime::g1wb_log_value_stub, value, false);
  m_code.jump(next);
}

/* Steps 6 and 7. Storing the index before the entry needs one register less. */
void step_emitter::enqueue(const queue_kind &queue, tree entry, basic_block next) {
  m_code.begin_step(queue.inline_step);
  basic_block full = m_code.new_block();
  tree thread = arch_rereads_thread_pointer() ? m_code.load(current_thread())
                                              : m_code.call(runtime::g1wb_this_thread, {});
  tree index_field = thread_word(thread, queue.word + G1WB_QUEUE_INDEX);
  tree index = m_code.load(as_volatile(index_field));
  m_code.branch_if(EQ_EXPR, index, word(0), QUEUE_FULL, full);
  index = m_code.compute(PLUS_EXPR, index, word(-word_size()));
  m_code.store(as_volatile(index_field), index);
  tree entries = m_code.load(thread_word(thread, queue.word + G1WB_QUEUE_ENTRIES));
  m_code.store(private_memory(ptr_type_node, as_pointer(m_code.compute(PLUS_EXPR, index, entries))),
               entry);
  m_code.jump(next);

  m_code.continue_in(full);
  m_code.begin_step(queue.slow_step);
  if (uses_stub())
    call_stub(queue.when_full.stub, entry, false);
  else
    m_code.call(queue.when_full.function, {entry, thread});
  m_code.jump(next);
}

void step_emitter::call_stub(const runtime_variable &stub, tree argument, bool touches_heap) {
  asm_recipe recipe = arch_stub_call();
  const char *&last_clobber = std::end(recipe.clobbers)[-1];
  gcc_assert(!last_clobber);
  if (touches_heap) /* nothing else would keep the store on its side of the call */
    last_clobber = "memory";
  tree address = stub.decl(build_qualified_type(ptr_type_node, TYPE_QUAL_VOLATILE));
  m_code.assemble(
      recipe, recipe.output ? ptr_type_node : NULL_TREE,
      {as_pointer(argument), *recipe.inputs[1] == 'm' ? address : m_code.load(address)});
}

/* A plain call is the shortest code. But one in a cold corner of a fast function would make the
   whole function set up a frame and save registers, so there the stub is used. */
void step_emitter::call_out_of_line(const slow_call &callee, tree slot) {
  if (uses_stub() && !optimize_function_for_size_p(cfun))
    call_stub(callee.stub, slot, true);
  else
    m_code.call(callee.function, {slot});
}

} // namespace g1wb
