/* SPDX-License-Identifier: MIT */
/* Nothing calls the function that this wraps, which does nothing outside Windows. If this file is
   linked all the same, as by lld, the presence of a wrapper says nothing about the program. */
#include "start.h"

void __wrap_GC_win32_free_heap(void) {}
