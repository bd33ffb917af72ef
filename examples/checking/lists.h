/* SPDX-License-Identifier: MIT */
/* A small runtime of numbers and lists, with a generational collector and barriers that are placed
   by hand. It knows nothing of g1wb. */
#ifndef LISTS_H
#define LISTS_H

#include <stdbool.h>
#include <stddef.h>

#define LISTS_VERSION 1

struct object {
  struct object *next_allocated;
  enum { NUMBER, LIST } type;
  bool is_old, is_remembered;
  long number;
  struct object **items; /* from malloc */
  size_t count;
};

/* Whatever must survive an allocation is reachable from here. */
extern struct object *roots[4];

/* Each may collect. */
struct object *new_number(long number);
struct object *new_list(void);

void append(struct object *list, struct object *item);
void set_item(struct object *list, size_t index, struct object *item);
void take_items(struct object *list, struct object *from);

void remember(struct object *owner);
#define WRITE_BARRIER(owner, value)                                                                \
  ((owner)->is_old && !(value)->is_old ? remember(owner) : (void)0)

#endif
