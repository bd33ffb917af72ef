/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pass of this folder. It runs over the whole unit, once that is in SSA form and before
   anything is inlined. It removes the markers of stores into roots, and gives each hook marker that
   is left its home and its state. */
#ifndef G1WB_OWNERS_RESOLVE_H
#define G1WB_OWNERS_RESOLVE_H

namespace g1wb {

void resolve_owners();

} // namespace g1wb

#endif
