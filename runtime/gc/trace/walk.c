/* SPDX-License-Identifier: MIT */
/* A worker that finds the pile empty puts half of its stack there. A pause's walk is over when no
   worker is busy, since each looks at the pile after it has last added to it. */
#include "walk.h"

#include "gc/common/environment.h"

/* A worker looks at the pile and at `must_stop` after each batch, and a pause at the clock after
   each round. A pause does the first round alone, with no atomic operation: most need no more. */
enum { BATCH_BYTES = 8 << 10, ROUND_BYTES = 64 << 10 };

static struct walk *offered_walk;
static atomic_uint busy_count;

/* A tiny pause_goal makes them smaller. */
static size_t within_goal(size_t bytes) {
  return MIN(bytes, bytes_per_pause() / 4);
}

void begin_walk(struct walk *walk, enum generation generation) {
  *walk = (struct walk){.generation = generation,
                        .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                        .pile = generation == YOUNG ? heap.young_pile : heap.old_pile,
                        .waiters = walk->waiters};
}

struct worker *join_walk(struct walk *walk) {
  struct worker *worker = take_worker(walk);
  worker->visit = walk->generation == YOUNG ? reach_young : reach_old;
  return worker;
}

/* Cards come last, since the later marking looks at one, the more stores it has gathered. */
static void work_in_batches(struct worker *worker, size_t bytes) {
  struct walk *walk = worker->walk;
  size_t before = worker->tally.scanned_bytes, batch = within_goal(BATCH_BYTES);
  for (size_t done = 0; done < bytes && !walk->must_stop;
       done = worker->tally.scanned_bytes - before) {
    if (is_idle(worker) && !take_from_pile(worker) && !reach_from_cards(worker))
      return;
    drain(worker, MIN(bytes - done, batch));
    if (walk->is_shared && worker->top - worker->bottom > 1 && !has_work(walk))
      give_half(worker);
  }
}

void work(struct worker *worker, size_t bytes) {
  int held = g1wb_earlyret_hold(); /* `is_reference` may be compiled with earlyret=all */
  work_in_batches(worker, bytes);
  g1wb_earlyret_restore(held);
}

/* For a worker that has run out. False if the walk is over. */
static bool await_work(const struct walk *walk) {
  busy_count--;
  for (unsigned turn = 0; busy_count && !walk->must_stop; turn++) {
    if (has_work(walk)) {
      busy_count++;
      return true;
    }
    relax(turn);
  }
  return false;
}

static void help_with_walk(void) {
  struct worker *worker = join_walk(offered_walk);
  busy_count++;
  do
    work(worker, SIZE_MAX);
  while (await_work(worker->walk));
  release_worker(worker);
}

static bool has_more(const struct worker *worker) {
  return !is_idle(worker) || has_work(worker->walk);
}

/* Does a round, and sets `must_stop` if that was the last that LIMIT allows. */
static void work_within(struct worker *worker, struct limit *limit) {
  size_t before = worker->tally.scanned_bytes, round = within_goal(ROUND_BYTES);
  work(worker, limit->deadline ? round : MIN(round, MAX(limit->bytes, 1)));
  limit->bytes -= MIN(limit->bytes, worker->tally.scanned_bytes - before);
  if (!limit->bytes && nanoseconds() >= limit->deadline)
    worker->walk->must_stop = true;
}

static void work_with_crew(struct worker *worker, struct limit *limit) {
  struct walk *walk = offered_walk = worker->walk;
  walk->is_shared = true;
  busy_count = 1;
  offer_job(help_with_walk);
  do
    work_within(worker, limit);
  while (!walk->must_stop && (has_more(worker) || await_work(walk)));
  withdraw_job();
}

bool finish_walk(struct worker *worker, struct limit limit) {
  struct walk *walk = worker->walk;
  bool was_shared = walk->is_shared, may_have_missed = was_shared;
  while (!walk->must_stop) {
    walk->is_shared = false;
    if (!has_more(worker) && !(may_have_missed && wake_missed_waiters(worker)))
      break;
    work_within(worker, &limit);
    if (!walk->must_stop && has_more(worker) && may_share_walks()) {
      work_with_crew(worker, &limit);
      may_have_missed = true;
    }
  }
  walk->is_shared = was_shared;
  return !atomic_exchange(&walk->must_stop, false);
}
