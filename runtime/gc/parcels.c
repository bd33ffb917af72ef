/* SPDX-License-Identifier: MIT */
/* Keeps the list of parcels. It is empty in a program whose threads pass no objects that way. */
#include "parcels.h"

#include <stdlib.h>

struct parcel *parcels;

struct parcel *add_parcel(struct parcel contents) {
  struct parcel *parcel = malloc(sizeof *parcel);
  if (!parcel)
    return NULL;
  *parcel = contents;
  parcel->next = parcels;
  return parcels = parcel;
}

struct parcel *find_parcel(enum parcel_state state, pthread_t thread) {
  struct parcel *parcel = parcels;
  while (parcel && (parcel->state != state || !pthread_equal(parcel->thread, thread)))
    parcel = parcel->next;
  return parcel;
}

void drop_parcel(struct parcel *parcel) {
  struct parcel **link = &parcels;
  while (*link != parcel)
    link = &(*link)->next;
  *link = parcel->next;
  free(parcel);
}

void drop_parcels(enum parcel_state state, pthread_t thread) {
  for (struct parcel *parcel; (parcel = find_parcel(state, thread));)
    drop_parcel(parcel);
}
