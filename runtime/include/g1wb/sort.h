/* SPDX-License-Identifier: MIT */
/* The sort that the plugin puts in the place of qsort; not for programs to call. It is a header
   because programs with hooks need not link the runtime, and is C89 because they may be. Its
   names end in "_" to stay clear of their macros.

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
  g1wb_size_ begin_, middle_, end_;
};

struct __attribute__((__may_alias__)) g1wb_sort_ {
  char *base_;
  g1wb_size_ count_, size_;
  void (*compare_)(void);
  g1wb_size_ has_argument_;
  void *argument_;
  g1wb_size_ width_, next_; /* of the runs that this pass makes, and where the next one begins */
  /* What is planned: with no middle, `order` is applied; else the two runs change places. */
  struct g1wb_runs_ move_;
  /* Merges that are left. Each is at most half of the one before it. */
  g1wb_size_ depth_;
  struct g1wb_runs_ merges_[8 * sizeof(g1wb_size_) - 6];
  unsigned char order_[G1WB_SORT_BLOCK_], scratch_[G1WB_SORT_BLOCK_];
};

G1WB_SORT_FUNCTION_ int g1wb_sort_compare_(const struct g1wb_sort_ *sort_, g1wb_size_ left_,
                                           g1wb_size_ right_) {
  const void *a_ = sort_->base_ + left_ * sort_->size_, *b_ = sort_->base_ + right_ * sort_->size_;
  if (sort_->has_argument_)
    return ((int (*)(const void *, const void *, void *))sort_->compare_)(a_, b_, sort_->argument_);
  return ((int (*)(const void *, const void *))sort_->compare_)(a_, b_);
}

/* Merges two runs of `order`, whose indexes count from the element FIRST. */
G1WB_SORT_FUNCTION_ void g1wb_sort_merge_order_(struct g1wb_sort_ *sort_, g1wb_size_ first_,
                                                g1wb_size_ begin_, g1wb_size_ middle_,
                                                g1wb_size_ end_) {
  g1wb_size_ left_, right_ = middle_, to_ = begin_;
  for (left_ = begin_; left_ < middle_; left_++)
    sort_->scratch_[left_] = sort_->order_[left_];
  for (left_ = begin_; left_ < middle_; to_++)
    if (right_ < end_ && g1wb_sort_compare_(sort_, first_ + sort_->scratch_[left_],
                                            first_ + sort_->order_[right_]) > 0)
      sort_->order_[to_] = sort_->order_[right_++];
    else
      sort_->order_[to_] = sort_->scratch_[left_++];
}

/* Plans to sort a block, or to merge its two runs if it has a middle. */
G1WB_SORT_FUNCTION_ void g1wb_sort_plan_block_(struct g1wb_sort_ *sort_, struct g1wb_runs_ block_) {
  g1wb_size_ count_ = block_.end_ - block_.begin_, width_, i_;
  for (i_ = 0; i_ < count_; i_++)
    sort_->order_[i_] = (unsigned char)i_;
  if (block_.middle_)
    g1wb_sort_merge_order_(sort_, block_.begin_, 0, block_.middle_ - block_.begin_, count_);
  for (width_ = 1; !block_.middle_ && width_ < count_; width_ *= 2)
    for (i_ = 0; i_ + width_ < count_; i_ += 2 * width_)
      g1wb_sort_merge_order_(sort_, block_.begin_, i_, i_ + width_,
                             i_ + 2 * width_ < count_ ? i_ + 2 * width_ : count_);
  block_.middle_ = 0;
  sort_->move_ = block_;
}

/* Plans the exchange that makes two smaller merges of a large one. It cuts the longer run in half,
   and the other where the element at that cut belongs. */
G1WB_SORT_FUNCTION_ void g1wb_sort_plan_split_(struct g1wb_sort_ *sort_, struct g1wb_runs_ runs_) {
  int halves_left_ = runs_.middle_ - runs_.begin_ >= runs_.end_ - runs_.middle_;
  g1wb_size_ cut_ = halves_left_ ? runs_.begin_ + (runs_.middle_ - runs_.begin_) / 2
                                 : runs_.middle_ + (runs_.end_ - runs_.middle_) / 2;
  g1wb_size_ low_ = halves_left_ ? runs_.middle_ : runs_.begin_,
             high_ = halves_left_ ? runs_.end_ : runs_.middle_;
  struct g1wb_runs_ front_ = runs_, back_ = runs_;
  int front_is_smaller_;
  while (low_ < high_) {
    g1wb_size_ probe_ = low_ + (high_ - low_) / 2;
    if (halves_left_ ? g1wb_sort_compare_(sort_, cut_, probe_) > 0
                     : g1wb_sort_compare_(sort_, probe_, cut_) <= 0)
      low_ = probe_ + 1;
    else
      high_ = probe_;
  }
  sort_->move_.begin_ = front_.middle_ = halves_left_ ? cut_ : low_;
  sort_->move_.middle_ = runs_.middle_;
  sort_->move_.end_ = back_.middle_ = halves_left_ ? low_ : cut_;
  front_.end_ = back_.begin_ = front_.middle_ + (back_.middle_ - runs_.middle_);
  front_is_smaller_ = front_.end_ - front_.begin_ < back_.end_ - back_.begin_;
  sort_->merges_[sort_->depth_++] = front_is_smaller_ ? back_ : front_;
  sort_->merges_[sort_->depth_++] = front_is_smaller_ ? front_ : back_;
}

