/* SPDX-License-Identifier: MIT */
/* Under G1WB_GC_VERIFY, each thread notes its stores of references, with no lock and no call. */
#ifndef G1WB_GC_STORE_LOG_H
#define G1WB_GC_STORE_LOG_H

#include "gc/common/state.h"

/* The strings are the program's, and go with its libraries. */
struct site {
  const char *file, *member;
  unsigned line;
};

struct store {
  word *place, value;
  struct site site;
};

/* A thread that makes more stores than this with no allocation or pause forgets the earliest. */
enum { MOST_LOGGED_STORES = 1 << (sizeof(word) == 8 ? 20 : 16) };

struct store_log {
  _Atomic size_t written;
  size_t read;
  struct store stores[MOST_LOGGED_STORES];
};

#endif
