/* SPDX-License-Identifier: MIT */
/* Under barrier=hook: hooks that log what the G1 barriers would. Part of prelude.h. */
#include <g1wb.h>

G1WB_HOOK(default, before) static inline void before(void *slot, void *old) {
  expect_slot(slot);
  g1wb_keep_alive(old);
}

G1WB_HOOK(default, after) static inline void after(void *slot, void *value) {
  expect_slot(slot);
  if (value)
    g1wb_post_range(slot, 1);
}

/* A slot may begin at any byte, and a member of a union may cover only part of one. */
G1WB_HOOK(default, before_range) OPAQUE void before_range(char *begin, size_t size) {
  g1wb_pre_range(begin, size);
  for (size_t offset = 0; offset + sizeof(void *) <= size; offset++) {
    void *old;
    memcpy(&old, begin + offset, sizeof old);
    g1wb_keep_alive(old);
  }
}

G1WB_HOOK(default, after_range) static inline void after_range(void *begin, size_t size) {
  g1wb_post_range(begin, size);
}
