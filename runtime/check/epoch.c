/* SPDX-License-Identifier: MIT */
/* A record for each thread, and the test of whether an obligation is still open. */
#include "epoch.h"

#include "summary.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

_Thread_local struct epoch *current_epoch;
_Atomic bool has_stopped;

pthread_mutex_t checker_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t exit_key;
static void (*before_thread_exit)(void);

void stop_checking(const char *reason) {
  if (!atomic_exchange(&has_stopped, true))
    note_stop(reason);
}

static void end_thread(void *data) {
  struct epoch *epoch = data;
  before_thread_exit();
  drop_lock(epoch);
  free(epoch->suspects.items);
  free(epoch->obligations.items);
  free(epoch->unlinked.items);
  free(epoch->exemptions.places);
  free(epoch);
  current_epoch = NULL;
}

static void lock(void) {
  pthread_mutex_lock(&checker_mutex);
}

static void unlock(void) {
  pthread_mutex_unlock(&checker_mutex);
}

void start_epochs(void (*on_thread_exit)(void)) {
  before_thread_exit = on_thread_exit;
  if (pthread_key_create(&exit_key, end_thread) || pthread_atfork(lock, unlock, unlock))
    die("cannot follow threads: the process has no keys or memory left");
}

struct epoch *begin_first_epoch(void) {
  static atomic_uint thread_count;
  /* The program's own calloc may be instrumented. */
  static struct epoch beginning = {.is_busy = true};
  current_epoch = &beginning;
  int saved_errno = errno;
  struct epoch *epoch = or_die(calloc(1, sizeof *epoch));
  epoch->birth_stamp = (uint64_t)++thread_count << 44;
  epoch->errno_place = &errno;
  pthread_setspecific(exit_key, epoch);
  errno = saved_errno;
  return current_epoch = epoch;
}

bool is_exempt(const struct epoch *epoch, const struct block *owner, uintptr_t value) {
  return has_pair(&epoch->exemptions, number_of(owner), value) ||
         has_pair(&epoch->exemptions, number_of(owner), ANY_VALUE) ||
         has_pair(&epoch->exemptions, ANY_OWNER, value);
}

/* Null if it has none, or no longer. */
static const word *slot_of(const struct obligation *obligation) {
  const struct block *block = resolve(obligation->block);
  return block && obligation->index < block->length ? block->begin + obligation->index : NULL;
}

void mark_open(const struct obligation *obligation, bool is_open) {
  const word *slot = slot_of(obligation);
  if (slot)
    *shadow_of(slot) = (*shadow_of(slot) & ~(shadow)OPEN) | (is_open ? OPEN : 0);
}

void close_obligation(const struct obligation *obligation) {
  if (!obligation->is_shared)
    mark_open(obligation, false);
  drop_stack(obligation->stack);
}

/* *MAPPED is a block that need not be asked about again. */
static bool is_open(const struct epoch *epoch, const struct obligation *obligation,
                    const struct block **mapped) {
  const struct block *owner = resolve(obligation->owner), *block = resolve(obligation->block);
  if (!owner || !block || owner->is_root || block->is_root ||
      is_exempt(epoch, owner, obligation->value))
    return false;
  const word *slot = slot_of(obligation);
  if (!slot || (block != *mapped && !is_mapped(block)))
    return obligation->index == SOMEWHERE;
  *mapped = block;
  return *slot == obligation->value;
}

static int by_owner_and_value(const void *left_item, const void *right_item) {
  const struct obligation *left = left_item, *right = right_item;
#define COMPARE(member)                                                                            \
  if (left->member != right->member)                                                               \
  return left->member < right->member ? -1 : 1
  COMPARE(owner.number);
  COMPARE(value);
  COMPARE(block.number);
  COMPARE(index);
#undef COMPARE
  return 0;
}

void prune_obligations(struct epoch *epoch) {
  struct obligation *items = epoch->obligations.items;
  size_t open_count = 0, count = 0;
  const struct block *mapped = NULL;
  for (size_t i = 0; i < epoch->obligations.count; i++)
    if (is_open(epoch, &items[i], &mapped))
      items[open_count++] = items[i];
    else
      close_obligation(&items[i]);
  if (open_count > 1)
    qsort(items, open_count, sizeof *items, by_owner_and_value);
  for (size_t i = 0; i < open_count; i++)
    if (i + 1 < open_count && by_owner_and_value(&items[i], &items[i + 1]) == 0)
      drop_stack(items[i].stack);
    else
      items[count++] = items[i];
  /* A closed obligation may have had the same slot. */
  for (size_t i = 0; i < count; i++)
    if (!items[i].is_shared)
      mark_open(&items[i], true);
  epoch->obligations.count = epoch->count_after_pruning = count;
}
