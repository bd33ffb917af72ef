/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Emits the steps. For `*slot = value` the post-write barrier is:

     1  if ((slot ^ value) >> region_shift == 0) goto done;
     2  if (value == NULL) goto done;
     3  if (slot - heap_begin >= heap_size) goto done;
     4  if (*card == DIRTY) goto done;
     5  *card = DIRTY;
     6  if (queue.index != 0) queue.entries[--queue.index] = card;
     7  else g1_wb_post(card, thread);

   Start at post_slots, which calls filter (1, 2), log_card (3 to 5) and enqueue (6, 7). */
#include "lower/barrier-steps.h"

#include "base/lvalues.h"
#include "lower/cfg-builder.h"
#include "optimize/addresses.h"

namespace g1wb {

namespace {

/* How often each branch is taken, in a thousand. These keep the filters on the straight path, and
   put enqueueing out of line. */
enum {
  SAME_REGION = 400,
  IS_NULL = 100,
  OUTSIDE_HEAP = 10,
  COPY_OUTSIDE_HEAP = 400,
  ALREADY_DIRTY = 970,
  QUEUE_FULL = 4,
  SAME_CARD = 900,
  NOT_MARKING = 990
};

/* A function of the runtime that can be called plainly, or through a stub that saves every
   register. */
struct slow_call {
  const runtime_function &function;
  const runtime_variable &stub;
};
const slow_call POST_SLOT = {runtime::g1wb_post_slot, runtime::g1wb_post_slot_stub};
const slow_call PRE_SLOT = {runtime::g1wb_pre_slot, runtime::g1wb_pre_slot_stub};

struct queue_kind {
  int word; /* in the thread's record */
  slow_call when_full;
  const char *inline_step, *slow_step;
};
const queue_kind CARD_QUEUE = {G1WB_THREAD_CARD_QUEUE,
                               {runtime::g1_wb_post, runtime::g1_wb_post_stub},
                               "6 enqueue",
                               "7 slow call"};
const queue_kind SATB_QUEUE = {G1WB_THREAD_SATB_QUEUE,
                               {runtime::g1_wb_pre, runtime::g1_wb_pre_stub},
                               "pre: enqueue",
                               "pre: slow call"};

tree word(HOST_WIDE_INT value) {
  return build_int_cst(pointer_sized_int_node, value);
}

class step_emitter {
public:
  explicit step_emitter(const marker &last)
      : m_code(last.call), m_settings(last.settings),
        m_small(optimize && (optimize_function_for_size_p(cfun) ||
                             probably_never_executed_bb_p(cfun, m_code.done()))) {}

  reason post_slots(const std::vector<planned_barrier> &group);
  reason pre_slot(const marker &barrier);
  reason range(const marker &barrier);

private:
  void filter(const planned_barrier &barrier, basic_block skip);
  tree offset_in_heap(tree address, basic_block outside);
  void log_card(tree address, basic_block outside, basic_block dirty);
  void enqueue(const queue_kind &queue, tree entry, basic_block next);
  void leave_if_on_one_card(const planned_barrier *first, const planned_barrier *end);
  void leave_if_range_is_covered(const marker &barrier);
  void leave_unless_marking();
  void pre_range(const marker &barrier);
  void post_range(const marker &barrier);
  void call_stub(const runtime_variable &stub, tree argument, bool touches_heap);
  void call_out_of_line(const slow_call &callee, tree slot);
  tree fresh(tree address, const char *step, tree addend = NULL_TREE);

  bool uses_stub() const {
    return m_settings.stub && arch_stub_call().text;
  }
  tree as_word(tree value) {
    return m_code.convert(pointer_sized_int_node, value);
  }
  tree as_pointer(tree value) {
    return m_code.convert(ptr_type_node, value);
  }
  tree table(int index) {
    return m_held ? m_held->words[index] : as_word(m_code.load(table_word(index)));
  }
  tree shift_right(tree value, unsigned bits) {
    return m_code.compute(RSHIFT_EXPR, value, build_int_cst(integer_type_node, bits));
  }

