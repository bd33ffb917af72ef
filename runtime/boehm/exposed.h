/* SPDX-License-Identifier: MIT */
/* The objects whose addresses a library has been given, and that it may write at any time. */
#ifndef G1WB_BOEHM_EXPOSED_H
#define G1WB_BOEHM_EXPOSED_H

#include <stdatomic.h>

/* For the object that ADDRESS lies in, if there is one, and for the rest of its life. It runs
   before calls of libc, so also in signal handlers, in libgc's callbacks and on threads that libgc
   does not know. It therefore takes no lock, and does not call malloc. */
__attribute__((visibility("default"))) void g1wb_boehm_expose(void *address);

extern atomic_bool g1wb_boehm_has_exposed;

/* For a new OBJECT, which may lie where an exposed one did. */
void g1wb_boehm_forget_exposure(void *object);

/* Under libgc's lock. */
void g1wb_boehm_scan_exposed(void);

#endif
