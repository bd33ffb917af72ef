/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps the setting as an attribute of functions. */
#include "keep/setting.h"

#include "types/annotations.h"

namespace g1wb {

namespace {

const char AT_CALLS[] = "g1wb keeps alive at calls";
const char ANYWHERE[] = "g1wb keeps alive anywhere";

#define PLUGIN_IS_LOADED ".Lg1wb_plugin_is_loaded"

void set_for_all_functions(keep_alive_choice setting) {
  tree name = get_identifier(setting == KEEP_ALIVE_ON ? ANYWHERE : AT_CALLS);
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    DECL_ATTRIBUTES(node->decl) = tree_cons(name, NULL_TREE, DECL_ATTRIBUTES(node->decl));
}

} // namespace

keep_alive_choice keep_alive_setting(tree function) {
  keep_alive_choice recorded = annotation(function, ANYWHERE)   ? KEEP_ALIVE_ON
                               : annotation(function, AT_CALLS) ? KEEP_ALIVE_CALLS
                                                                : KEEP_ALIVE_OFF;
  return std::max(recorded, keep_alive_choice(options.keep_alive));
}

void record_keep_alive() {
  if (in_lto_p || !flag_generate_lto || options.keep_alive == KEEP_ALIVE_OFF)
    return;
  set_for_all_functions(keep_alive_choice(options.keep_alive));
  static const char test[] = "\t.ifndef " PLUGIN_IS_LOADED "\n"
                             "\t.error \"g1wb: link with -fplugin=g1wb.so too when using -flto\"\n"
                             "\t.endif\n";
  symtab->finalize_toplevel_asm(build_string(strlen(test), test));
}

void spread_keep_alive() {
  keep_alive_choice strictest = KEEP_ALIVE_OFF;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    strictest = std::max(strictest, keep_alive_setting(node->decl));
  if (strictest != KEEP_ALIVE_OFF)
    set_for_all_functions(strictest);
}

void note_plugin_in_assembly() {
  if (asm_out_file && (in_lto_p || (flag_generate_lto && options.keep_alive != KEEP_ALIVE_OFF)))
    fputs("\t.set " PLUGIN_IS_LOADED ", 1\n", asm_out_file);
}

} // namespace g1wb
