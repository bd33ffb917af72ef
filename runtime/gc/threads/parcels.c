/* SPDX-License-Identifier: MIT */
/* Keeps the list of parcels. */
#include "parcels.h"

#include "gc/common/memory.h"

struct parcel *parcels;
static struct pool pool;

struct parcel *add_parcel(struct parcel contents) {
  struct parcel *parcel = take_record(&pool, sizeof *parcel);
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
  give_record(&pool, parcel);
}

void drop_parcels(enum parcel_state state, pthread_t thread) {
  for (struct parcel *parcel; (parcel = find_parcel(state, thread));)
    drop_parcel(parcel);
}
