/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Deals with short ranges inline, and calls the runtime for the others. */
#include "lower/range-barriers.h"

namespace g1wb {

namespace {

/* With more than this left to do, the runtime is faster: it tests several cards or slots at once.
 */
const int MOST_INLINE_CARDS = 3;
const int MOST_INLINE_SLOTS = 12;

/* How often each branch is taken, in a thousand. */
enum { IS_EMPTY = 20, IS_AT_END = 700, IS_LONG = 100 };

class range_emitter : step_emitter {
public:
  explicit range_emitter(const planned_barrier &barrier)
      : step_emitter(barrier), m_range(barrier.source), m_is_only_a_call(barrier.is_only_a_call) {}

  void pre_range();
  void post_range();

private:
  void leave_if_covered();
  void walk_down();
  void call_runtime(tree size);

  const marker &m_range;
  bool m_is_only_a_call;
};

/* Most untyped copies are a few bytes of text, to a buffer on the stack or to a young object. A
   call would cost them more than the copy did. */
void range_emitter::leave_if_covered() {
  basic_block call = m_code.new_block();
  tree begin = as_word(m_range.address);
  tree end = m_code.compute(PLUS_EXPR, begin, as_word(m_range.operand));
  m_code.branch_if(GE_EXPR, m_code.compute(BIT_XOR_EXPR, begin, end), word(card_size()),
                   1000 - SAME_CARD, call);
  tree offset = m_code.compute(MINUS_EXPR, begin, table(G1WB_TABLE_HEAP_BEGIN));
  m_code.branch_if(GE_EXPR, offset, table(G1WB_TABLE_HEAP_SIZE), COPY_OUTSIDE_HEAP, m_code.done());
  tree card = m_code.compute(PLUS_EXPR, shift_right(offset, m_settings.card_shift),
                             table(G1WB_TABLE_CARDS));
  tree byte = unsigned_char_type_node;
  m_code.branch_if(EQ_EXPR, m_code.load(raw_memory(byte, as_pointer(card))),
                   build_int_cst(byte, G1WB_CARD_DIRTY), ALREADY_DIRTY, m_code.done());
  m_code.jump(call);
  m_code.continue_in(call);
}

void range_emitter::call_runtime(tree size) {
  m_code.begin_step("range");
  if (m_settings.signal_safe)
    m_code.call(runtime::g1wb_post_unqueued, {m_range.address, size});
  else if (m_settings.shape != ALIGNED_RANGE || !m_settings.has_filters())
    m_code.call(runtime::g1wb_post_range, {m_range.address, size});
  else
    m_code.call(runtime::g1wb_post_slots, {m_range.address, size});
  m_code.jump(m_code.done());
}

/* With filters, it logs what a barrier for each slot would. The card is tested first, since one
   that is dirty settles all of its slots:

     for (slot = last; slot >= begin; go to the last slot of the card before)
       if (card of slot is clean) {
         while (filters skip *slot)
           slot--;
         log the card of slot, if it is clean;
       }  */
void range_emitter::walk_down() {
  m_code.begin_step("range");
  m_settings.heap_check = true; /* a copy may be to the stack, whatever heap-check= promises */
  tree begin = as_word(m_range.address), size = as_word(m_range.operand);
  tree stride = word(word_size());
  if (!integer_onep(m_range.nonzero) && !integer_nonzerop(size))
    m_code.branch_if(EQ_EXPR, size, word(0), IS_EMPTY, m_code.done());
  tree last = m_code.compute(PLUS_EXPR, begin, size);
  if (m_settings.merged && !m_settings.may_be_unaligned)
    last = m_code.compute(MINUS_EXPR, last, word(word_size()));
  else
    last =
        m_code.compute(BIT_AND_EXPR, m_code.compute(MINUS_EXPR, last, word(1)), word(-word_size()));

  gphi *loop = m_code.begin_loop(last);
  tree slot = gimple_phi_result(loop);
  basic_block card_done = m_code.new_block();
  basic_block filtered = m_settings.has_filters() ? m_code.new_block() : NULL;
  clean_card card = test_card(slot, card_done, card_done);
  auto filter_slot = [&](tree place, basic_block skip) {
    filter(place, m_code.load(unwarned_word(as_pointer(place))), false, skip);
  };
  if (filtered)
    filter_slot(slot, filtered);
  log_card(card, card_done);

  /* The slots below END are left. */
  gphi *rest = m_code.new_merge(pointer_sized_int_node);
  auto leave_unless_few_below = [&](tree end, HOST_WIDE_INT most) {
    m_code.begin_step("range");
    m_code.branch_if(LE_EXPR, end, begin, IS_AT_END, m_code.done());
    tree left = m_code.compute(MINUS_EXPR, end, begin);
    m_code.branch_if(GT_EXPR, left, word(most), IS_LONG, gimple_bb(rest));
    m_code.pass_to(rest, left);
  };

  m_code.continue_in(card_done);
  tree card_begin = m_code.compute(BIT_AND_EXPR, slot, word(-card_size()));
  leave_unless_few_below(card_begin, MOST_INLINE_CARDS * card_size());
  m_code.repeat(loop, m_code.compute(MINUS_EXPR, card_begin, stride));

  if (filtered) {
    m_code.continue_in(filtered);
    leave_unless_few_below(slot, MOST_INLINE_SLOTS * word_size());
    gphi *passing = m_code.begin_loop(slot);
    tree lower = m_code.compute(MINUS_EXPR, gimple_phi_result(passing), stride);
    basic_block filtered_too = m_code.new_block();
    filter_slot(lower, filtered_too);
    m_code.repeat(loop, lower);
    m_code.continue_in(filtered_too);
    m_code.begin_step("range");
    m_code.branch_if(LE_EXPR, lower, begin, 1000 - IS_AT_END, m_code.done());
    m_code.repeat(passing, lower);
  }
  m_code.continue_in(gimple_bb(rest));
  call_runtime(gimple_phi_result(rest));
}

void range_emitter::pre_range() {
  if (!m_is_only_a_call)
    leave_unless_marking();
  m_code.begin_step("range");
  bool packed = m_settings.shape == PACKED_RANGE;
  if (m_settings.only_heap_values)
    m_code.call(runtime::g1wb_pre_untyped,
                {m_range.address, m_range.operand, word(packed ? 1 : word_size())});
  else
    m_code.call(packed ? runtime::g1wb_pre_packed : runtime::g1wb_pre_range,
                {m_range.address, m_range.operand});
  m_code.jump(m_code.done());
}

void range_emitter::post_range() {
  bool may_be_inline = optimize && !m_small && !m_is_only_a_call;
  m_code.begin_step("range");
  if (may_be_inline && m_settings.untyped)
    leave_if_covered();
  else if (may_be_inline && m_settings.shape == ALIGNED_RANGE && !m_settings.signal_safe)
    return walk_down();
  call_runtime(m_range.operand);
}

} // namespace

void emit_range(const planned_barrier &barrier) {
  if (barrier.source.settings.side == PRE_WRITE)
    range_emitter(barrier).pre_range();
  else
    range_emitter(barrier).post_range();
}

} // namespace g1wb
