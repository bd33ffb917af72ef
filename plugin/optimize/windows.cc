/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows an address back through the loop's statements, to numbers whose ranges GCC knows. */
#include "optimize/windows.h"

namespace g1wb {

namespace {

/* This also ends the search in a cycle of PHIs. */
const int MOST_STEPS = 6;

/* Far above any card's size, and below any number whose products overflow an int. */
const HOST_WIDE_INT LARGEST_NUMBER = 1 << 14;

struct interval {
  bool is_known;
  HOST_WIDE_INT lowest, highest;
};

interval between(const widest_int &lowest, const widest_int &highest) {
  if (wi::lts_p(lowest, -LARGEST_NUMBER) || wi::gts_p(highest, LARGEST_NUMBER))
    return {};
  return {true, lowest.to_shwi(), highest.to_shwi()};
}

interval interval_of(tree number, int steps);

/* PRE leaves the names that it makes without a range. */
interval interval_by_definition(tree number, int steps) {
  gassign *step = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(number));
  tree_code code = step ? gimple_assign_rhs_code(step) : ERROR_MARK;
  if (!CONVERT_EXPR_CODE_P(code) && code != PLUS_EXPR && code != MULT_EXPR)
    return {};
  interval left = interval_of(gimple_assign_rhs1(step), steps - 1);
  if (!left.is_known || CONVERT_EXPR_CODE_P(code))
    return left;
  interval right = interval_of(gimple_assign_rhs2(step), steps - 1);
  if (!right.is_known || (code == MULT_EXPR && MIN(left.lowest, right.lowest) < 0))
    return {};
  return code == PLUS_EXPR ? between(left.lowest + right.lowest, left.highest + right.highest)
                           : between(left.lowest * right.lowest, left.highest * right.highest);
}

/* A number as wide as a pointer counts as signed, since it is added to one. */
interval interval_of(tree number, int steps) {
  tree type = TREE_TYPE(number);
  if (!INTEGRAL_TYPE_P(type) || TYPE_PRECISION(type) > POINTER_SIZE || !steps)
    return {};
  bool is_wide = TYPE_PRECISION(type) == POINTER_SIZE;
  if (TREE_CODE(number) == INTEGER_CST) {
    widest_int value = widest_int::from(wi::to_wide(number), is_wide ? SIGNED : TYPE_SIGN(type));
    return between(value, value);
  }
  widest_int lowest, highest;
  if (TREE_CODE(number) != SSA_NAME)
    return {};
  interval own = known_range(number, &lowest, &highest) ? between(lowest, highest) : interval{};
  return own.is_known || !is_wide ? own : interval_by_definition(number, steps);
}

window shifted(window start, interval distance) {
  return distance.is_known
             ? window{start.base, start.lowest + distance.lowest, start.highest + distance.highest}
             : window{};
}

window window_within(tree address, class loop *loop, int steps);

/* `&n->items[i]` */
window window_of_place(tree place, class loop *loop, int steps) {
  if (TREE_CODE(place) == MEM_REF)
    return shifted(
        window_within(TREE_OPERAND(place, 0), loop, steps - 1),
        between(int_cst_value(TREE_OPERAND(place, 1)), int_cst_value(TREE_OPERAND(place, 1))));
  if (TREE_CODE(place) == COMPONENT_REF && !TREE_OPERAND(place, 2))
    return shifted(window_of_place(TREE_OPERAND(place, 0), loop, steps),
                   interval_of(byte_position(TREE_OPERAND(place, 1)), 1));
  if (TREE_CODE(place) != ARRAY_REF || !integer_zerop(array_ref_low_bound(place)))
    return {};
  interval index = interval_of(TREE_OPERAND(place, 1), steps);
  HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(place));
  if (!index.is_known || !IN_RANGE(size, 1, LARGEST_NUMBER))
    return {};
  return shifted(window_of_place(TREE_OPERAND(place, 0), loop, steps),
                 between(index.lowest * size, index.highest * size));
}

window window_within(tree address, class loop *loop, int steps) {
  if (TREE_CODE(address) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(address) || !steps)
    return {};
  if (expr_invariant_in_loop_p(loop, address))
    return {address, 0, 0};
  gimple *origin = SSA_NAME_DEF_STMT(address);
  if (gphi *merge = dyn_cast<gphi *>(origin)) {
    window all = window_within(gimple_phi_arg_def(merge, 0), loop, steps - 1);
    for (unsigned i = 1; all.base && i < gimple_phi_num_args(merge); i++)
      if (!all.add(window_within(gimple_phi_arg_def(merge, i), loop, steps - 1)))
        return {};
    return all;
  }
  tree_code code = is_gimple_assign(origin) ? gimple_assign_rhs_code(origin) : ERROR_MARK;
  if (code == POINTER_PLUS_EXPR)
    return shifted(window_within(gimple_assign_rhs1(origin), loop, steps - 1),
                   interval_of(gimple_assign_rhs2(origin), MOST_STEPS));
  if (code == ADDR_EXPR)
    return window_of_place(TREE_OPERAND(gimple_assign_rhs1(origin), 0), loop, steps);
  return code == SSA_NAME ? window_within(gimple_assign_rhs1(origin), loop, steps - 1) : window{};
}

} // namespace

bool window::add(const window &other) {
  if (base != other.base)
    return false;
  lowest = MIN(lowest, other.lowest);
  highest = MAX(highest, other.highest);
  return true;
}

window window_of(tree address, class loop *loop) {
  return window_within(address, loop, MOST_STEPS);
}

} // namespace g1wb