  cfg_builder m_code;
  marker_settings m_settings;
  const held_table *m_held = NULL;
  bool m_small; /* the code is cold, or optimised for size, so most of it goes out of line */
};

/* ADDRESS, plus any ADDEND, as a word that this step may destroy. Where the target has a recipe, an
   asm computes it anew. STEP goes into that asm as a comment, or GCC would merge the
   copies again. */
tree step_emitter::fresh(tree address, const char *step, tree addend) {
  std::vector<tree> operands = addressing_operands(address);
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

/* Steps 1 and 2. */
void step_emitter::filter(const planned_barrier &barrier, basic_block skip) {
  m_code.begin_step("1 region filter");
  tree value = as_word(barrier.source.operand);
  if (m_settings.region_filter) {
    tree difference = m_code.compute(BIT_XOR_EXPR, fresh(barrier.source.address, "filter"), value);
    m_code.branch_if(EQ_EXPR, shift_right(difference, m_settings.region_shift), word(0),
                     SAME_REGION, skip);
  }
  m_code.begin_step("2 NULL check");
  if (!barrier.non_null)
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

/* Steps 3 to 7. The card's load may alias the program's store, so GCC keeps it after that. */
void step_emitter::log_card(tree address, basic_block outside, basic_block dirty) {
  m_code.begin_step(m_settings.heap_check ? "3 heap check" : "4 card check");
  tree slot = m_settings.heap_check ? offset_in_heap(address, outside) : fresh(address, "card");

  m_code.begin_step("4 card check");
  tree index = shift_right(slot, m_settings.card_shift);
  tree cards = table(m_settings.heap_check ? G1WB_TABLE_CARDS : G1WB_TABLE_BIASED_CARDS);
  tree card = as_pointer(m_code.compute(PLUS_EXPR, index, cards));

  tree byte = unsigned_char_type_node;
  tree dirty_value = build_int_cst(byte, G1WB_CARD_DIRTY);
  m_code.branch_if(EQ_EXPR, m_code.load(raw_memory(byte, card)), dirty_value, ALREADY_DIRTY, dirty);

  m_code.begin_step("5 dirty the card");
  /* With the table in registers, a second sum lets GCC fold the first into the load's address. */
  if (m_held)
    card = as_pointer(m_code.compute(PLUS_EXPR, index, cards));
  m_code.store(private_memory(byte, card), dirty_value);
  if (m_settings.queue)
    enqueue(CARD_QUEUE, card, dirty);
  else
    m_code.jump(dirty);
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
  m_code.assemble(recipe, recipe.output ? ptr_type_node : NULL_TREE,
                  {as_pointer(argument), m_code.load(address)});
}

/* A plain call is the shortest code. But one in a cold corner of a fast function would make the
   whole function set up a frame and save registers, so there the stub is used. */
void step_emitter::call_out_of_line(const slow_call &callee, tree slot) {
  if (uses_stub() && !optimize_function_for_size_p(cfun))
    call_stub(callee.stub, slot, true);
  else
    m_code.call(callee.function, {slot});
}

/* FIRST's card is dirty. If the later slots are on it too, their barriers have nothing to do. */
void step_emitter::leave_if_on_one_card(const planned_barrier *first, const planned_barrier *end) {
  m_code.begin_step("same card as neighbours");
  auto span =
      std::minmax_element(first, end, [](const planned_barrier &a, const planned_barrier &b) {
        return a.offset < b.offset;
      });
  /* Slots that span 16 bytes share a card if the highest lies 16 bytes or more into its card. With
     the span rounded up to a power of two, that is one test of its address bits. */
  HOST_WIDE_INT reach = HOST_WIDE_INT_1
                        << ceil_log2(MAX(span.second->offset - span.first->offset, 1));
  tree mask = word(((HOST_WIDE_INT_1 << m_settings.card_shift) - 1) & -reach);
  tree bits = m_code.compute(BIT_AND_EXPR, fresh(span.second->source.address, "neighbours"), mask);
  m_code.branch_if(NE_EXPR, bits, word(0), SAME_CARD, m_code.done());
}

reason step_emitter::post_slots(const std::vector<planned_barrier> &group) {
  const planned_barrier *end = group.data() + group.size();
  for (const planned_barrier *barrier = group.data(); barrier < end; barrier++) {
    m_settings = barrier->source.settings;
    m_held = barrier->table;
    bool is_last = barrier + 1 == end;
    basic_block next = is_last ? m_code.done() : m_code.new_block();
    filter(*barrier, next);
    if (m_small) {
      m_code.begin_step("3-7 out of line");
      call_out_of_line(POST_SLOT, barrier->source.address);
      m_code.jump(next);
    } else if (is_last) {
      log_card(barrier->source.address, next, next);
    } else {
      basic_block dirty = m_code.new_block();
      log_card(barrier->source.address, next, dirty);
      m_code.continue_in(dirty);
      leave_if_on_one_card(barrier, end);
      m_code.jump(next);
    }
    if (!is_last)
      m_code.continue_in(next);
  }
  return m_small ? INSERTED_COMPACT : group.size() > 1 ? INSERTED_SHARED : INSERTED_INLINE;
}

void step_emitter::leave_unless_marking() {
  m_code.begin_step("pre: marking check");
  tree flag = runtime::g1wb_marking_active.decl(pointer_sized_int_node);
  tree active = m_code.load(raw_memory(pointer_sized_int_node, build_fold_addr_expr(flag)));
  m_code.branch_if(EQ_EXPR, active, word(0), NOT_MARKING, m_code.done());
}

reason step_emitter::pre_slot(const marker &barrier) {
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
  enqueue(SATB_QUEUE, old, m_code.done());
  return INSERTED_INLINE;
}

/* Most untyped copies are a few bytes of text, to a buffer on the stack or to a young object. A
   call would cost them more than the copy did. */
void step_emitter::leave_if_range_is_covered(const marker &barrier) {
  basic_block call = m_code.new_block();
  tree begin = as_word(barrier.address);
  tree end = m_code.compute(PLUS_EXPR, begin, as_word(barrier.operand));
  m_code.branch_if(GE_EXPR, m_code.compute(BIT_XOR_EXPR, begin, end),
                   word(HOST_WIDE_INT_1 << m_settings.card_shift), 1000 - SAME_CARD, call);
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

void step_emitter::pre_range(const marker &barrier) {
  leave_unless_marking();
  m_code.begin_step("range");
  bool packed = m_settings.shape == PACKED_RANGE;
  if (m_settings.only_heap_values)
    m_code.call(runtime::g1wb_pre_untyped,
                {barrier.address, barrier.operand, word(packed ? 1 : word_size())});
  else
    m_code.call(packed ? runtime::g1wb_pre_packed : runtime::g1wb_pre_range,
                {barrier.address, barrier.operand});
}

void step_emitter::post_range(const marker &barrier) {
  m_code.begin_step("range");
  if (m_settings.untyped && optimize && !m_small)
    leave_if_range_is_covered(barrier);
  m_code.call(m_settings.signal_safe              ? runtime::g1wb_post_unqueued
              : m_settings.shape == ALIGNED_RANGE ? runtime::g1wb_post_slots
                                                  : runtime::g1wb_post_range,
              {barrier.address, barrier.operand});
}

reason step_emitter::range(const marker &barrier) {
  if (m_settings.side == PRE_WRITE)
    pre_range(barrier);
  else
    post_range(barrier);
  m_code.jump(m_code.done());
  return INSERTED_RANGE;
}

} // namespace

void emit_barriers(const std::vector<planned_barrier> &group) {
  const marker &last = group.back().source;
  step_emitter code(last);
  reason why = last.settings.shape != ONE_SLOT   ? code.range(last)
               : last.settings.side == PRE_WRITE ? code.pre_slot(last)
                                                 : code.post_slots(group);
  for (const planned_barrier &barrier : group)
    retire_marker(barrier.source,
                  why == INSERTED_INLINE && barrier.non_null ? INSERTED_NON_NULL : why);
}

} // namespace g1wb
