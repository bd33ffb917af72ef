/* SPDX-License-Identifier: MIT */
/* Numbers the places in the program's source. This needs the heap's lock. */
#ifndef G1WB_GC_SITES_H
#define G1WB_GC_SITES_H

#include "store-log.h"

/* 0 if it has no file. */
uint32_t number_site(struct site site);

/* Its file is null if that is not known, or if its library has been unloaded. */
struct site site_numbered(uint32_t number);

/* Such as "a struct node from list.c:12", in BUFFER. */
enum { DESCRIPTION_SIZE = 600 };
const char *describe_object(char *buffer, unsigned layout, uint32_t site);

#endif
