/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A helper is a static function whose calls can all be seen. It can be given hidden parameters, in
   which its callers pass the home of a pointer, or the state:

     static void put(ref *slots, int i, ref v)    becomes    put(slots, i, v, home_of_slots)

   This holds at every level of optimisation, so that no error depends on what GCC inlines. */
#ifndef G1WB_OWNERS_HELPERS_H
#define G1WB_OWNERS_HELPERS_H

#include "base/gcc-api.h"

namespace g1wb {

/* Null if the body is not in this unit, may be replaced when linking, or does not fit the call. */
function *body_of_callee(const gcall *call);

bool is_helper(function *fun);

struct call_site {
  function *caller;
  gcall *call;
};

/* The direct calls that fit FUN's parameters. */
std::vector<call_site> calls_of(function *fun);

class hidden_parameters {
public:
  /* Returns the parameter's value in HELPER. Each call must then be given an argument for it. */
  tree add(function *helper, tree type, const char *name);
  void pass(gcall *call, tree parameter, tree argument);

  /* Changes the helpers' types, and replaces their calls. */
  void commit();

private:
  std::vector<function *> m_helpers; /* in a fixed order */
  std::map<function *, std::vector<tree>> m_parameters;
  std::map<std::pair<gcall *, tree>, tree> m_arguments;
};

} // namespace g1wb

#endif
