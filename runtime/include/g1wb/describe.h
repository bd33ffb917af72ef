/* SPDX-License-Identifier: MIT */
/* Annotations by name, for source that is not to be edited. A description has these lines beside
   its hooks, and `g1wb-gcc --insert-barriers=PATH` includes it. docs/adopting.md has a whole one.

   ANNOTATION is one macro of <g1wb/annotations.h>, such as G1WB_OWNED or G1WB_REF_IN(weak). A line
   may come before or after the declaration that it names. A name that matches nothing is an error.

   This header comes first in every unit. So it is C89, and includes none of the C library's. */
#ifndef G1WB_DESCRIBE_H
#define G1WB_DESCRIBE_H
#if !defined __ASSEMBLER__ && !defined __cplusplus

#include "annotations.h"

/* At the start of a line: the description is included right after this header of the runtime, and
   only in units that include it. Further names are included first, from the same folder. With no
   such line it comes first in every unit. */
#define G1WB_AFTER_HEADER(names...)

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

/* Every function that is defined in this file. PATH is a string. It is relative to the folder of
   the header in G1WB_AFTER_HEADER, or else to that of the description. */
#define G1WB_DESCRIBE_FILE(path, annotation) G1WB_NAMED_("file", path, "", #annotation)

/* The names that follow are declared in this file, and mean nothing to a unit without it. That
   holds up to the next such line. "" stands for every unit again. */
#define G1WB_DESCRIBE_IN(path) G1WB_NAMED_("in", path, "", "")

#define G1WB_NAMED_(kind, name, part, annotation)                                                  \
  __extension__ _Static_assert(sizeof(struct {                                                     \
                                 char described G1WB_ATTRIBUTE_(                                   \
                                     g1wb_describe_(kind, name, part, annotation));                \
                               }),                                                                 \
                               "")

#endif
#endif
