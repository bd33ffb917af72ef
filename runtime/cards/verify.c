/* SPDX-License-Identifier: MIT */
/* The verifier: finds references in the heap that were written with no barrier. */
#include "cards/verify.h"

#include "cards/exposure.h"
#include "cards/settings.h"
#include "cards/table.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

char *g1wb_verify_known;

void g1wb_verify_record(const void *begin, size_t size) {
  memcpy(g1wb_verify_known + ((uintptr_t)begin - g1wb_card_table.heap_begin), begin, size);
}

void g1wb_verify_forget(void) {
  if (g1wb_verify_known)
    munmap(g1wb_verify_known, g1wb_card_table.heap_size);
  g1wb_verify_known = NULL;
}

int g1wb_verify_accept(void *begin, size_t size) {
  if (!g1wb_range_in_heap(begin, size))
    return EINVAL;
  if (!g1wb_verify_known) {
    void *copy = mmap(NULL, g1wb_card_table.heap_size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (copy == MAP_FAILED)
      return ENOMEM;
    g1wb_verify_known = copy;
  }
  g1wb_verify_record(begin, size);
  return 0;
}

static bool is_unlogged_reference(uintptr_t slot) {
  if (g1wb_card_is_dirty(g1wb_card_of(slot)))
    return false;
  uintptr_t value;
  memcpy(&value, (void *)slot, sizeof value);
  uintptr_t mask = g1wb_settings.region_mask;
  if (!g1wb_in_heap(value) || (mask && !((value ^ slot) & mask)))
    return false;
  return !g1wb_verify_known ||
         memcmp(g1wb_verify_known + (slot - g1wb_card_table.heap_begin), &value, sizeof value) != 0;
}

int g1wb_verify(void *begin, size_t size, void **slot) {
  if (!g1wb_range_in_heap(begin, size))
    return EINVAL;
  g1wb_log_exposed_cards();
  uintptr_t end = (uintptr_t)begin + size;
  uintptr_t word = ((uintptr_t)begin + sizeof(void *) - 1) & -sizeof(void *);
  for (; word + sizeof(void *) <= end; word += sizeof(void *))
    if (is_unlogged_reference(word)) {
      if (slot)
        *slot = (void *)word;
      return EFAULT;
    }
  return 0;
}
