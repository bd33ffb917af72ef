/* SPDX-License-Identifier: MIT */
/* The calls that a description makes, other than those about stores. */
#include "findings.h"
#include "judge.h"
#include "obligations.h"
#include "run.h"
#include "summary.h"

#include <errno.h>
#include <string.h>

int g1wb_check_start(const struct g1wb_check_runtime *given) {
  static _Atomic bool has_started;
  struct epoch *epoch = has_started ? NULL : enter();
  if (!epoch)
    return false;
  bool is_first = !has_started;
  if (is_first)
    runtime = *given;
  if (is_first && given->objects)
    snprintf(run->objects, sizeof run->objects, "%s", given->objects);
  has_started = true;
  leave(epoch);
  return is_first;
}

void g1wb_check_stop(const char *reason) {
  note_seen(&run->has_seen_epoch_end);
  end_epoch();
  stop_checking(reason);
}

void g1wb_check_warn(const char *text) {
  ENTERED_IF (true)
    add_gap(formatted("%s", text), false);
}

void g1wb_check_cancel_type_(int type) {
  struct epoch *epoch = this_epoch();
  if (epoch)
    epoch->is_cancelled_anywhere |= type == PTHREAD_CANCEL_ASYNCHRONOUS;
}

/* The runtime's allocator may have had the same block from malloc. */
static struct block *known_or_new_block(void *address, size_t size) {
  struct block *block = block_from(address);
  if (size > LARGEST_BLOCK)
    note_large_block();
  return block && !block->is_watched && !block->is_root && has_extent(block, address, size)
             ? block
             : new_block(address, size);
}

void g1wb_check_block(void *address, size_t size) {
  ENTERED_IF (address)
    known_or_new_block(address, size);
}

void g1wb_check_object(void *address, size_t size, const char *kind) {
  ENTERED_IF (address) {
    if ((uintptr_t)address % sizeof(word))
      die("the %s at %p is not aligned to a word", kind, address);
    struct block *object = known_or_new_block(address, size < sizeof(word) ? sizeof(word) : size);
    if (object) {
      make_object(object, kind ? kind : "object", epoch->birth_stamp);
      note_new_object(epoch, object);
      note_seen(&run->has_seen_object);
    }
  }
}

static void before_shrinking(struct epoch *epoch, void *address, size_t size) {
  struct block *block = block_from(address);
  if (block && size / sizeof(word) < block->length && !is_collecting())
    note_freed_words(epoch, block, size / sizeof(word));
}

static void after_resizing(void *result, void *address, size_t size) {
  struct block *block = block_from(result);
  if ((!result && size) || (block && has_extent(block, result, size)))
    return; /* it failed, or realloc has told of it already */
  if (size > LARGEST_BLOCK)
    note_large_block();
  if ((block = block_from(address)))
    move_block(block, result, size);
  else
    new_block(result, size);
}

void g1wb_check_freed(void *address) {
  ENTERED_IF (shadow_at((uintptr_t)address + sizeof(word) - 1)) {
    before_shrinking(epoch, address, 0);
    struct block *block = block_from(address);
    if (block)
      forget_block(block);
  }
}

void g1wb_check_resizing(void *address, size_t size) {
  ENTERED_IF (address)
    before_shrinking(epoch, address, size);
}

void g1wb_check_resized(void *result, void *address, size_t size) {
  /* With no result the call has failed, or has freed the block, which another thread may have. */
  ENTERED_IF (result)
    after_resizing(result, address, size);
}

/* The lock is held across realloc. Otherwise another thread could be given the old address before
   the block has moved here. */
void g1wb_check_before_realloc_(void *address, size_t size) {
  struct epoch *epoch = enter();
  if (epoch) {
    before_shrinking(epoch, address, size);
    epoch->reallocated = address;
    epoch->reallocated_size = size;
  }
  if (epoch || current_epoch->realloc_depth)
    current_epoch->realloc_depth++;
}

void g1wb_check_after_realloc_(void *result) {
  struct epoch *epoch = current_epoch;
  if (!epoch->realloc_depth || --epoch->realloc_depth)
    return;
  epoch->saved_errno = errno;
  struct block *stale = result != epoch->reallocated ? block_from(result) : NULL;
  if (stale)
    forget_block(stale);
  after_resizing(result, epoch->reallocated, epoch->reallocated_size);
  leave(epoch);
}

void g1wb_check_moved(void *(*new_address)(void *object)) {
  ENTERED_IF (true)
    move_objects(new_address);
}

void g1wb_check_root(const void *inside) {
  ENTERED_IF (shadow_at((uintptr_t)inside)) {
    struct block *block = block_at((uintptr_t)inside);
    if (block)
      make_root(block);
  }
}

void g1wb_check_immortal(const void *value) {
  ENTERED_IF (true) {
    struct block *object = block_from(value);
    if (object)
      object->is_immortal = true;
    else
      add_immortal_value((uintptr_t)value);
  }
}

void g1wb_check_root_variable(const void *variable, int is_root) {
  ENTERED_IF (true)
    set_root_variable(variable, is_root);
}

/* It touches only the thread's own record, so it needs no lock. */
static void note_barrier(const void *owner, uintptr_t value, void *return_address) {
  note_seen(&run->has_seen_barrier_for_reference);
  struct barrier barrier = {shadow_at((uintptr_t)owner) / FIRST_NUMBER, value, return_address};
  struct epoch *epoch = barrier.owner || !owner ? this_epoch() : NULL;
  if (!epoch)
    return;
  begin_work(epoch);
  add_pair(&epoch->exemptions, barrier.owner, value);
  end_work(epoch);
  if (!owner || covers(&barrier, &epoch->latest_store))
    return;
  epoch->unused_barriers[epoch->unused_count++ % UNUSED_BARRIERS] = barrier;
  if (covers(&barrier, &epoch->latest_finding) && enter()) {
    report_late_barrier(epoch, &barrier);
    leave(epoch);
  }
}

/* Where the host has the barriers, only its calls show that the program ran, and not its loading.
 */
static void count(_Atomic bool *flag) {
  if (!*flag && !runtime.has_barriers_inside)
    *flag = true;
}

void g1wb_check_barrier(const void *owner, const void *value) {
  count(&run->has_seen_barrier);
  if (is_reference((uintptr_t)value))
    note_barrier(owner, (uintptr_t)value, __builtin_return_address(0));
}

void g1wb_check_barrier_all(const void *owner) {
  count(&run->has_seen_barrier);
  if (owner)
    note_barrier(owner, ANY_VALUE, __builtin_return_address(0));
}

void g1wb_check_may_age(void) {
  struct epoch *epoch = this_epoch();
  if (epoch)
    epoch->birth_stamp++;
}

void g1wb_check_may_collect(void) {
  count(&run->has_seen_epoch_end);
  end_epoch();
}
