/* SPDX-License-Identifier: MIT */
/* The names and lines of a stack's addresses. This needs the lock. */
#ifndef G1WB_CHECK_FRAMES_H
#define G1WB_CHECK_FRAMES_H

#include "common.h"

/* One call in the source. An address stands for several if functions were inlined. */
struct frame {
  const char *function; /* null if unknown */
  const char *file;     /* null if there are no lines */
  unsigned line;
  const char *module;
  uintptr_t offset;
  bool is_checked; /* its module is */
};
typedef VECTOR(struct frame) frame_list;

/* Leaves out the frames of the checker and of descriptions. The caller frees `items`. */
frame_list frames_at(void *const *returns, size_t count);

#endif
