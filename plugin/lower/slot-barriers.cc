/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chains the steps for each slot, and skips those that a neighbour has made needless. */
#include "lower/slot-barriers.h"

namespace g1wb {

namespace {

const slow_call POST_SLOT = {runtime::g1wb_post_slot, runtime::g1wb_post_slot_stub};
const slow_call PRE_SLOT = {runtime::g1wb_pre_slot, runtime::g1wb_pre_slot_stub};

/* A group with more slots dirties its cards whatever their values are. */
const size_t MOST_JUDGED_VALUES = 2;

bool lies_lower(const planned_barrier &one, const planned_barrier &other) {
  return one.offset < other.offset;
}

class slot_emitter : step_emitter {
public:
  explicit slot_emitter(const planned_barrier &last) : step_emitter(last) {}

  reason post_slots(const std::vector<planned_barrier> &group);
  reason mutual_slots(const planned_barrier &first, const planned_barrier &second);
  reason pre_slot(const marker &barrier);
  void call_for(const marker &barrier);

private:
  void log_slot(const planned_barrier &barrier, basic_block outside, basic_block dirty);
  void log_slot_and_go_on(const planned_barrier &barrier);
  void leave_if_on_one_card(const planned_barrier *first, const planned_barrier *end);
  void filtered_slots(const planned_barrier *first, const planned_barrier *end);
  void unfiltered_slots(const planned_barrier *first, const planned_barrier *end);

