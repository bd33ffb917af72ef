/* SPDX-License-Identifier: MIT */
/* The only unit that knows that `struct opaque` has roots. */
#include <g1wb.h>

struct G1WB_ROOTS opaque {
  void *G1WB_REF value;
};

void set_opaque(struct opaque *opaque, void *value);

void set_opaque(struct opaque *opaque, void *value) {
  opaque->value = value;
}
