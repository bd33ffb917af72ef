/* SPDX-License-Identifier: MIT */
/* The variables of the program and its libraries, as the dynamic loader knows them. */
#ifndef G1WB_GC_LOADED_H
#define G1WB_GC_LOADED_H

#include "gc/trace/reach.h"

/* In the child of a fork, a thread that is gone may have the lock of dl_iterate_phdr. */
extern INTERNAL bool is_loader_in_doubt;

/* The world is stopped. Every word of them is ambiguous. */
void reach_loaded_objects(struct worker *worker);

/* The bytes from this thread-local VARIABLE to the end of its library's. */
size_t rest_of_thread_locals(const void *variable);

#endif