/* Takes the next runs to merge, or in the first pass a block with no middle. 0 at the end. */
G1WB_SORT_FUNCTION_ int g1wb_sort_next_(struct g1wb_sort_ *sort_, struct g1wb_runs_ *runs_) {
  g1wb_size_ left_;
  if (sort_->depth_) {
    *runs_ = sort_->merges_[--sort_->depth_];
    return 1;
  }
  if (sort_->next_ == sort_->count_) {
    if (sort_->width_ >= sort_->count_)
      return 0;
    sort_->width_ *= 2;
    sort_->next_ = 0;
  }
  left_ = sort_->count_ - sort_->next_;
  runs_->begin_ = sort_->next_;
  runs_->middle_ = sort_->next_ + (left_ < sort_->width_ / 2 ? left_ : sort_->width_ / 2);
  runs_->end_ = sort_->next_ += left_ < sort_->width_ ? left_ : sort_->width_;
  return 1;
}

G1WB_SORT_FUNCTION_ void g1wb_sort_begin_(void *state_, void *base_, g1wb_size_ count_,
                                          g1wb_size_ size_, void *compare_,
                                          g1wb_size_ has_argument_, void *argument_) {
  struct g1wb_sort_ *sort_ = (struct g1wb_sort_ *)state_;
  sort_->base_ = (char *)base_;
  sort_->count_ = size_ && count_ > 1 ? count_ : 0;
  sort_->size_ = size_;
  sort_->compare_ = (void (*)(void))compare_;
  sort_->has_argument_ = has_argument_;
  sort_->argument_ = argument_;
  sort_->width_ = G1WB_SORT_BLOCK_;
  sort_->next_ = sort_->depth_ = 0;
}

/* Returns 0 if the array is sorted. Else the next move will write LENGTH bytes at OFFSET. */
G1WB_SORT_FUNCTION_ int g1wb_sort_plan_(void *state_, void *offset_, void *length_) {
  struct g1wb_sort_ *sort_ = (struct g1wb_sort_ *)state_;
  struct g1wb_runs_ runs_;
  do {
    if (!g1wb_sort_next_(sort_, &runs_))
      return 0;
    if (sort_->width_ == G1WB_SORT_BLOCK_)
      runs_.middle_ = 0;
  } while (sort_->width_ != G1WB_SORT_BLOCK_ &&
           (runs_.begin_ == runs_.middle_ || runs_.middle_ == runs_.end_ ||
            g1wb_sort_compare_(sort_, runs_.middle_ - 1, runs_.middle_) <= 0));
  if (runs_.end_ - runs_.begin_ <= G1WB_SORT_BLOCK_)
    g1wb_sort_plan_block_(sort_, runs_);
  else
    g1wb_sort_plan_split_(sort_, runs_);
  *(g1wb_word_ *)offset_ = sort_->move_.begin_ * sort_->size_;
  *(g1wb_word_ *)length_ = (sort_->move_.end_ - sort_->move_.begin_) * sort_->size_;
  return 1;
}

/* By whole words, so that a collector in another thread never reads half of an
   aligned reference. */
G1WB_SORT_FUNCTION_ void g1wb_sort_swap_(char *a_, char *b_, g1wb_size_ size_) {
  const char *end_ = a_ + size_;
  g1wb_size_ word_, other_;
  if (((g1wb_size_)a_ | (g1wb_size_)b_) % sizeof word_ == 0)
    for (; (g1wb_size_)(end_ - a_) >= sizeof word_; a_ += sizeof word_, b_ += sizeof word_) {
      word_ = *(g1wb_word_ *)(void *)a_;
      *(g1wb_word_ *)(void *)a_ = *(g1wb_word_ *)(void *)b_;
      *(g1wb_word_ *)(void *)b_ = word_;
    }
  for (; (g1wb_size_)(end_ - a_) >= sizeof word_; a_ += sizeof word_, b_ += sizeof word_) {
    __builtin_memcpy(&word_, a_, sizeof word_);
    __builtin_memcpy(&other_, b_, sizeof word_);
    __builtin_memcpy(a_, &other_, sizeof word_);
    __builtin_memcpy(b_, &word_, sizeof word_);
  }
  for (; a_ < end_; a_++, b_++) {
    char byte_ = *a_;
    *a_ = *b_;
    *b_ = byte_;
  }
}

G1WB_SORT_FUNCTION_ void g1wb_sort_move_(void *state_) {
  struct g1wb_sort_ *sort_ = (struct g1wb_sort_ *)state_;
  g1wb_size_ size_ = sort_->size_, count_ = sort_->move_.end_ - sort_->move_.begin_, start_, place_;
  char *first_ = sort_->base_ + sort_->move_.begin_ * size_;
  if (sort_->move_.middle_) { /* a rotation, by swapping blocks */
    g1wb_size_ left_ = (sort_->move_.middle_ - sort_->move_.begin_) * size_,
               right_ = count_ * size_ - left_;
    while (left_ && right_)
      if (left_ <= right_) {
        g1wb_sort_swap_(first_, first_ + left_, left_);
        first_ += left_;
        right_ -= left_;
      } else {
        g1wb_sort_swap_(first_ + left_ - right_, first_ + left_, right_);
        left_ -= right_;
      }
    return;
  }
  for (start_ = 0; start_ < count_; start_++) { /* follows each cycle of `order` once */
    for (place_ = start_; sort_->order_[place_] != start_;) {
      g1wb_size_ from_ = sort_->order_[place_];
      g1wb_sort_swap_(first_ + place_ * size_, first_ + from_ * size_, size_);
      sort_->order_[place_] = (unsigned char)place_;
      place_ = from_;
    }
    sort_->order_[place_] = (unsigned char)place_;
  }
}

#endif
