/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the source's types say of the bytes that a pointer argument points at. This is for the front
   end: memcpy takes `void *`, and GIMPLE keeps no conversion between pointers. */
#ifndef G1WB_FRONT_POINTEES_H
#define G1WB_FRONT_POINTEES_H

#include "base/gcc-api.h"

namespace g1wb {

/* How some bytes lie in relation to a type. */
enum placement {
  NEAR,     /* somewhere in or after such an object:  (char *)node + i  */
  ELEMENTS, /* from the start of one, and perhaps past its end:  memcpy(nodes, from, n)  */
  WITHIN    /* inside one that is certainly there:  memcpy(node, from, sizeof *node)  */
};

struct pointee {
  tree type; /* holds references; null if no type shows any */
  placement where;
  HOST_WIDE_INT offset; /* of the first byte in TYPE, for WITHIN */
  /* What the pointer itself points to, if that holds references. TYPE is the struct around it when
     the bytes run past a member, as in memcpy(&pair->first, from, 2 * sizeof(ref)). */
  tree stated;
  /* The pointer is like `header + 1`: the next element, or else a payload of any type. */
  bool may_be_payload;
};

/* The references that the types show in SIZE bytes at POINTER. SIZE need not be a constant. */
pointee find_references_at(tree pointer, tree size);

/* For bytes in which no type shows a reference: whether they are certainly numbers or plain
   pointers, and not raw storage or the start of something larger. */
bool is_plain_data(tree pointer, tree size);

/* The same for the array of a sort, as in qsort(ints, n, sizeof *ints, compare). */
bool is_plain_array(tree pointer, tree element_size);

/* Whether POINTER may lead to references despite its type: it is `void *`, or tag=bytes is on. */
bool may_lead_to_anything(tree pointer);

} // namespace g1wb

#endif
