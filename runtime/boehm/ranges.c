/* SPDX-License-Identifier: MIT */
/* Dirties the blocks of a range, and keeps a record of each thread's moves. All of it may run in a
   signal handler. */
#include "ranges.h"

#include "exposed.h"
#include "unseen-writes.h"

#include <gc/gc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

/* sscanf may be given several slots, and a comparison function may call memmove. */
enum { MOST_MOVES = 4 };

struct move {
  void *volatile begin; /* null if this is unused */
  volatile size_t size;
};

/* Records are used again and never freed, so a collector can walk them at any moment. */
struct record {
  struct record *next;
  atomic_bool is_taken;
  struct move moves[MOST_MOVES];
};

static _Atomic(struct record *) records;
static _Thread_local struct record *own_record;
static pthread_key_t exit_key;
static bool has_exit_key;

static void give_back(void *record) {
  own_record = NULL;
  for (size_t i = 0; i < MOST_MOVES; i++)
    ((struct record *)record)->moves[i].begin = NULL;
  ((struct record *)record)->is_taken = false;
}

void g1wb_boehm_prepare_moves(void) {
  has_exit_key = pthread_key_create(&exit_key, give_back) == 0;
}

static struct record *take_record(void) {
  struct record *record = records;
  while (record && atomic_exchange(&record->is_taken, true))
    record = record->next;
  if (!record) {
    record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (record == MAP_FAILED)
      return NULL;
    record->is_taken = true;
    while (!atomic_compare_exchange_weak(&records, &record->next, record)) {
    }
  }
  if (has_exit_key)
    pthread_setspecific(exit_key, record);
  return record;
}

static struct move *find_move(const void *begin) {
  for (size_t i = 0; own_record && i < MOST_MOVES; i++)
    if (own_record->moves[i].begin == begin)
      return &own_record->moves[i];
  return NULL;
}

void g1wb_boehm_begin_move(void *begin, size_t size) {
  if (!own_record && !(own_record = take_record())) {
    g1wb_boehm_expose(begin);
    return;
  }
  struct move *move = find_move(NULL);
  if (!move) { /* longjmp may have left the first one for good */
    move = &own_record->moves[0];
    g1wb_boehm_expose(move->begin);
  }
  move->begin = begin;
  move->size = size;
}

void g1wb_boehm_dirty_range(void *begin, size_t size) {
  uintptr_t end = (uintptr_t)begin + size;
  for (uintptr_t byte = (uintptr_t)begin; byte < end; byte = (byte | (G1WB_BOEHM_BLOCK - 1)) + 1)
    GC_end_stubborn_change((void *)byte);
  struct move *move = find_move(begin);
  if (move)
    move->begin = NULL;
}

void g1wb_boehm_scan_moves(void) {
  for (const struct record *record = records; record; record = record->next)
    for (size_t i = 0; i < MOST_MOVES; i++)
      g1wb_boehm_scan_again(record->moves[i].begin, record->moves[i].size);
}
