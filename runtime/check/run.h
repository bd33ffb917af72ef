/* SPDX-License-Identifier: MIT */
/* A *run* is a checked process, its *leader*, with all checked processes that descend from it. Only
   the leader says what was not checked, so a suite's helper processes stay quiet. Under the command
   g1wb-check the run is *supervised*: the command leads it, and prints the findings too. */
#ifndef G1WB_CHECK_RUN_H
#define G1WB_CHECK_RUN_H

#include "options.h"

#include <pthread.h>

enum note_kind {
  FINDING, /* in a supervised run */
  REMARK,  /* on the finding before it */
  STOP,    /* a process had to stop checking */
  GAP      /* something else was not checked, or not used */
};

struct note {
  uint64_t key;
  enum note_kind kind;
  bool is_settled; /* in one process it was not so, or it has been printed */
  size_t count;    /* of stores, summed over the processes; 0 for a note that counts nothing */
  size_t size;     /* up to the next note */
  char text[];     /* followed by that of a finding's SARIF */
};

/* In memory that the processes share. */
extern INTERNAL struct run {
  char signature[32];
  pid_t leader;
  bool is_supervised;
  _Atomic bool has_ended, has_lost_notes;
  _Atomic bool has_seen_object, has_seen_store, has_seen_barrier, has_seen_epoch_end;
  _Atomic bool has_seen_barrier_for_reference;
  char objects[200]; /* from `struct g1wb_check_runtime` */
  _Atomic size_t finding_count;
  _Atomic size_t unfinished_count; /* of the processes that have loaded the checker */
  struct options options;          /* the leader's */
  pthread_mutex_t mutex;
  size_t notes_size;
  _Alignas(struct note) char notes[];
} * run;

/* Sets one of those flags. Only the first call writes, so processors can share its cache line. */
static inline void note_seen(_Atomic bool *flag) {
  if (!*flag)
    *flag = true;
}

/* Joins the run of the nearest ancestor that leads one, or else leads one. Reads the options. */
void join_run(void);
void lead_run(bool is_supervised);

/* Adds a note, or merges it with the one that has its key. SARIF may be empty. Says if it is new.
 */
bool add_note(struct note *note, const char *text, const char *sarif);

/* A GAP that is known by its TEXT, which this frees. */
void add_gap(char *text, bool is_settled);

/* Gives the next note of those kinds that is not settled, and settles it. Null at the end. */
const struct note *take_note(size_t *offset, enum note_kind first, enum note_kind last);

#endif