  std::vector<const marker *> m_judged; /* under gc=, the slots whose values decide on each card */
};

/* Steps 3 to 7. */
void slot_emitter::log_slot(const planned_barrier &barrier, basic_block outside,
                            basic_block dirty) {
  turn_to(barrier);
  if (!m_small) {
    clean_card card = test_card(barrier.source.address, outside, dirty);
    if (!m_judged.empty())
      skip_unless_watched(m_judged, dirty);
    return log_card(card, dirty);
  }
  m_code.begin_step("3-7 out of line");
  call_out_of_line(POST_SLOT, barrier.source.address);
  m_code.jump(outside);
}

void slot_emitter::log_slot_and_go_on(const planned_barrier &barrier) {
  basic_block next = m_code.new_block();
  log_slot(barrier, next, next);
  m_code.continue_in(next);
}

/* FIRST's card is dealt with. If the later slots are on it too, their barriers have nothing to do.
 */
void slot_emitter::leave_if_on_one_card(const planned_barrier *first, const planned_barrier *end) {
  m_code.begin_step("same card as neighbours");
  auto span = std::minmax_element(first, end, lies_lower);
  /* Slots that span 16 bytes share a card if the highest lies 16 bytes or more into its card. With
     the span rounded up to a power of two, that is one test of its address bits. */
  HOST_WIDE_INT reach = HOST_WIDE_INT_1
                        << ceil_log2(MAX(span.second->offset - span.first->offset, 1));
  tree mask = word((card_size() - 1) & -reach);
  tree bits = m_code.compute(BIT_AND_EXPR, fresh(span.second->source.address, "neighbours"), mask);
  m_code.branch_if(NE_EXPR, bits, word(0), SAME_CARD, m_code.done());
}

void slot_emitter::filtered_slots(const planned_barrier *first, const planned_barrier *end) {
  for (const planned_barrier *barrier = first; barrier < end; barrier++) {
    turn_to(*barrier);
    bool is_last = barrier + 1 == end;
    basic_block next = is_last ? m_code.done() : m_code.new_block();
    basic_block dirty = is_last || m_small ? next : m_code.new_block();
    filter(barrier->source.address, barrier->source.operand, barrier->non_null, next);
    log_slot(*barrier, next, dirty);
    if (dirty != next) {
      m_code.continue_in(dirty);
      leave_if_on_one_card(barrier, end);
      m_code.jump(next);
    }
    if (!is_last)
      m_code.continue_in(next);
  }
}

/* With no filter, the cards of the lowest and the highest slot are all that there is to log. */
void slot_emitter::unfiltered_slots(const planned_barrier *first, const planned_barrier *end) {
  for (const planned_barrier *barrier = first; barrier < end; barrier++)
    if (m_settings.is_collectors() && !barrier->source.settings.may_be_unaligned)
      m_judged.push_back(&barrier->source);
  if (m_judged.size() != (size_t)(end - first) || m_judged.size() > MOST_JUDGED_VALUES)
    m_judged.clear();
  auto span = std::minmax_element(first, end, lies_lower);
  if (span.first->offset != span.second->offset) {
    log_slot_and_go_on(*span.first);
    leave_if_on_one_card(first, end);
  }
  log_slot(*span.second, m_code.done(), m_code.done());
}

reason slot_emitter::post_slots(const std::vector<planned_barrier> &group) {
  if (m_settings.fast)
    unfiltered_slots(group.data(), group.data() + group.size());
  else
    filtered_slots(group.data(), group.data() + group.size());
  return m_small ? INSERTED_COMPACT : group.size() > 1 ? INSERTED_SHARED : INSERTED_INLINE;
}

/* Both slots are compared, and not just the two objects, since an object may lie across the end of
   a region. Neither value is NULL, as each has been written through. */
reason slot_emitter::mutual_slots(const planned_barrier &first, const planned_barrier &second) {
  m_code.begin_step("1 region filter");
  auto difference = [&](const marker &store) {
    return m_code.compute(BIT_XOR_EXPR, fresh(store.address, "filter"), as_word(store.operand));
  };
  tree of_first = difference(first.source);
  skip_if_same_region(m_code.compute(BIT_IOR_EXPR, of_first, difference(second.source)),
                      m_code.done());
  log_slot_and_go_on(first);
  log_slot(second, m_code.done(), m_code.done());
  return INSERTED_MUTUAL;
}

reason slot_emitter::pre_slot(const marker &barrier) {
  leave_unless_marking();
  m_code.begin_step("pre: old value");
  if (m_small || m_settings.misaligned) {
    call_out_of_line(PRE_SLOT, barrier.address);
    m_code.jump(m_code.done());
    return INSERTED_COMPACT;
  }
  /* Outside the heap a slot may never have been initialised. */
  if (m_settings.heap_check)
    offset_in_heap(barrier.address, m_code.done());
  tree slot = fresh(barrier.address, "old value");
  tree old = m_code.load(raw_memory(ptr_type_node, as_pointer(slot)));
  m_code.branch_if(EQ_EXPR, old, null_pointer_node, IS_NULL, m_code.done());
  log_old_value(old, m_code.done());
  return INSERTED_INLINE;
}

void slot_emitter::call_for(const marker &barrier) {
  m_code.begin_step("all out of line");
  if (m_settings.side == PRE_WRITE)
    m_code.call(m_settings.misaligned ? runtime::g1wb_pre_packed : runtime::g1wb_pre_range,
                {barrier.address, word(word_size())});
  else if (m_settings.fast)
    m_code.call(runtime::g1wb_post_slot, {barrier.address});
  else
    m_code.call(runtime::g1wb_post_store, {barrier.address, barrier.operand});
  m_code.jump(m_code.done());
}

} // namespace

reason emit_slots(const std::vector<planned_barrier> &group, bool is_mutual) {
  const planned_barrier &last = group.back();
  if (last.is_only_a_call) {
    for (auto barrier = group.rbegin(); barrier != group.rend(); ++barrier)
      slot_emitter(*barrier).call_for(barrier->source);
    return INSERTED_COMPACT;
  }
  slot_emitter emitter(last);
  if (last.source.settings.side == PRE_WRITE)
    return emitter.pre_slot(last.source);
  return is_mutual ? emitter.mutual_slots(group[0], last) : emitter.post_slots(group);
}

} // namespace g1wb
