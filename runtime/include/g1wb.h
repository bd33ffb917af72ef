/* SPDX-License-Identifier: MIT */
/* g1wb: write barriers that the compiler inserts.

   Functions that return int give 0 or an errno value. Threads need no attach call. */
#ifndef G1WB_H
#define G1WB_H

#include "g1wb/annotations.h"
#include "g1wb/cards.h"
#include "g1wb/earlyret.h"
#include "g1wb/inspect.h"
#include "g1wb/marking.h"

#endif
