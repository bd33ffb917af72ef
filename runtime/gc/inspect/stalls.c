/* SPDX-License-Identifier: MIT */
/* Each record goes back to the stall's start, but the total has no time twice. */
#include "stalls.h"

/* In nanoseconds. A page fault or an interrupt may take as long. */
enum { SHORTEST_STALL = 20000 };

void count_stall(struct pause_record *record) {
  uint64_t now = nanoseconds(), longest = counters[G1WB_GC_LONGEST_PAUSE_NANOSECONDS];
  record->start = stall.start;
  record->length = now - stall.start;
  add_to_counter(G1WB_GC_PAUSE_NANOSECONDS, now - stall.counted_until);
  add_to_counter(G1WB_GC_LONGEST_PAUSE_NANOSECONDS, MAX(record->length, longest) - longest);
  log_pause(record);
  stall.counted_until = now;
  stall.cause = NULL;
}

void excuse_stall(void) {
  stall.counted_until = nanoseconds();
}

void end_stall(void) {
  if (stall.start && stall.cause && nanoseconds() - stall.counted_until >= SHORTEST_STALL) {
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state); /* the log may be a file */
    lock_heap();
    count_stall(&(struct pause_record){
        .name = stall.cause, .used_before = used_bytes(), .used_after = used_bytes()});
    unlock_heap_and_stay_busy();
    pthread_setcancelstate(cancel_state, NULL);
  }
  forget_stall();
}
