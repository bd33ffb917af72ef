/* SPDX-License-Identifier: MIT */
/* Takes cards in batches, from the backlog or by a sweep of the table, cleans them and
   visits them. */
#include "barrier/drain.h"

#include "base/fork.h"
#include "base/lock.h"
#include "cards/exposure.h"
#include "cards/settings.h"
#include "cards/table.h"
#include "cards/verify.h"
#include "queues/backlogs.h"
#include "queues/thread.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

/* One membarrier is paid for each batch. Smaller batches keep a waiting drain's delay short. */
enum { REFINE_BATCH_CARDS = 8192, SWEEP_BATCH_CARDS = 1024 };

/* Cards that one thread has taken and not yet visited. */
struct batch {
  struct batch *next;
  pthread_t owner;
  bool mutators_running;
  g1wb_card_visitor *visit;
  void *data;
  size_t visited;
  struct g1wb_buffer *buffers; /* from the backlog */
  struct g1wb_buffer swept;    /* from the table */
};

static struct batch *open_batches;
static unsigned waiting_for_refiners;
static bool refiners_stopped;
/* Counted, so that a sleeper notices g1wb_refine_stop even if g1wb_refine_resume comes before it
   wakes. */
static unsigned cancellations;

static int membarrier(int command) {
  return syscall(SYS_membarrier, command, 0, 0) == 0 ? 0 : errno;
}

/* Cleans each card. It drops an entry that is a repeat, or whose region has changed its
   kind since. */
static void clean_cards(struct g1wb_buffer *buffers) {
  for (struct g1wb_buffer *buffer = buffers; buffer; buffer = buffer->next)
    for (void **entry = buffer->entries + buffer->first; entry < buffer->entries + buffer->capacity;
         entry++) {
      if (g1wb_card_is_dirty(*entry) && !g1wb_card_is_young(*entry))
        g1wb_set_card(*entry, G1WB_CARD_CLEAN);
      else
        *entry = NULL;
    }
}

/* Under the lock. */
static void put_back(const struct g1wb_buffer *buffers) {
  for (const struct g1wb_buffer *buffer = buffers; buffer; buffer = buffer->next)
    for (size_t i = buffer->first; i < buffer->capacity; i++)
      if (buffer->entries[i])
        g1wb_set_card(buffer->entries[i], G1WB_CARD_DIRTY);
  g1wb_sweep_needed = true;
}

static void visit_cards(struct batch *batch, const struct g1wb_buffer *buffers) {
  size_t card_size = (size_t)1 << g1wb_layout.card_shift;
  for (const struct g1wb_buffer *buffer = buffers; buffer; buffer = buffer->next)
    for (size_t i = buffer->capacity; i-- > buffer->first;) {
      if (!buffer->entries[i])
        continue;
      char *begin = (char *)g1wb_card_begin(buffer->entries[i]);
      if (batch->visit)
        batch->visit(begin, begin + card_size, batch->data);
      if (g1wb_verify_known)
        g1wb_verify_record(begin, card_size);
      batch->visited++;
    }
}

/* Clean, fence every running mutator, then visit: invariant SEEN of docs/internals/soundness.md. */
static int process(struct batch *batch, struct g1wb_buffer *buffers) {
  clean_cards(buffers);
  int error = batch->mutators_running ? membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED) : 0;
  if (error) {
    g1wb_lock();
    put_back(buffers);
    g1wb_unlock();
    return error;
  }
  visit_cards(batch, buffers);
  return 0;
}

/* Takes the cards from the table itself, and allocates nothing. */
static int sweep(struct batch *batch) {
  struct g1wb_buffer *found = &batch->swept;
  uint8_t *card = g1wb_next_dirty_card(g1wb_card_table.cards);
  int error = 0;
  while (card && !error) {
    found->first = found->capacity;
    for (; card && found->first; card = g1wb_next_dirty_card(card + 1)) {
      found->entries[found->first - 1] = card;
      atomic_signal_fence(memory_order_release); /* a forked child reads up to `first` */
      found->first--;
    }
    error = process(batch, found);
  }
  return error;
}

static bool needs_sweep(void) {
  return g1wb_sweep_needed || g1wb_settings.queueless;
}

/* Under the lock. */
static void close_batch(struct batch *batch) {
  struct batch **link = &open_batches;
  while (*link != batch)
    link = &(*link)->next;
  *link = batch->next;
  g1wb_buffers_release(batch->buffers);
  g1wb_notify();
}

/* Under the lock. The batch's thread is gone, and may have cleaned cards without visiting them. */
static void abandon_batch(struct batch *batch) {
  put_back(batch->buffers);
  put_back(&batch->swept);
  close_batch(batch);
}

static void abandon_at_thread_exit(void *batch) {
  g1wb_lock();
  abandon_batch(batch);
  g1wb_unlock();
}

