/* SPDX-License-Identifier: MIT */
/* barrier=hook: which hooks run, in what order, and with what. NOLINT-FILE: GNU extensions. */
// REQUIRES: cunit
// RUN: %each(-O0 -O2 -O3 "-O2 -flto") %execute $flag %arg-barrier=hook
// RUN: %execute -O2 %arg-barrier=hook %arg-plain-members=on -DPLAIN_MEMBERS
// RUN: %control
#include "Inputs/trace.h"

typedef void *G1WB_REF ref;
typedef uintptr_t G1WB_REF_IN(owned) owned;
typedef void *G1WB_REF_IN(pages) paged;

struct G1WB_OBJECT object {
  long header;
  struct {
    owned inner[20];
  } nested;
  owned *G1WB_BORROWED outside;
};
struct derived {
  struct object base;
  owned extra;
};

static ref hooks_own_slot;

G1WB_HOOK(default, before) static inline void before(ref *slot, void *old) {
  CU_ASSERT_PTR_EQUAL(*slot, old);
  record("before", NULL, slot, (uintptr_t)old);
}

G1WB_HOOK(default, after) static inline void after(ref *slot, void *value) {
  CU_ASSERT_PTR_EQUAL(*slot, value);
  hooks_own_slot = value;
  record("after", NULL, slot, (uintptr_t)value);
}

G1WB_HOOK(default, before_range) static void before_range(void *begin, size_t size) {
  record("before_range", NULL, begin, size / sizeof(ref));
}

G1WB_HOOK(default, after_range) G1WB_HOOK(pages, after_range) void after_range(void *, size_t);

G1WB_HOOK(owned, after) static void owned_after(struct object *owner, void *slot, uintptr_t value) {
  record("owned", owner, slot, value);
}

G1WB_HOOK(owned, after_range)
static void owned_range(struct object *owner, void *begin, size_t size) {
  record("owned_range", owner, begin, size / sizeof(ref));
}

G1WB_HOOK(owned, owner) static struct object *look_up_owner(void *slot) {
  (void)slot;
  return at(0, 99 * sizeof(ref));
}

TEST(before_and_after_a_store) {
  ref *slots = at(0, 0), local;
  slots[1] = (ref)5;
  EXPECT_CALLS("before(1 0)after(1 5)");
  slots[1] = NULL;
  EXPECT_CALLS("before(1 5)");
  local = slots;
  G1WB_RAW_STORE(slots[1], local);
  EXPECT_CALLS("");
}

TEST(atomic_operations) {
  ref *slots = at(0, 0);
  (void)!__atomic_exchange_n(slots, (ref)5, __ATOMIC_SEQ_CST);
  EXPECT_CALLS("before(0 0)after(0 5)");
  __sync_bool_compare_and_swap(slots, (ref)5, (ref)6);
  __sync_bool_compare_and_swap(slots, (ref)5, (ref)7);
  EXPECT_CALLS("before(0 5)after(0 6)before(0 6)");
}

TEST(around_a_range) {
  ref *slots = at(0, 0);
  memmove(slots + 1, slots, 30 * sizeof *slots);
  EXPECT_CALLS("before_range(1 30)after_range(1 30)");
  memset(slots, 0, 30 * sizeof *slots);
  EXPECT_CALLS("before_range(0 30)");
}

TEST(a_word_that_may_not_be_a_reference_goes_to_the_range_hook) {
  union value {
    ref reference;
    long number;
  } *values = at(0, 0);
  values[1] = values[0];
  EXPECT_CALLS("before_range(1 1)after_range(1 1)");
  values[0].number = (long)values;
#ifdef PLAIN_MEMBERS
  EXPECT_CALLS("before_range(0 1)after_range(0 1)");
#else
  EXPECT_CALLS("before_range(0 1)");
#endif
}

struct counted {
  ref first;
  long count;
  ref last;
};

TEST(a_copy_that_runs_past_a_member_gives_no_integer_to_the_slot_hook) {
  struct counted *to = at(0, 0), from = {(ref)5, 6, (ref)7};
  memcpy(&to->first, &from.first, sizeof *to);
  EXPECT_CALLS("before(0 0)before(2 0)after(0 5)after(2 7)");
}

TEST(an_untyped_destination_takes_the_type_of_its_source) {
  struct counted from = {(ref)5, 6, (ref)7};
  volatile size_t size = sizeof from;
  memcpy(at(0, 0), &from, sizeof from);
  EXPECT_CALLS("before_range(0 3)after(0 5)after(2 7)");
  memcpy(at(0, 0), &from, size);
  EXPECT_CALLS("before_range(0 3)after_range(0 3)");
  memcpy(at(0, 0), at(1, 0), size);
  EXPECT_CALLS("");
}

TEST(each_type_has_its_own_set) {
  struct mixed {
    ref first;
    paged second;
  } *mixed = at(0, 0), values = {(ref)5, (ref)6};
  *mixed = values;
  EXPECT_CALLS("before(0 0)after(0 5)after_range(1 1)");
}

TEST(the_owner_is_passed_where_it_is_certain) {
  struct derived *derived = at(0, 10 * sizeof(ref));
  struct object *object = &derived->base;
  volatile int i = 2;
  object->nested.inner[i] = 5;
  derived->base.nested.inner[0] = 6;
  __atomic_store_n(&object->nested.inner[1], 7, __ATOMIC_RELAXED);
  memcpy(object->nested.inner + i, at(1, 0), i * sizeof(owned));
  EXPECT_CALLS("owned(@10 13 5)owned(@10 11 6)owned(@10 12 7)owned_range(@10 13 2)");
  derived->extra = 6;
  EXPECT_CALLS("owned(@10 32 6)");
}

TEST(the_owner_is_looked_up_elsewhere) {
  struct derived *derived = at(0, 10 * sizeof(ref));
  derived->base.outside = at(0, 50 * sizeof(ref));
  derived->base.outside[1] = 5;
  EXPECT_CALLS("owned(@99 51 5)");

  struct object *several = at(0, 0);
  volatile int i = 1;
  memcpy(&several[i], several, sizeof *several);
  memmove(several, several + 1, 2 * sizeof *several);
  EXPECT_CALLS("owned_range(@22 22 22)owned_range(@99 0 44)");
}

void after_range(void *begin, size_t size) {
  record("after_range", NULL, begin, size / sizeof(ref));
}
