/* SPDX-License-Identifier: MIT */
/* The sort that the plugin puts in the place of qsort; not for programs to call. It is a header
   because programs with hooks need not link the runtime, and is C89 because they may be.

   It is a stable merge sort in place, and allocates nothing, so longjmp may leave it. "plan" only
   compares, and "move" only moves, so the caller can put a barrier between the two. */
#ifndef G1WB_SORT_H
#define G1WB_SORT_H

#ifndef G1WB_SORT_FUNCTION_
#pragma GCC system_header
#define G1WB_SORT_FUNCTION_ __attribute__((g1wb_no_barrier, g1wb_no_earlyret)) static __inline__
#endif

typedef __SIZE_TYPE__ g1wb_size_;
typedef g1wb_size_ __attribute__((__may_alias__)) g1wb_word_;

/* This many elements are ordered by their indexes, and then moved once. */
enum { G1WB_SORT_BLOCK_ = 256 };

/* Two sorted runs, side by side. */
struct __attribute__((__may_alias__)) g1wb_runs_ {
  g1wb_size_ begin, middle, end;
};

struct __attribute__((__may_alias__)) g1wb_sort_ {
  char *base;
  g1wb_size_ count, size;
  void (*compare)(void);
  g1wb_size_ has_argument;
  void *argument;
  g1wb_size_ width, next; /* of the runs that this pass makes, and where the next one begins */
  /* What is planned: with no middle, `order` is applied; else the two runs change places. */
  struct g1wb_runs_ move;
  /* Merges that are left. Each is at most half of the one before it. */
  g1wb_size_ depth;
  struct g1wb_runs_ merges[8 * sizeof(g1wb_size_) - 6];
  unsigned char order[G1WB_SORT_BLOCK_], scratch[G1WB_SORT_BLOCK_];
};

G1WB_SORT_FUNCTION_ int g1wb_sort_compare_(const struct g1wb_sort_ *sort, g1wb_size_ left,
                                           g1wb_size_ right) {
  const void *a = sort->base + left * sort->size, *b = sort->base + right * sort->size;
  if (sort->has_argument)
    return ((int (*)(const void *, const void *, void *))sort->compare)(a, b, sort->argument);
  return ((int (*)(const void *, const void *))sort->compare)(a, b);
}

/* Merges two runs of `order`, whose indexes count from the element FIRST. */
G1WB_SORT_FUNCTION_ void g1wb_sort_merge_order_(struct g1wb_sort_ *sort, g1wb_size_ first,
                                                g1wb_size_ begin, g1wb_size_ middle,
                                                g1wb_size_ end) {
  g1wb_size_ left, right = middle, to = begin;
  for (left = begin; left < middle; left++)
    sort->scratch[left] = sort->order[left];
  for (left = begin; left < middle; to++)
    if (right < end &&
        g1wb_sort_compare_(sort, first + sort->scratch[left], first + sort->order[right]) > 0)
      sort->order[to] = sort->order[right++];
    else
      sort->order[to] = sort->scratch[left++];
}

/* Plans to sort a block, or to merge its two runs if it has a middle. */
G1WB_SORT_FUNCTION_ void g1wb_sort_plan_block_(struct g1wb_sort_ *sort, struct g1wb_runs_ block) {
  g1wb_size_ count = block.end - block.begin, width, i;
  for (i = 0; i < count; i++)
    sort->order[i] = (unsigned char)i;
  if (block.middle)
    g1wb_sort_merge_order_(sort, block.begin, 0, block.middle - block.begin, count);
  for (width = 1; !block.middle && width < count; width *= 2)
    for (i = 0; i + width < count; i += 2 * width)
      g1wb_sort_merge_order_(sort, block.begin, i, i + width,
                             i + 2 * width < count ? i + 2 * width : count);
  block.middle = 0;
  sort->move = block;
}

/* Plans the exchange that makes two smaller merges of a large one. It cuts the longer run in half,
   and the other where the element at that cut belongs. */
G1WB_SORT_FUNCTION_ void g1wb_sort_plan_split_(struct g1wb_sort_ *sort, struct g1wb_runs_ runs) {
  int halves_left = runs.middle - runs.begin >= runs.end - runs.middle;
  g1wb_size_ cut = halves_left ? runs.begin + (runs.middle - runs.begin) / 2
                               : runs.middle + (runs.end - runs.middle) / 2;
  g1wb_size_ low = halves_left ? runs.middle : runs.begin,
             high = halves_left ? runs.end : runs.middle;
  struct g1wb_runs_ front = runs, back = runs;
  int front_is_smaller;
  while (low < high) {
    g1wb_size_ probe = low + (high - low) / 2;
    if (halves_left ? g1wb_sort_compare_(sort, cut, probe) > 0
                    : g1wb_sort_compare_(sort, probe, cut) <= 0)
      low = probe + 1;
    else
      high = probe;
  }
  sort->move.begin = front.middle = halves_left ? cut : low;
  sort->move.middle = runs.middle;
  sort->move.end = back.middle = halves_left ? low : cut;
  front.end = back.begin = front.middle + (back.middle - runs.middle);
  front_is_smaller = front.end - front.begin < back.end - back.begin;
  sort->merges[sort->depth++] = front_is_smaller ? back : front;
  sort->merges[sort->depth++] = front_is_smaller ? front : back;
}

