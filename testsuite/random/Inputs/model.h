/* SPDX-License-Identifier: MIT */
/* Which cards each collection must and may find logged, worked out from the model's writes alone.

   Must: the card has the first byte of an old slot that was written, has changed since the last
   collection, and points into another region of the heap. May: the card is old and was written. */
#ifndef MODEL_H
#define MODEL_H

#include "world.h"

struct verdicts {
  unsigned long required, missed, stray;
};
extern struct verdicts verdicts;

/* Before a run of the model, and before a run of its subject. */
void start_recording(void);
void start_checking(void);

/* The collector knows what these heap bytes hold now. */
void make_known(const char *begin, size_t size);

/* A collection: while recording it notes what is expected, and while checking it drains. Cards from
   `young` on are young. */
void settle_cards(const char *young);

typedef void slot_visitor(char *slot, int line);
void visit_slots(char *object, const struct layout *layout, slot_visitor *visit, int line);

#endif
