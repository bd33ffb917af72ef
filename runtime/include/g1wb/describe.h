/* SPDX-License-Identifier: MIT */
/* A description is a C file that tells the plugin about a runtime whose source is not edited. One
   file serves `g1wb-gcc --check-barriers=PATH`, `--insert-barriers=PATH`, and both. This header has
   the lines that name the runtime's declarations, and <g1wb/check.h> has the checker's calls.

   A line may come before or after the declaration that it names. A name that matches nothing is an
   error. This header comes first in every unit, so it is C89 and includes none of the C library's.
 */
#ifndef G1WB_DESCRIBE_H
#define G1WB_DESCRIBE_H
#if !defined __ASSEMBLER__ && !defined __cplusplus
#pragma GCC system_header

#include "annotations.h"

#if __has_attribute(g1wb_before)
#define G1WB_CHECKING 1
#endif
#if __has_attribute(g1wb_inserting)
#define G1WB_INSERTING 1
#endif

/* At the start of a line: the description is included right after this header of the runtime, and
   only in units that include it. Further names are included first, from the same folder. With no
   such line it comes first in every unit. */
#define G1WB_AFTER_HEADER(names...)

/* The names that follow are declared in this file, and mean nothing to a unit without it. That
   holds up to the next such line. "" stands for every unit again. PATH is a string, relative to the
   folder of the header in G1WB_AFTER_HEADER, or else to that of the description. */
#define G1WB_DESCRIBE_IN(path) G1WB_NAMED_("in", path, "", "")

/* ANNOTATION is one macro of <g1wb/annotations.h>, such as G1WB_OWNED or G1WB_REF_IN(weak). The
   checker relies on none of them, so that it can find those that are wrong. It only takes the
   stores to a G1WB_REF for those that coverage lists. */

/* TYPE is a typedef, `struct T` or `union T`. `struct T *` stands for every such pointer. */
#define G1WB_DESCRIBE_TYPE(type, annotation) G1WB_NAMED_("type", #type, "", #annotation)

/* MEMBER may be a path, as `as.heap.items`. */
#define G1WB_DESCRIBE_MEMBER(type, member, annotation)                                             \
  G1WB_NAMED_("member", #type, #member, #annotation)

/* PARAMETER is a name, or a position from 1 for a prototype that has no names. */
#define G1WB_DESCRIBE_PARAMETER(function, parameter, annotation)                                   \
  G1WB_NAMED_("parameter", #function, #parameter, #annotation)

#define G1WB_DESCRIBE_FUNCTION(function, annotation)                                               \
  G1WB_NAMED_("function", #function, "", #annotation)

/* Every function that is defined in this file. */
#define G1WB_DESCRIBE_FILE(path, annotation) G1WB_NAMED_("file", path, "", #annotation)

/* These speak only to the checker. Their TYPE is any that C can spell at that line. */

/* Coverage lists the stores of this type too. It may be a struct, such as a tagged value. If no
   type is named in either way, coverage lists every store. */
#define G1WB_CHECK_REFERENCE(type) G1WB_LINE_(type, "type", #type, "", "g1wb_covered_")

/* Stores that are not checked, and cost nothing: to one member of a struct, to all of its members,
   and in the functions of the files with this name, in whatever folder. */
#define G1WB_CHECK_IGNORE_MEMBER(type, member)                                                     \
  G1WB_LINE_(type, "member", #type, #member, "g1wb_ignored_")
#define G1WB_CHECK_IGNORE_STRUCT(type) G1WB_LINE_(type, "member", #type, "", "g1wb_ignored_")
#define G1WB_CHECK_IGNORE_FILE(name) G1WB_NAMED_("file name", name, "", "g1wb_ignored_")

/* A host that was built without the checker calls functions that return this type, and its
   collector could run once they have returned. */
#define G1WB_CHECK_CALLED_BY_HOST(type) G1WB_LINE_(type, "type", #type, "", "g1wb_returned_")

#define G1WB_NAMED_(strings...) G1WB_LINE_(void, strings)
#define G1WB_LINE_(type, strings...)                                                               \
  __extension__ _Static_assert(                                                                    \
      sizeof(struct { type *described G1WB_ATTRIBUTE_(g1wb_describe_(strings)); }), "")

#endif

#include "check.h"

#endif
