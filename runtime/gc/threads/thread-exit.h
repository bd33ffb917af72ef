/* SPDX-License-Identifier: MIT */
/* The last moment of a thread, and the result that it leaves. Both work for any thread, however it
   was made and however the program was linked. */
#ifndef G1WB_GC_THREAD_EXIT_H
#define G1WB_GC_THREAD_EXIT_H

#include "gc/common/state.h"

#include <pthread.h>

/* A thread that has called arm_exit_hook calls HOOK after the destructors of its other keys. Both
   give 0 or an errno value. */
int create_exit_hook(void (*hook)(void));
int arm_exit_hook(void);

/* Finds out where glibc keeps a thread's result. The first call makes a thread and joins it. */
void locate_results(void);

/* What THREAD has returned or given to pthread_exit. Before that it is any word. */
void *result_of(pthread_t thread);

#endif
