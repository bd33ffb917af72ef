/* SPDX-License-Identifier: MIT */
/* What each thread has done since the collector could last run, and the lock. */
#ifndef G1WB_CHECK_EPOCH_H
#define G1WB_CHECK_EPOCH_H

#include "blocks.h"
#include "pair-set.h"
#include "stacks.h"

/* A reference was stored, and OWNER's barrier must run for it. */
struct obligation {
  struct handle owner, block;
  uint32_t index; /* of the word in its block, or SOMEWHERE */
  bool is_given;  /* the store was that of a pointer to the block */
  bool is_shared; /* then other owners have held the value, and its slot is not marked OPEN */
  uintptr_t value;
  site *site;
  struct stack *stack;
};
#define SOMEWHERE UINT32_MAX

/* In `credits` and `struct barrier`. */
enum { ANY_OWNER = 0, ANY_VALUE = 0 };

struct barrier {
  uint32_t owner; /* its number */
  uintptr_t value;
  void *return_address;
};

static inline bool covers(const struct barrier *barrier, const struct barrier *store) {
  return barrier->owner == store->owner &&
         (barrier->value == ANY_VALUE || barrier->value == store->value);
}

struct unlinked {
  struct handle block, owner;
};

enum { IDLE_BARRIERS = 64 };

struct epoch {
  /* Changes wherever new objects could become old. No two threads share a value. */
  uint64_t youth;

  /* Pairs of an owner's number and a value that needs no barrier there: it has had one, or the
     owner held it when the epoch began. */
  struct pair_set credits;

  VECTOR(struct obligation) obligations;
  size_t count_after_pruning;

  /* The blocks that have lost their last link from an owner. The first few have earned it credit.
   */
  VECTOR(struct unlinked) unlinked;
  size_t credited_count;

  /* These only explain findings. */
  struct barrier latest_store, latest_finding;
  struct barrier idle_barriers[IDLE_BARRIERS]; /* the latest that served no store, of any epoch */
  size_t idle_count;

  bool is_busy; /* it holds the lock, and may be running the description's callbacks */
  int saved_errno;

  /* From before a call of realloc until after it. */
  unsigned realloc_depth;
  void *reallocated;
};

extern INTERNAL _Thread_local struct epoch *current_epoch
    __attribute__((tls_model("initial-exec")));

/* Why the checker has given up, or null. */
extern INTERNAL const char *_Atomic stop_reason;

#define INTERRUPTED "a signal handler or a callback jumped out of the checker"

/* ON_THREAD_EXIT runs in each thread that ends. */
void start_epochs(void (*on_thread_exit)(void));

struct epoch *begin_first_epoch(void);

/* Null if there is nothing to do: the checker has stopped, or the call comes from its callbacks. */
static inline struct epoch *this_epoch(void) {
  struct epoch *epoch = current_epoch ? current_epoch : begin_first_epoch();
  return epoch->is_busy || stop_reason ? NULL : epoch;
}

/* The same, and takes the lock unless it is null. */
struct epoch *enter(void);
void leave(struct epoch *epoch);

bool has_credit(const struct epoch *epoch, const struct block *owner, uintptr_t value);

/* Marks its slot OPEN, if it has one. */
void mark_open(const struct obligation *obligation, bool is_open);

/* Clears OPEN in its slot's shadow, and lets go of its stack. */
void close_obligation(const struct obligation *obligation);

/* Leaves only the obligations that are still open, each once, in the order of owner and value. */
void prune_obligations(struct epoch *epoch);

#endif
