/* SPDX-License-Identifier: MIT */
/* Dirties the blocks of a range, and keeps a record of each thread's move. */
#include "ranges.h"

#include "unseen-writes.h"

#include <gc/gc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

/* Records are used again and never freed, so a collector can walk them at any moment. */
struct move {
  struct move *next;
  atomic_bool is_taken;
  void *volatile begin;
  volatile size_t size;
};

static _Atomic(struct move *) moves;
static _Thread_local struct move *own_move;
static pthread_key_t exit_key;
static bool has_exit_key;

static void give_back(void *move) {
  own_move = NULL;
  ((struct move *)move)->size = 0;
  ((struct move *)move)->is_taken = false;
}

static void create_exit_key(void) {
  has_exit_key = pthread_key_create(&exit_key, give_back) == 0;
}

static struct move *take_record(void) {
  struct move *move = moves;
  while (move && atomic_exchange(&move->is_taken, true))
    move = move->next;
  if (!move && (move = malloc(sizeof *move))) {
    *move = (struct move){.next = moves, .is_taken = true};
    while (!atomic_compare_exchange_weak(&moves, &move->next, move)) {
    }
  }
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_exit_key);
  if (!move)
    g1wb_boehm_distrust_barriers("malloc has failed");
  else if (has_exit_key)
    pthread_setspecific(exit_key, move);
  return move;
}

void g1wb_boehm_begin_move(void *begin, size_t size) {
  if (!own_move && !(own_move = take_record()))
    return;
  own_move->begin = begin;
  own_move->size = size;
}

void g1wb_boehm_dirty_range(void *begin, size_t size) {
  uintptr_t end = (uintptr_t)begin + size;
  for (uintptr_t byte = (uintptr_t)begin; byte < end; byte = (byte | (G1WB_BOEHM_BLOCK - 1)) + 1)
    GC_end_stubborn_change((void *)byte);
  if (own_move && own_move->begin == begin)
    own_move->size = 0;
}

void g1wb_boehm_scan_moves(void) {
  for (const struct move *move = moves; move; move = move->next)
    if (move->size)
      g1wb_boehm_scan_again(move->begin, move->size);
}
