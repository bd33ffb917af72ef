/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds a description's G1WB_BEFORE and G1WB_AFTER code to the calls that it names. Unlike the
   linker's --wrap, that also reaches static functions and calls within one unit. */
#ifndef G1WB_MARK_OBSERVERS_H
#define G1WB_MARK_OBSERVERS_H

#include "base/gcc-api.h"

namespace g1wb {

/* POSITION is at a call, and stays there. */
void add_observers(gimple_stmt_iterator position);

/* POSITION is at a call. If that is a description's call of the checker, in a build that only
   inserts barriers, this removes it and says so. */
bool drop_call_of_checker(gimple_stmt_iterator *position);

/* The calls that are added for the checker. It must see the same barriers as a build without it, so
   is_check_of_write's calls hinder no removal, and neither kind makes an owner uncertain. */
bool is_check_of_write(const gimple *statement);
bool is_call_of_observer(const gcall *call);

} // namespace g1wb

#endif
