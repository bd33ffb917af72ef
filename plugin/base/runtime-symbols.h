/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The runtime's functions and variables, as emitted code sees them. Each row of
   runtime/abi/entry-points.def is an object here, which has the row's name and type:

     runtime::g1wb_earlyret_restore.call({held})  */
#ifndef G1WB_BASE_RUNTIME_SYMBOLS_H
#define G1WB_BASE_RUNTIME_SYMBOLS_H

#include "../../runtime/abi/abi.h"
#include "base/gcc-api.h"

namespace g1wb {

struct runtime_function {
  const char *name;
  tree (*type)();
  bool calls_back; /* into the program */

  tree decl() const;

  /* A call in GENERIC. Each argument is converted to the type of its parameter. */
  tree call(const std::vector<tree> &arguments) const;

  /* Whether FUNCTION is the program's own declaration of this one. */
  bool is(const_tree function) const {
    return strcmp(name_of(function), name) == 0;
  }
};

struct runtime_variable {
  const char *name;

  /* Emitted code reaches the runtime's structs by the offsets in abi.h, so the caller says what
     TYPE it wants to see. That must be the same each time. */
  tree decl(tree type) const;
};

namespace runtime {
#define G1WB_FUNCTION(result, name, parameters) extern const runtime_function name;
#define G1WB_CALLS_BACK G1WB_FUNCTION
#define G1WB_STUB(function, target) extern const runtime_variable function##_stub;
#define G1WB_SHARED_WORD(name) extern const runtime_variable name;
#define G1WB_VARIABLE(type, name) extern const runtime_variable name;
#define G1WB_THREAD_VARIABLE G1WB_VARIABLE
#include "../../runtime/abi/entry-points.def"
} // namespace runtime

/* At the end of the unit: whether the code that the plugin added cannot run without the runtime. */
bool is_runtime_used();

} // namespace g1wb

#endif