/* Takes the next runs to merge, or in the first pass a block with no middle. 0 at the end. */
G1WB_SORT_FUNCTION_ int g1wb_sort_next_(struct g1wb_sort_ *sort, struct g1wb_runs_ *runs) {
  g1wb_size_ left;
  if (sort->depth) {
    *runs = sort->merges[--sort->depth];
    return 1;
  }
  if (sort->next == sort->count) {
    if (sort->width >= sort->count)
      return 0;
    sort->width *= 2;
    sort->next = 0;
  }
  left = sort->count - sort->next;
  runs->begin = sort->next;
  runs->middle = sort->next + (left < sort->width / 2 ? left : sort->width / 2);
  runs->end = sort->next += left < sort->width ? left : sort->width;
  return 1;
}

G1WB_SORT_FUNCTION_ void g1wb_sort_begin_(void *state, void *base, g1wb_size_ count,
                                          g1wb_size_ size, void *compare, g1wb_size_ has_argument,
                                          void *argument) {
  struct g1wb_sort_ *sort = (struct g1wb_sort_ *)state;
  sort->base = (char *)base;
  sort->count = size && count > 1 ? count : 0;
  sort->size = size;
  sort->compare = (void (*)(void))compare;
  sort->has_argument = has_argument;
  sort->argument = argument;
  sort->width = G1WB_SORT_BLOCK_;
  sort->next = sort->depth = 0;
}

/* Returns 0 if the array is sorted. Else the next move will write LENGTH bytes at OFFSET. */
G1WB_SORT_FUNCTION_ int g1wb_sort_plan_(void *state, void *offset, void *length) {
  struct g1wb_sort_ *sort = (struct g1wb_sort_ *)state;
  struct g1wb_runs_ runs;
  do {
    if (!g1wb_sort_next_(sort, &runs))
      return 0;
    if (sort->width == G1WB_SORT_BLOCK_)
      runs.middle = 0;
  } while (sort->width != G1WB_SORT_BLOCK_ &&
           (runs.begin == runs.middle || runs.middle == runs.end ||
            g1wb_sort_compare_(sort, runs.middle - 1, runs.middle) <= 0));
  if (runs.end - runs.begin <= G1WB_SORT_BLOCK_)
    g1wb_sort_plan_block_(sort, runs);
  else
    g1wb_sort_plan_split_(sort, runs);
  *(g1wb_word_ *)offset = sort->move.begin * sort->size;
  *(g1wb_word_ *)length = (sort->move.end - sort->move.begin) * sort->size;
  return 1;
}

/* By whole words if it can, so that a collector in another thread never reads half a reference. */
G1WB_SORT_FUNCTION_ void g1wb_sort_swap_(char *a, char *b, g1wb_size_ size) {
  const char *end = a + size;
  if (((g1wb_size_)a | (g1wb_size_)b | size) % sizeof size == 0)
    for (; a < end; a += sizeof size, b += sizeof size) {
      g1wb_size_ word = *(g1wb_word_ *)(void *)a;
      *(g1wb_word_ *)(void *)a = *(g1wb_word_ *)(void *)b;
      *(g1wb_word_ *)(void *)b = word;
    }
  for (; a < end; a++, b++) {
    char byte = *a;
    *a = *b;
    *b = byte;
  }
}

G1WB_SORT_FUNCTION_ void g1wb_sort_move_(void *state) {
  struct g1wb_sort_ *sort = (struct g1wb_sort_ *)state;
  g1wb_size_ size = sort->size, count = sort->move.end - sort->move.begin, start, place;
  char *first = sort->base + sort->move.begin * size;
  if (sort->move
          .middle) { /* each swap puts the shorter run, or as much of the longer, in its place */
    g1wb_size_ left = (sort->move.middle - sort->move.begin) * size, right = count * size - left;
    while (left && right)
      if (left <= right) {
        g1wb_sort_swap_(first, first + left, left);
        first += left;
        right -= left;
      } else {
        g1wb_sort_swap_(first + left - right, first + left, right);
        left -= right;
      }
    return;
  }
  for (start = 0; start < count; start++) { /* follows each cycle of `order` once */
    for (place = start; sort->order[place] != start;) {
      g1wb_size_ from = sort->order[place];
      g1wb_sort_swap_(first + place * size, first + from * size, size);
      sort->order[place] = (unsigned char)place;
      place = from;
    }
    sort->order[place] = (unsigned char)place;
  }
}

#endif