/* A visitor may be cancelled, or call pthread_exit. */
static int work_through(struct batch *batch, bool sweeping) {
  int error;
  pthread_cleanup_push(abandon_at_thread_exit, batch);
  error = sweeping ? sweep(batch) : process(batch, batch->buffers);
  pthread_cleanup_pop(false);
  return error;
}

/* Under the lock, which it lets go of meanwhile. Processes about `wanted` cards of the backlog, or
   all of the table if the queues are incomplete. */
static int run_batch(struct batch *batch, size_t wanted) {
  bool sweeping = atomic_exchange(&g1wb_sweep_needed, false) || g1wb_settings.queueless;
  void *swept_entries[SWEEP_BATCH_CARDS];
  batch->swept = (struct g1wb_buffer){
      .first = SWEEP_BATCH_CARDS, .capacity = SWEEP_BATCH_CARDS, .entries = swept_entries};
  /* A sweep drops the backlog without reading it. After a fork, the entry that a vanished thread
     was writing may be garbage. */
  if (sweeping)
    g1wb_buffers_release(g1wb_backlog_take(&g1wb_card_backlog, SIZE_MAX));
  batch->buffers = g1wb_backlog_take(&g1wb_card_backlog, wanted);
  batch->owner = pthread_self();
  batch->next = open_batches;
  open_batches = batch;

  g1wb_unlock();
  int error = work_through(batch, sweeping);
  g1wb_lock();

  close_batch(batch);
  batch->swept.entries = NULL;
  return error;
}

static bool others_hold_batches(void) {
  for (const struct batch *batch = open_batches; batch; batch = batch->next)
    if (!pthread_equal(batch->owner, pthread_self()))
      return true;
  return false;
}

void g1wb_wait_for_refiners(void) {
  waiting_for_refiners++;
  while (others_hold_batches())
    g1wb_wait();
  waiting_for_refiners--;
  g1wb_notify();
}

size_t g1wb_drain(g1wb_card_visitor *visit, void *data) {
  struct batch batch = {.visit = visit, .data = data};
  g1wb_log_exposed_cards();
  g1wb_lock();
  g1wb_wait_for_refiners();
  if (g1wb_has_heap()) {
    for (struct g1wb_thread *thread = g1wb_threads; thread; thread = thread->next)
      g1wb_queue_hand_over(&thread->cards, &g1wb_card_backlog);
    run_batch(&batch, SIZE_MAX);
  }
  g1wb_unlock();
  return batch.visited;
}

/* Refiners stand aside for a drain, which takes whatever they would have. */
static bool has_work(void) {
  for (const struct batch *batch = open_batches; batch; batch = batch->next)
    if (!batch->mutators_running)
      return false;
  return g1wb_has_heap() && !waiting_for_refiners && (g1wb_card_backlog.length || needs_sweep());
}

int g1wb_refine(g1wb_card_visitor *visit, void *data, size_t *visited) {
  struct batch batch = {.mutators_running = true, .visit = visit, .data = data};
  /* Registering again is cheap, and finds a refusal before any card is taken. */
  int error = membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
  g1wb_lock();
  if (!g1wb_has_heap())
    error = EINVAL;
  /* Counted beforehand, or busy mutators could keep the caller here for ever. */
  size_t batches = needs_sweep() ? 1 : g1wb_card_backlog.length / REFINE_BATCH_CARDS + 1;
  while (!error && batches-- && has_work())
    error = run_batch(&batch, REFINE_BATCH_CARDS);
  g1wb_unlock();
  if (visited)
    *visited = batch.visited;
  return error;
}

int g1wb_refine_wait(void) {
  g1wb_lock();
  unsigned earlier = cancellations;
  bool cancelled = !g1wb_has_heap() || refiners_stopped;
  while (!cancelled && !g1wb_settings.queueless && !has_work()) {
    g1wb_wait();
    cancelled = cancellations != earlier;
  }
  int error = cancelled ? ECANCELED : g1wb_settings.queueless ? ENOTSUP : 0;
  g1wb_unlock();
  return error;
}

void g1wb_set_refiners_stopped(bool stopped) {
  refiners_stopped = stopped;
  cancellations += stopped;
  g1wb_notify();
}

void g1wb_refine_stop(void) {
  g1wb_lock();
  g1wb_set_refiners_stopped(true);
  g1wb_unlock();
}

void g1wb_refine_resume(void) {
  g1wb_lock();
  g1wb_set_refiners_stopped(false);
  g1wb_unlock();
}

/* Logs again the cards that vanished threads had in hand. */
static void recover_cards(bool had_other_threads) {
  waiting_for_refiners = 0;
  for (struct batch *batch = open_batches, *next; batch; batch = next) {
    next = batch->next;
    if (!pthread_equal(batch->owner, pthread_self()))
      abandon_batch(batch);
  }
  /* A mutator may have been between dirtying a card and enqueueing it. */
  if (had_other_threads)
    g1wb_sweep_needed = true;
}

G1WB_AT_LOAD static void watch_forks(void) {
  static struct g1wb_fork_recovery recovery = {.recover = recover_cards};
  g1wb_recover_after_fork(&recovery);
}
