/* SPDX-License-Identifier: MIT */
/* The heap's life, and the counters that span it. */
#include "barrier/drain.h"
#include "barrier/marking.h"
#include "barrier/post.h"
#include "base/lock.h"
#include "cards/exposure.h"
#include "cards/settings.h"
#include "cards/table.h"
#include "cards/verify.h"
#include "queues/backlogs.h"
#include "queues/thread.h"

#include <errno.h>

enum { DEFAULT_BUFFER_ENTRIES = 256, MOST_BUFFER_ENTRIES = 1 << 20 };

static int create(const struct g1wb_config *config, const struct g1wb_settings *settings) {
  if (g1wb_has_heap())
    return EBUSY;
  int error = g1wb_table_create(config, settings->region_size, settings->card_size);
  if (error)
    return error;
  g1wb_settings = *settings;
  g1wb_buffers_configure(config->buffer_entries ? config->buffer_entries : DEFAULT_BUFFER_ENTRIES);
  /* A backlog with more entries than there are cards has stale ones, and a sweep is
     then cheaper. */
  g1wb_post_reset(g1wb_card_count());
  /* A value can be logged any number of times. Their backlog stops at the size of spill.c's bitmap,
     which takes the rest. */
  g1wb_backlog_reset(&g1wb_value_backlog, config->heap_size / 8 / sizeof(void *));
  g1wb_set_refiners_stopped(false);
  return 0;
}

int g1wb_init(const struct g1wb_config *config) {
  if (!config || config->buffer_entries > MOST_BUFFER_ENTRIES)
    return EINVAL;
  struct g1wb_settings settings;
  int error = g1wb_settings_read(&settings);
  if (error)
    return error;
  g1wb_lock();
  error = create(config, &settings);
  g1wb_unlock();
  return error;
}

void g1wb_shutdown(void) {
  g1wb_lock();
  g1wb_wait_for_refiners();
  if (g1wb_has_heap()) {
    g1wb_marking_end();
    for (struct g1wb_thread *thread = g1wb_threads; thread; thread = thread->next)
      g1wb_thread_flush(thread);
    g1wb_post_reset(0);
    g1wb_backlog_reset(&g1wb_value_backlog, 0);
    g1wb_buffers_configure(0);
    g1wb_verify_forget();
    g1wb_reset_exposure();
    g1wb_table_destroy();
    g1wb_set_refiners_stopped(true);
  }
  g1wb_unlock();
}

static uint64_t count(enum g1wb_counter counter) {
  switch (counter) {
  case G1WB_CARDS_LOGGED: {
    uint64_t cards = g1wb_card_backlog.entries_received;
    for (const struct g1wb_thread *thread = g1wb_threads; thread; thread = thread->next)
      cards += g1wb_queue_length(&thread->cards);
    return cards;
  }
  case G1WB_BUFFERS_HANDED_OVER:
    return g1wb_card_backlog.buffers_received + g1wb_value_backlog.buffers_received;
  case G1WB_SLOW_CALLS:
    return g1wb_card_backlog.slow_calls + g1wb_value_backlog.slow_calls;
  case G1WB_BACKLOG:
    return g1wb_card_backlog.length;
  case G1WB_TABLE_BYTES:
    return g1wb_layout.table_bytes;
  case G1WB_BUFFER_BYTES:
    return g1wb_buffer_bytes();
  }
  return 0;
}

uint64_t g1wb_read_counter(enum g1wb_counter counter) {
  g1wb_lock();
  uint64_t value = count(counter);
  g1wb_unlock();
  return value;
}
