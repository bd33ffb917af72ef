/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the slots whose addresses are lent to code that may have no barriers:

     strtol(text, &parser->at, 10)         the call gets both barriers, as a store to `at` would
     open_memstream(&log->text, &size)     the collector is also told that it may be written later

   What is found reaches mark/ through record_destination, in destinations.h. */
#ifndef G1WB_FRONT_LENT_ADDRESSES_H
#define G1WB_FRONT_LENT_ADDRESSES_H

#include "base/gcc-api.h"

namespace g1wb {

void record_lent_addresses(tree function);

/* Whether no write through argument INDEX of CALL can go unseen, so that it needs no warning. */
bool is_fully_covered(tree call, int index);

} // namespace g1wb

#endif
