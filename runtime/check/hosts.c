/* SPDX-License-Identifier: MIT */
/* The calls about a host that was built without the checker, and makes all the objects. */
#include "abi/entry-points.h"
#include "ages.h"
#include "judge.h"
#include "modules.h"
#include "run.h"
#include "summary.h"

void g1wb_check_entered(void *return_address, void *frame) {
  ENTERED_IF (!is_checked_code(return_address))
    begin_call(frame);
}

void g1wb_check_returning(void *return_address, void *frame) {
  if (is_checked_code(return_address))
    return;
  note_seen(&run->has_seen_epoch_end);
  if (runtime.has_barriers_inside) {
    note_seen(&run->has_seen_object);
    note_seen(&run->has_seen_store);
    note_seen(&run->has_seen_barrier);
  }
  end_epoch();
  ENTERED_IF (true)
    end_call(frame);
}

void g1wb_check_made(const void *value) {
  ENTERED_IF (true)
    note_made((uintptr_t)value, epoch->birth_stamp);
}

void g1wb_check_allocated(const void *object, const void *contents) {
  ENTERED_IF (true)
    note_allocated((uintptr_t)object, (uintptr_t)contents, epoch->birth_stamp);
}

void g1wb_check_taken(const void *value, const void *from) {
  ENTERED_IF (has_ages)
    note_taken((uintptr_t)value, (uintptr_t)from);
}

void g1wb_check_attached(const void *value, const void *owner) {
  ENTERED_IF (has_ages)
    note_attached((uintptr_t)value, (uintptr_t)owner, epoch->birth_stamp);
}

void g1wb_check_reused(const void *address, size_t size) {
  ENTERED_IF (address)
    forget_blocks_in(first_word(address), first_word((const char *)address + size));
}

void g1wb_check_filled_object(void *address, const void *slots, size_t count, const char *kind) {
  size_t size = (size_t)((const char *)slots - (char *)address) + count * sizeof(word);
  ENTERED_IF (count) {
    note_all_taken((uintptr_t)address, slots, count);
    struct block *object = block_from(address);
    if (object && object->is_object && has_extent(object, address, size)) {
      object->kind = kind;
      object->is_immortal = false;
      object->birth_stamp = start_of_call();
    } else if ((object = new_block(address, size))) {
      make_object(object, kind, start_of_call());
      watch_block(object);
      object->has_references = object->is_filled = true;
      for (size_t i = 0; i < count; i++)
        *shadow_of((const word *)slots + i) |= WRITTEN;
    } else {
      note_large_block();
    }
    if (!runtime.has_barriers_inside)
      note_seen(&run->has_seen_object);
  }
}
