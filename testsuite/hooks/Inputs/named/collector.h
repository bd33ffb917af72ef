/* SPDX-License-Identifier: MIT */
/* The part of that runtime whose stores need no barrier. */
static inline void forward(struct list *list, value moved) {
  list->first = moved;
}
