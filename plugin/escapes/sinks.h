/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The first step of the escape warnings: lists the sinks of a function. A sink is a place that an
   address flows into, such as a variable, a parameter, or the left side of a store.

     void *p = slots;     `slots` flows into the variable p
     helper(p);           p flows into the parameter of helper
     ((long *)p)[1] = n;  p is used for a store of bytes 8 to 16  */
#ifndef G1WB_ESCAPES_SINKS_H
#define G1WB_ESCAPES_SINKS_H

#include "base/gcc-api.h"

namespace g1wb {

/* The end of some bytes whose size or position is not a constant. */
const HOST_WIDE_INT UNBOUNDED = HOST_WIDE_INT_1 << 48;

enum use_kind {
  OUT_OF_SIGHT, /* library(p), or a store of p itself into memory */
  STORE,        /* ((long *)p)[1] = n */
  COPY_INTO,    /* memcpy(p, from, n), if it gets no barrier */
  COPY_FROM     /* memcpy(to, p, n), if it gets no barrier */
};

/* What a STORE writes. The later in this list, the likelier it is a reference. */
enum stored_value {
  CONSTANT, /* 0 */
  COMPUTED, /* n + 1 */
  COPIED    /* from[i], or (long)pointer */
};

/* Something that is done through a pointer. */
struct use {
  use_kind kind;
  HOST_WIDE_INT begin, end; /* the bytes that it may touch, counted from the pointer */
  tree type;                /* what a STORE writes */
  stored_value value;
  bool is_member; /* the STORE is to p->member */

  bool operator==(const use &other) const {
    return std::tie(kind, begin, end, type, value, is_member) ==
           std::tie(other.kind, other.begin, other.end, other.type, other.value, other.is_member);
  }
};

/* What an expression adds to the pointer that it is computed from. */
struct displacement {
  HOST_WIDE_INT bytes; /* the constant part */
  bool varies;

  displacement operator+(displacement other) const {
    return {bytes + other.bytes, varies || other.varies};
  }
  use applied_to(use moved) const {
    moved.begin += bytes;
    moved.end = varies || moved.end == UNBOUNDED ? UNBOUNDED : moved.end + bytes;
    return moved;
  }
};

/* What POINTER adds to its pointer_sources: 16 bytes for `slots + 2`, and "varies" too
   for `p++`. */
displacement displacement_of(tree pointer);

/* p for the LVALUE `p->items[2]`, or null if no pointer leads there. Sets `begin` and `end` in
   BYTES to where LVALUE lies, counted from p. */
tree pointer_under(tree lvalue, use *bytes);

/* A place that an address flows into. */
struct sink {
  location_t location;
  tree value;
  tree type;     /* the address's type there: a pointer, or an integer */
  tree receiver; /* the variable, parameter or result that gets it, or null */
  use here;      /* what is done with it, if there is no receiver */
};

std::vector<sink> sinks_of(tree function);
std::vector<sink> sinks_of_initialiser(tree variable);

} // namespace g1wb

#endif
