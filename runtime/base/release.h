/* SPDX-License-Identifier: MIT */
/* Releases share no binary interface, so a process may hold the code of only one. Each of these
   ends the process with a message if it finds another's. */
#ifndef G1WB_BASE_RELEASE_H
#define G1WB_BASE_RELEASE_H

/* Checks all that is loaded by now. It also runs by itself, when the library is loaded. */
void g1wb_refuse_other_releases(void);

/* Checks the RECORD of one unit, which is in the file that PLACE names. */
void g1wb_refuse_other_release(const char *record, const char *place);

#endif
