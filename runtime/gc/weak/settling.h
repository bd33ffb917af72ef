/* SPDX-License-Identifier: MIT */
/* What a collection does with the watches. The world is stopped. */
#ifndef G1WB_GC_SETTLING_H
#define G1WB_GC_SETTLING_H

#include "watches.h"

/* Has the worker reach the data of this GENERATION's finalizers, when it reaches their objects. */
void reach_data_of_finalizers(struct worker *worker, enum generation generation);

/* Its object and its data. */
void reach_finalizer(struct worker *worker, struct watch *watch);

/* Moves a finalizer to DUE, or to those that wait until the program asks. */
void make_due(struct watch *watch, struct watch **due);

/* The worker has reached all that is reachable in its generation. Clears the other objects' weak
   references and ephemerons, makes their finalizers due, and has it reach their objects. With
   IS_CERTAIN it has seen the whole heap at one moment. Says whether any of them had a finalizer. */
bool settle_unreachable(struct worker *worker, struct watch **due, bool is_certain);

/* After those have been scanned. Lets go of the dead, and has the other watches follow their
   objects. */
void settle_survivors(struct worker *worker);

/* When objects of the generation FROM have become, or are to be taken for, the other. */
void refile_watches(enum generation from);

#endif
