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

/* g1wb_post_range for code that may be a signal handler: it dirties the cards and queues none. */
void g1wb_post_unqueued(void *begin, size_t size);

/* The pre-write barrier after its marking test. The slot may be misaligned. */
void g1wb_pre_slot(void *slot);

/* g1wb_pre_range for packed slots, which may begin at any byte. */
void g1wb_pre_packed(void *begin, size_t size);

/* The same for bytes of unknown type, with a slot every `step` bytes. They may never have been
   initialised, so it logs only what looks like an address in the heap. */
void g1wb_pre_untyped(void *begin, size_t size, size_t step);

/* g1wb_current_thread, where GCC might read the thread pointer once for a whole function. A fibre
   that moves to another thread would then keep its old one. */
struct g1wb_thread *g1wb_this_thread(void);

/* In the place of qsort: see <g1wb/sort.h>. */
void g1wb_sort_begin(void *state, void *base, size_t count, size_t size, void *compare,
                     size_t has_argument, void *argument);
int g1wb_sort_plan(void *state, size_t *offset, size_t *length);
void g1wb_sort_move(void *state);

/* Takes this thread's pending request if it is of one of these kinds. Returns its ticket, or 0. */
uintptr_t g1wb_earlyret_claim(unsigned kinds);

/* On any thread: clears the request, and gives the bits of its value. */
uint64_t g1wb_earlyret_redeem(uintptr_t ticket);

/* From the first call to the second, no check in this thread takes a request. The second is given
   the result of the first. */
int g1wb_earlyret_hold(void);
void g1wb_earlyret_restore(int held);

/* For older objects: the same as claim and redeem, on one thread and with no ticket. */
int g1wb_earlyret_take(unsigned kinds);
void g1wb_earlyret_finish_void(void);
int64_t g1wb_earlyret_finish_int(void);
float g1wb_earlyret_finish_float(void);
double g1wb_earlyret_finish_double(void);
void *g1wb_earlyret_finish_ref(void);

/* A copy of the record that stripping the notes does not remove. An executable's units define this
   one, and each unit of a shared object announces its own from a constructor and a destructor.
   g1wb_unit_loaded aborts if the unit disagrees with the heap, since a constructor cannot fail. */
extern const char g1wb_linked_settings[] __attribute__((weak));
struct g1wb_unit {
  struct g1wb_unit *next;
  const char *record;
};
_Static_assert(sizeof(struct g1wb_unit) == G1WB_UNIT_WORDS * sizeof(void *), "abi.h sizes it");
void g1wb_unit_loaded(struct g1wb_unit *unit, const char *record);
void g1wb_unit_unloaded(struct g1wb_unit *unit);

/* For older shared objects: the same check, from their notes. */
void g1wb_check_loaded_settings(void);

#pragma GCC visibility pop

#endif
