/* SPDX-License-Identifier: MIT */
/* Hands over a full buffer, and calls the program if too many entries are waiting. */
#include "barrier/slow-path.h"

#include "base/lock.h"
#include "cards/table.h"
#include "queues/backlogs.h"
#include "queues/thread.h"

#include <errno.h>

/* True during the callback, whose own stores may reach the slow path and must not call it again. */
static G1WB_THREAD_LOCAL bool relieving;

int g1wb_set_back_pressure(struct g1wb_backlog *backlog, struct g1wb_back_pressure pressure) {
  g1wb_lock();
  int error = g1wb_has_heap() ? 0 : EINVAL;
  if (!error)
    backlog->back_pressure = pressure;
  g1wb_unlock();
  return error;
}

/* The callback runs in the middle of a barrier. The code around that may have stored references
   that it has not logged yet, and GCC assumes that the barrier returns. So the callback must not be
   left by cancellation or by a forced return. */
static void relieve(const struct g1wb_back_pressure *pressure) {
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  int held = g1wb_earlyret_hold();
  relieving = true;
  pressure->relieve(pressure->data);
  relieving = false;
  g1wb_earlyret_restore(held);
  pthread_setcancelstate(cancel_state, NULL);
}

static struct g1wb_queue *own_queue_for(const struct g1wb_backlog *backlog) {
  struct g1wb_thread *thread = g1wb_thread_attach();
  if (!thread || thread->is_unbuffered)
    return NULL;
  return backlog == &g1wb_card_backlog ? &thread->cards : &thread->overwritten;
}

void g1wb_enqueue_slowly(struct g1wb_backlog *backlog, void *entry) {
  int saved_errno = errno;
  struct g1wb_queue *queue = own_queue_for(backlog);
  g1wb_lock();
  g1wb_queue_push(queue, backlog, entry);
  struct g1wb_back_pressure pressure = backlog->back_pressure;
  bool over_limit = backlog->length > pressure.limit;
  g1wb_unlock();

  if (over_limit && pressure.relieve && !relieving)
    relieve(&pressure);
  errno = saved_errno;
}
