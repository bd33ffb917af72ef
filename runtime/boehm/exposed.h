/* SPDX-License-Identifier: MIT */
/* The objects whose addresses a library has been given, and that it may write at any time. */
#ifndef G1WB_BOEHM_EXPOSED_H
#define G1WB_BOEHM_EXPOSED_H

/* For the object that ADDRESS lies in, if there is one, and for the rest of its life. */
__attribute__((visibility("default"))) void g1wb_boehm_expose(void *address);

/* Under libgc's lock. */
void g1wb_boehm_scan_exposed(void);

#endif
