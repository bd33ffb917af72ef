/* SPDX-License-Identifier: MIT */
/* The exported names that only emitted code uses. */
#ifndef G1WB_ENTRY_POINTS_H
#define G1WB_ENTRY_POINTS_H

#include "abi.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* The runtime is compiled with hidden visibility, so this file decides what is exported. */
#pragma GCC visibility push(default)

#include <g1wb.h>

/* All zero while there is no heap, so that every slot fails the heap check. */
struct g1wb_card_table {
  uintptr_t heap_begin;
  size_t heap_size;
  uint8_t *cards;
  uintptr_t biased_cards;
};
extern struct g1wb_card_table g1wb_card_table;

#define G1WB_ASSERT_WORD(type, member, word)                                                       \
  _Static_assert(offsetof(type, member) == (word) * sizeof(void *), "abi.h places " #member)
G1WB_ASSERT_WORD(struct g1wb_card_table, heap_begin, G1WB_TABLE_HEAP_BEGIN);
G1WB_ASSERT_WORD(struct g1wb_card_table, heap_size, G1WB_TABLE_HEAP_SIZE);
G1WB_ASSERT_WORD(struct g1wb_card_table, cards, G1WB_TABLE_CARDS);
G1WB_ASSERT_WORD(struct g1wb_card_table, biased_cards, G1WB_TABLE_BIASED_CARDS);

/* Never null. Initial-exec, so that no access calls __tls_get_addr. */
#define G1WB_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
extern G1WB_THREAD_LOCAL struct g1wb_thread *g1wb_current_thread;

/* Nonzero between g1wb_marking_start and g1wb_marking_stop. */
extern _Atomic uintptr_t g1wb_marking_active;

/* How many threads have a pending request to return. */
extern _Atomic uintptr_t g1wb_pending_returns;

/* Steps 3 to 7 out of line, for code that should be small. */
void g1wb_post_slot(void *slot);

/* The barrier of each aligned word that the bytes touch. */
void g1wb_post_slots(void *begin, size_t size);

/* The pre-write barrier after its marking test. The slot may be misaligned. */
void g1wb_pre_slot(void *slot);

/* g1wb_pre_range for packed slots, which may begin at any byte. */
void g1wb_pre_packed(void *begin, size_t size);

/* Takes this thread's pending request if it is of one of these kinds, and says so. */
int g1wb_earlyret_take(unsigned kinds);

/* Each clears the request that was taken, and gives its value. */
void g1wb_earlyret_finish_void(void);
int64_t g1wb_earlyret_finish_int(void);
float g1wb_earlyret_finish_float(void);
double g1wb_earlyret_finish_double(void);
void *g1wb_earlyret_finish_ref(void);

/* A constructor of each instrumented shared object. Aborts if the object was loaded after
   g1wb_init and disagrees with its settings, since a constructor cannot fail. */
void g1wb_check_loaded_settings(void);

#pragma GCC visibility pop

#endif
