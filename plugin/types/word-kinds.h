/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which words of a type libg1wb-gc must take for references, as the text that abi.h describes. */
#ifndef G1WB_TYPES_WORD_KINDS_H
#define G1WB_TYPES_WORD_KINDS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Whether TYPE has a slot or a data pointer, at any depth. */
bool has_pointers(tree type);

/* The array that TYPE ends in, at any depth, or null. *OFFSET gets its place. */
tree trailing_array(tree type, HOST_WIDE_INT *offset);

/* Whether that array has no length of its own. */
bool has_flexible_array(tree type);

/* For a TYPE of constant size. With IS_FLEXIBLE the elements of its trailing array repeat, and
   otherwise it does itself. If a pointer may be misaligned, *MISALIGNED gets its member. */
std::string layout_text(tree type, bool is_flexible, tree *misaligned);

} // namespace g1wb

#endif
