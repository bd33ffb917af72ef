/* SPDX-License-Identifier: MIT */
/* A thread's result lives from its end until it is joined or detached. None of this may have the
   heap's lock, but the last. */
#ifndef G1WB_GC_RESULTS_H
#define G1WB_GC_RESULTS_H

#include "mutators.h"

/* At this thread's very end. */
void keep_own_result(void);

/* This thread has joined another. */
void receive_result(pthread_t thread, void *value);

/* Around pthread_detach. */
void begin_detaching(pthread_t thread);
void end_detaching(void);

/* This thread's stack is scanned now. */
void drop_received_parcels(void);

/* In the child of a fork. */
void forget_results(void);

#endif
