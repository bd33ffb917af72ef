/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the type, member, parameter or function that a description names, and annotates it. */
#ifndef G1WB_FRONT_NAMED_TARGETS_H
#define G1WB_FRONT_NAMED_TARGETS_H

#include "base/gcc-api.h"

namespace g1wb {

struct named_annotation {
  location_t location;
  std::string kind; /* "type", "member", "parameter", "function", "file" or "file name" */
  std::string name; /* "struct table", "struct table *", "value" or "table_put" */
  std::string part; /* "as.heap.items", or the name of a parameter */
  tree type;        /* what the name means, if the line has given a real type; else null */
};

/* Whether the name is declared at file scope by now. A member's struct must be complete. */
bool is_declared(const named_annotation &named);

/* The name must be declared. Returns false to be tried again, if a later declaration may yet have
   the parameter. Otherwise it has annotated it, or given an error. */
bool annotate_named(const named_annotation &named, tree attribute);

/* Gives a declared type or member to NOTE, which is one of those in types/description.h. */
void tell_checker(const named_annotation &named, bool (*note)(tree));

void annotate_declaration(const named_annotation &named, tree decl, tree attribute);

} // namespace g1wb

#endif
