/* SPDX-License-Identifier: MIT */
/* The heap, its card table, and the queues of logged cards. */
#ifndef G1WB_CARDS_H
#define G1WB_CARDS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fill it with designated initialisers; 0 means the default. */
struct g1wb_config {
  void *heap;            /* one reservation, aligned to the region size */
  size_t heap_size;      /* a whole number of regions */
  size_t buffer_entries; /* cards in a queue buffer: 256 by default, 1048576 at most */
  size_t starts_young;   /* nonzero: every region starts young */
};

/* The sizes that the program was compiled for. They can be read before g1wb_init. */
size_t g1wb_region_size(void);
size_t g1wb_card_size(void);

/* By default every region starts old, with clean cards. No other thread may be storing references.
   EINVAL: a bad configuration. EBUSY: already initialised. ENOMEM: no room for the table.
   ENOEXEC: loaded objects disagree on a setting, which is named on stderr. If no object records
   its settings, it says so there, and takes the defaults. */
int g1wb_init(const struct g1wb_config *config);

/* Forgets the heap and all that was logged. No other thread may be storing references. */
void g1wb_shutdown(void);

/* Stores into young regions are never logged. EINVAL: not whole regions of the heap. */
int g1wb_set_young(void *begin, size_t size);

/* The regions' cards become clean; no other thread may be storing into them. EINVAL: not whole
   regions of the heap. */
int g1wb_set_old(void *begin, size_t size);

/* Gets the heap bytes of one card, which is clean again. It may store references, but it must not
   longjmp out, call g1wb_shutdown, or wait for a thread that drains. */
typedef void g1wb_card_visitor(void *begin, void *end, void *data);

/* Other mutators are stopped. Cleans and visits every logged card of every thread once, and
   returns the count. It first waits for refiners to finish the batches they hold. A null visitor
   discards the cards. */
size_t g1wb_drain(g1wb_card_visitor *visit, void *data);

/* Mutators and other refiners keep running. Cleans and visits the cards handed over so far,
   except those that a waiting or running drain will take.
   `visited` may be null. EINVAL: no heap. If the kernel refuses membarrier(2), returns its error,
   and the cards that were not visited stay logged. */
int g1wb_refine(g1wb_card_visitor *visit, void *data, size_t *visited);

/* Sleeps until g1wb_refine has work. ECANCELED: after g1wb_refine_stop, or g1wb_shutdown.
   ENOTSUP: under barrier=card, which hands nothing over. */
int g1wb_refine_wait(void);

/* Makes g1wb_refine_wait return ECANCELED, now and until g1wb_refine_resume or g1wb_init. */
void g1wb_refine_stop(void);
void g1wb_refine_resume(void);

/* Back-pressure: a mutator that finds more than `cards` cards waiting calls `relieve` from the
   barrier's slow path; null turns this off. It may refine or sleep, but not collect, and it shares
   data with the code that it interrupts only as another thread would. Cancellation and forced
   returns wait until it has returned. EINVAL: no heap. */
int g1wb_set_backlog_limit(size_t cards, void (*relieve)(void *data), void *data);

/* Hands over this thread's partly filled buffers. */
void g1wb_flush(void);

/* With 0, this thread hands over each entry at once, until it calls this with 1. That is slow, but
   the thread then need not be stopped for a drain. It is for one that waits in a system call, and
   may copy plain bytes into the heap. */
void g1wb_set_buffering(int on);

/* Logs every old card that the bytes touch, after a write that the compiler cannot see. */
void g1wb_post_range(void *begin, size_t size);

/* Heap bytes are *exposed* when a library without barriers is given their address, and may write
   there later. Each drain then visits their cards, until their region becomes young again. A
   handler is called instead, until g1wb_shutdown, by the thread that exposes them. It also gets
   G1WB_ROOTS memory that lies in the heap, which otherwise aborts the program. */
typedef void g1wb_exposure_handler(void *begin, size_t size);
void g1wb_set_exposure_handler(g1wb_exposure_handler *handler);

/* The barrier's slow path: hands over the full buffer, takes a new one and enqueues `card`, which
   is already dirty. `thread` is the caller's own record, or null. Keeps errno. */
struct g1wb_thread;
void g1_wb_post(uint8_t *card, struct g1wb_thread *thread);

#ifdef __cplusplus
}
#endif

#endif
