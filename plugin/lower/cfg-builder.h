/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds straight-line code and branches in the middle of a function in SSA form. */
#ifndef G1WB_LOWER_CFG_BUILDER_H
#define G1WB_LOWER_CFG_BUILDER_H

#include "base/asm-recipes.h"
#include "base/runtime-symbols.h"

namespace g1wb {

class cfg_builder {
public:
  /* The code goes after STATEMENT, and gets its location. */
  explicit cfg_builder(gimple *statement);

  /* Where the function goes on. */
  basic_block done() const {
    return m_done;
  }

  /* A block to branch to, and to fill later with continue_in. */
  basic_block new_block();

  /* Under step-lines=on, debug information puts the code from here on in a file named for STEP. */
  void begin_step(const char *step);

  void append(gimple *statement);
  tree compute(tree_code code, tree left, tree right);
  tree convert(tree type, tree value);
  tree load(tree lvalue);
  void store(tree lvalue, tree value);
  /* Returns its result, or null if it has none. */
  tree call(const runtime_function &function, const std::vector<tree> &arguments);

  /* The same for a function of the program. LANDING_PAD is that of the first statement, and gets
     the call's exceptions. */
  tree call_program(tree callee, const std::vector<tree> &arguments, int landing_pad);

  /* Returns its output, of type RESULT; with a null RESULT it has none. It is volatile if it has
     no output, or has clobbers. */
  tree assemble(const asm_recipe &recipe, tree result, const std::vector<tree> &inputs);

  /* Goes to TARGET if the comparison holds, which is expected in PERMILLE of a thousand cases. */
  void branch_if(tree_code code, tree left, tree right, int permille, basic_block target);

  /* A new block with a PHI. Each branch to it is followed by a call of pass_to, with its value. */
  gphi *new_merge(tree type);
  void pass_to(gphi *merge, tree value);

  /* Goes on in such a block, with the value FIRST. `repeat` ends a block by going back there. */
  gphi *begin_loop(tree first);
  void repeat(gphi *loop, tree value);

  /* Ends the current block. */
  void jump(basic_block target);
  void end_function(tree result);
  void continue_in(basic_block block);

private:
  gcall *build_call(tree callee, const std::vector<tree> &arguments);
  void connect(basic_block target, int flags, profile_probability probability);

  location_t m_location;
  basic_block m_current, m_done;
};

} // namespace g1wb

#endif
