/* SPDX-License-Identifier: MIT */
/* Store, enqueue and refine for one card, where each mutator has a store buffer (total store
   order). Refiners write straight to memory, as if they had an ordinary fence after each store;
   -DWITHOUT_MEMBARRIER shows that this is not enough. docs/internals/soundness.md names the invariants. */

#define MUTATORS 2
#define REFINERS 2
#define STORES 2 /* by each mutator, to its own slot on the card */

mtype = { SLOT, CARD };
#define DIRTY 0
#define CLEAN 255

chan store_buffer[MUTATORS] = [2 * STORES] of { mtype, byte };
byte slot[MUTATORS];
byte card = CLEAN;
byte buffered_dirtyings[MUTATORS];
byte queued[MUTATORS]; /* entries for the card in a thread's own buffer */
byte backlog;          /* those handed over */
byte seen[MUTATORS];   /* the newest value that a visitor has read */
byte mutators_running = MUTATORS;
byte batches_held;

inline commit_oldest_store(thread) {
  store_buffer[thread] ? place, value;
  if
  :: place == SLOT -> slot[thread] = value
  :: place == CARD -> card = value; buffered_dirtyings[thread]--
  fi;
  place = 0;
  value = 0
}

inline fence(thread) {
  atomic {
    do
    :: nempty(store_buffer[thread]) -> commit_oldest_store(thread)
    :: empty(store_buffer[thread]) -> break
    od
  }
}

proctype memory(byte thread) {
  mtype place;
  byte value;
end:
  do
  :: atomic { nempty(store_buffer[thread]) -> commit_oldest_store(thread) }
  od
}

proctype mutator(byte me) {
  mtype place;
  byte value, stores;
  do
  :: stores < STORES ->
    atomic { stores++; store_buffer[me] ! SLOT, stores };
    if /* step 4: a load sees the thread's own buffered store first */
    :: buffered_dirtyings[me] > 0 || card == DIRTY
    :: else ->
      atomic { store_buffer[me] ! CARD, DIRTY; buffered_dirtyings[me]++ }; /* step 5 */
      queued[me]++                                                         /* step 6 */
    fi
  :: queued[me] > 0 -> /* step 7 or g1wb_flush, whose lock is a fence */
    atomic { fence(me); backlog = backlog + queued[me]; queued[me] = 0 }
  :: stores == STORES -> break
  od;
  atomic { fence(me); mutators_running-- } /* a safepoint */
}

proctype refiner() {
  mtype place;
  byte value, i;
end:
  do
  :: atomic { backlog > 0 -> backlog--; batches_held++ };
    if
    :: card == DIRTY ->
      card = CLEAN;
#ifndef WITHOUT_MEMBARRIER
      for (i : 0 .. MUTATORS - 1) { /* it reaches each thread at another moment */
        fence(i)
      }
#endif
      for (i : 0 .. MUTATORS - 1) {
        seen[i] = slot[i]
      }
    :: else /* a stale entry */
    fi;
    atomic { i = 0; batches_held-- }
  od
}

init {
  byte i, entries;
  atomic {
    for (i : 0 .. MUTATORS - 1) {
      run mutator(i);
      run memory(i)
    }
    for (i : 1 .. REFINERS) {
      run refiner()
    }
  }
  atomic { /* what a drain would find */
    mutators_running == 0 && batches_held == 0;
    entries = backlog;
    for (i : 0 .. MUTATORS - 1) {
      entries = entries + queued[i]
    }
    assert(card == CLEAN || entries > 0); /* LOGGED */
    for (i : 0 .. MUTATORS - 1) {
      assert(card == DIRTY || seen[i] == STORES) /* SEEN */
    }
  }
}
