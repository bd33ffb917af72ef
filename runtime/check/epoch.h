/* SPDX-License-Identifier: MIT */
/* Each thread's *epoch*: what it has done since the collector could last run. Also the lock. */
#ifndef G1WB_CHECK_EPOCH_H
#define G1WB_CHECK_EPOCH_H

#include "blocks.h"
#include "pair-set.h"
#include "stacks.h"

#include <pthread.h>
#include <sys/single_threaded.h>

/* A reference was stored, and OWNER's barrier must run for it. */
struct obligation {
  struct handle owner, block;
  uint32_t index;  /* of the word in its block, or SOMEWHERE */
  bool is_given;   /* by `owner->items = block`, where the block held the value already */
  bool is_shared;  /* is_given, and the block has other owners, so the slot is not marked OPEN */
  bool is_suspect; /* the search found no excuse for it */
  uintptr_t value;
  site *site;
  struct stack *stack;
};
#define SOMEWHERE UINT32_MAX

/* Wildcards, in `exemptions` and `struct barrier`. */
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

/* The obligations of one owner for one value. */
struct suspect {
  uintptr_t value;
  struct obligation *obligations;
  size_t count;
  size_t visits; /* by `trace` */
  bool is_held;  /* by a slot that is not OPEN */
};

enum { UNUSED_BARRIERS = 64 };

struct epoch {
  /* An object with this stamp is still new, and needs no barrier. It changes wherever new objects
     could become old. No two threads share a value. */
  uint64_t birth_stamp;

  /* Pairs of an owner's number and a value that needs no barrier in that owner: it has had one, or
     the owner held it already, as in `v = t->a; t->a = NULL; t->b = v;`. */
  struct pair_set exemptions;

  VECTOR(struct obligation) obligations;
  size_t count_after_pruning;

  /* The blocks that have lost their last link from an owner, as by `t->items = bigger`. The owner
     held their values, so copying those back needs no barrier. The first `exempted_count` of the
     blocks have had their values added to `exemptions`. */
  VECTOR(struct unlinked) unlinked;
  size_t exempted_count;

  /* These only explain findings. */
  struct barrier latest_store, latest_finding;
  struct barrier unused_barriers[UNUSED_BARRIERS]; /* the latest that matched no store */
  size_t unused_count;
  uint64_t latest_finding_key;

  VECTOR(struct suspect) suspects; /* of the owner that is being judged */
  size_t searched_words;

  bool is_busy; /* it is inside the checker, which may be running the description's callbacks */
  bool has_lock;
  bool is_cancelled_anywhere; /* by PTHREAD_CANCEL_ASYNCHRONOUS */
  int *errno_place, saved_errno, cancel_type;

  /* From before a call of realloc until after it. */
  unsigned realloc_depth;
  void *reallocated;
  size_t reallocated_size;
};

extern INTERNAL _Thread_local struct epoch *current_epoch
    __attribute__((tls_model("initial-exec")));

extern INTERNAL _Atomic bool has_stopped;

/* Gives up for good, which makes the run fail. */
void stop_checking(const char *reason);

#define INTERRUPTED "a signal handler or a callback jumped out of the checker"

/* ON_THREAD_EXIT runs in each thread that ends. */
void start_epochs(void (*on_thread_exit)(void));

struct epoch *begin_first_epoch(void);

/* Null if there is nothing to do: the checker has stopped, or the call comes from its callbacks. */
static inline struct epoch *this_epoch(void) {
  struct epoch *epoch = current_epoch ? current_epoch : begin_first_epoch();
  return epoch->is_busy || has_stopped ? NULL : epoch;
}

/* hold_cancellation would not do: glibc obeys a signal that is already on its way. */
static inline void begin_work(struct epoch *epoch) {
  if (epoch->is_cancelled_anywhere)
    pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &epoch->cancel_type);
  epoch->is_busy = true;
}

static inline void end_work(struct epoch *epoch) {
  epoch->is_busy = false;
  if (epoch->is_cancelled_anywhere)
    pthread_setcanceltype(epoch->cancel_type, NULL);
}

extern INTERNAL pthread_mutex_t checker_mutex;

static inline void take_lock(struct epoch *epoch) {
  if (!__libc_single_threaded) {
    pthread_mutex_lock(&checker_mutex);
    epoch->has_lock = true;
  }
}

static inline void drop_lock(struct epoch *epoch) {
  if (epoch->has_lock) {
    epoch->has_lock = false;
    pthread_mutex_unlock(&checker_mutex);
  }
}

/* this_epoch, and takes the lock unless that is null. */
static inline struct epoch *enter(void) {
  struct epoch *epoch = this_epoch();
  if (epoch) {
    begin_work(epoch);
    epoch->saved_errno = *epoch->errno_place;
    take_lock(epoch);
  }
  return epoch;
}

static inline void leave(struct epoch *epoch) {
  drop_lock(epoch);
  *epoch->errno_place = epoch->saved_errno;
  end_work(epoch);
}

/* Runs the next statement under the lock, with `epoch` set, if CONDITION holds and `enter`
 * succeeds. */
#define ENTERED_IF(condition)                                                                      \
  for (struct epoch *epoch = (condition) ? enter() : NULL; epoch; leave(epoch), epoch = NULL)

bool is_exempt(const struct epoch *epoch, const struct block *owner, uintptr_t value);

/* Marks its slot OPEN, if it has one. */
void mark_open(const struct obligation *obligation, bool is_open);

/* Clears OPEN in its slot's shadow, and lets go of its stack. */
void close_obligation(const struct obligation *obligation);

/* Leaves only the obligations that are still open, each once, in the order of owner and value. */
void prune_obligations(struct epoch *epoch);

#endif
