/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The steps of the barriers, written once for every target. docs/reference/barrier.md numbers them.
   slot-barriers and range-barriers put them together. */
#ifndef G1WB_LOWER_BARRIER_STEPS_H
#define G1WB_LOWER_BARRIER_STEPS_H

#include "base/lvalues.h"
#include "lower/cfg-builder.h"
#include "lower/held-table.h"
#include "mark/marker.h"

namespace g1wb {

struct planned_barrier {
  marker source;
  HOST_WIDE_INT offset;    /* of its slot, from an address that the whole group shares */
  bool non_null;           /* the value is not NULL, so step 2 is left out */
  bool value_dies;         /* nothing needs the value after step 1, which may destroy it */
  bool is_only_a_call;     /* since its function has too many barriers */
  const held_table *table; /* or null */
};

/* How often each branch is taken, in a thousand. These keep the filters on the straight path, and
   put enqueueing out of line. */
enum {
  SAME_REGION = 400,
  IS_NULL = 100,
  OUTSIDE_HEAP = 10,
  COPY_OUTSIDE_HEAP = 400,
  ALREADY_DIRTY = 970,
  IS_WATCHED = 500,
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

inline tree word(HOST_WIDE_INT value) {
  return build_int_cst(pointer_sized_int_node, value);
}

class step_emitter {
protected:
  /* The code goes at the place of this marker. */
  explicit step_emitter(const planned_barrier &last);

  /* The steps from here on are for BARRIER. */
  void turn_to(const planned_barrier &barrier) {
    m_settings = barrier.source.settings;
    m_held = barrier.table;
    m_keeps_address = barrier.value_dies;
  }

  /* Step 1 goes to SKIP if DIFFERENCE, from the xor of a slot and its value, has no high bit. */
  void skip_if_same_region(tree difference, basic_block skip);

  /* Steps 1 and 2, or nothing under tune=fast. */
  void filter(tree address, tree value, bool non_null, basic_block skip);

  tree offset_in_heap(tree address, basic_block outside);

  /* Steps 3 and 4 give a clean card, and steps 5 to 7 log it. */
  struct clean_card {
    tree index, cards, address;
  };
  clean_card test_card(tree address, basic_block outside, basic_block dirty);
  void log_card(const clean_card &card, basic_block next);

  /* Between those, under gc=: goes to SKIP unless a value in one of these slots is watched. */
  void skip_unless_watched(const std::vector<const marker *> &stores, basic_block skip);

  void leave_unless_marking();
  void log_old_value(tree value, basic_block next);

  void call_out_of_line(const slow_call &callee, tree slot);
  tree fresh(tree address, const char *step, tree addend = NULL_TREE);

  tree as_word(tree value) {
    return m_code.convert(pointer_sized_int_node, value);
  }
  tree as_pointer(tree value) {
    return m_code.convert(ptr_type_node, value);
  }
  tree table(int index);
  tree shift_right(tree value, unsigned bits) {
    return m_code.compute(RSHIFT_EXPR, value, build_int_cst(integer_type_node, bits));
  }
  HOST_WIDE_INT card_size() const {
    return HOST_WIDE_INT_1 << m_settings.card_shift;
  }

  cfg_builder m_code;
  marker_settings m_settings;
  const held_table *m_held;
  bool m_keeps_address = false; /* in one register for all steps, so `fresh` computes nothing */
  bool m_small; /* the code is cold, or optimised for size, so most of it goes out of line */

private:
  struct queue_kind;
  void enqueue(const queue_kind &queue, tree entry, basic_block next);
  void call_stub(const runtime_variable &stub, tree argument, bool touches_heap);

  bool uses_stub() const {
    return m_settings.stub && arch_stub_call().text;
  }
  bool uses_light_stub() const {
    return m_settings.fast && uses_stub();
  }
};

} // namespace g1wb

#endif
