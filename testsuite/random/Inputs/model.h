/* SPDX-License-Identifier: MIT */
/* Which cards each collection must and may find logged, worked out from the model's writes alone.

   Must: the card has the first byte of an old slot that was written, has changed since the last
   collection, and points into another region of the heap. May: the card is old and was written.

   With satb=on, a heap address that an old slot held at the last collection and has lost since must
   be logged too. */
#ifndef MODEL_H
#define MODEL_H

#include "world.h"

struct verdicts {
  unsigned long required, missed; /* cards, and overwritten values */
  unsigned long stray;            /* cards that were not written, and hooks called for no slot */
  unsigned long excused;          /* writes that got a warning instead */
};
extern struct verdicts verdicts;

/* Reads the numbers of the lines that have a warning. */
void read_warned_lines(const char *path);

/* Whether the subjects have the pre-write barrier. */
extern bool checks_values;

/* Before a run of the model, and before a run of its subject. */
void start_recording(void);
void start_checking(void);

/* The collector knows what these heap bytes hold now. */
void make_known(const char *begin, size_t size);

/* A collection: while recording it notes what is expected, and while checking it drains. Cards from
   `young` on are young. */
void settle_cards(const char *young);

/* The model has made or written a slot here. */
void declare_slot(char *slot);

typedef void slot_visitor(char *slot, int line);
void visit_slots(char *object, const struct layout *layout, slot_visitor *visit, int line);

#endif
