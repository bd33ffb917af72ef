/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps the words of g1wb_card_table in registers through a loop. They change only in g1wb_init and
   g1wb_shutdown. If nothing in a loop could collect, it can neither call those nor wait
   for them. */
#ifndef G1WB_LOWER_HELD_TABLE_H
#define G1WB_LOWER_HELD_TABLE_H

#include "../../runtime/abi/abi.h"
#include "base/gcc-api.h"

namespace g1wb {

/* Only the cold part of a barrier needs the others. */
enum { HELD_WORDS = G1WB_TABLE_SHEETS };

/* The words of g1wb_card_table, loaded before a loop; those that stay unused are deleted later.
   The heap's beginning is held negated, so that `slot - begin` is an addition, which one `lea` can
   do. */
struct held_table {
  tree words[HELD_WORDS];
};

class table_holder {
public:
  /* Comes first. FUN's loops must have preheaders. */
  void survey(function *fun);

  /* The table for a barrier in BLOCK, or null if that should load from memory. */
  const held_table *for_block(basic_block block);

private:
  std::set<class loop *> m_collecting;
  std::map<class loop *, held_table> m_tables;
};

} // namespace g1wb

#endif
