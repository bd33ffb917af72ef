/* SPDX-License-Identifier: GPL-3.0-or-later */
/* barrier=hook: the program's own functions are the barrier. Their calls are added before GCC
   optimises, so it inlines them as it would calls written by hand. */
#ifndef G1WB_KINDS_HOOK_CALLS_H
#define G1WB_KINDS_HOOK_CALLS_H

#include "base/insertion.h"
#include "mark/writes.h"
#include "report/report.h"
#include "types/slots.h"

namespace g1wb {

/* Reports an error if ROLE is not the name of one. */
bool check_hook_role(location_t location, const char *role);

/* Called for each declaration, so that a hook that is only declared can be found later. */
void note_hook(tree decl);

/* After parsing: whether any set has a hook that runs before a write. */
bool has_hook_before_writes();

/* Builds the hook calls on one side of one write. A method that fails gives a diagnostic. */
class hook_calls {
public:
  hook_calls(const write &store, barrier_side side, insertion *around);

  /* Whether some hook runs on this side. */
  bool wanted() const;

  /* Whether each set that has a hook on this side has a range hook there. */
  bool have_range_hooks() const;

  /* The call for one slot, or null if its set has no hook on this side. */
  tree for_slot(tree slot_type, tree address, tree value);

  std::vector<tree> for_range(tree address, tree size);

private:
  std::set<std::string> sets() const;
  bool complain(const std::string &set, const char *message, ...) const;
  tree wrong_signature(const std::string &set, tree hook, const char *expected) const;
  tree for_range_of_set(const std::string &set, tree address, tree size);
  tree call(const std::string &set, tree hook, bool range, tree address, tree operand);
  tree owner(const std::string &set, tree hook, tree address);

  const write &m_store;
  barrier_side m_side;
  insertion *m_around;
};

} // namespace g1wb

#endif
