/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loads the plugin, and places its work in GCC's pipeline. Each folder includes only those above
   it. docs/internals/architecture.md follows a store.

     base/      GCC's API, the arguments, the runtime's symbols, the interface of a kind of barrier
     types/     which types hold references, and which library functions write
     report/    what the user and the object file are told
     front/     after parsing: what only the source still shows
     escapes/   after parsing: the warnings about addresses that lose their annotation
     mark/      high GIMPLE: finds each write, and asks the chosen kind for its barrier
     kinds/     barrier=g1, card and hook add a marker; barrier=check adds a call
     owners/    the whole unit in SSA form: which stores are into roots, and whose the others are
     optimize/  while GCC optimises: markers are removed and merged
     lower/     late GIMPLE: markers become the barrier's code
     keep/      the last GIMPLE: objects that are in use stay visible on a stack that is scanned
     earlyret/  forced early return, which is apart from all of these  */
#include "base/arguments.h"
#include "base/externals.h"
#include "base/loading.h"
#include "earlyret/checks.h"
#include "earlyret/eligibility.h"
#include "earlyret/holds.h"
#include "earlyret/quiet-calls.h"
#include "earlyret/repeated-checks.h"
#include "escapes/warnings.h"
#include "front/alignment.h"
#include "front/casts.h"
#include "front/checked-unit.h"
#include "front/copy-calls.h"
#include "front/declarations.h"
#include "front/description-file.h"
#include "front/destinations.h"
#include "front/exposures.h"
#include "front/heap-uses.h"
#include "front/lent-addresses.h"
#include "front/lent-allocators.h"
#include "front/named-annotations.h"
#include "front/new-objects.h"
#include "front/object-members.h"
#include "front/thread-locals.h"
#include "front/views.h"
#include "front/visit-slots.h"
#include "keep/decoded.h"
#include "keep/entries.h"
#include "keep/keep-alive.h"
#include "keep/probes.h"
#include "keep/setting.h"
#include "lower/hook-calls.h"
#include "lower/lower.h"
#include "mark/forbid.h"
#include "mark/mark.h"
#include "mark/marker.h"
#include "optimize/loops.h"
#include "optimize/prune.h"
#include "owners/resolve.h"
#include "report/report.h"
#include "report/stand-ins.h"
#include "report/unit-record.h"
#include "report/unit-table.h"
#include "types/attributes.h"
#include "types/description.h"
#include "types/hook-table.h"
#include "types/slots.h"

#define G1WB_EXPORT __attribute__((visibility("default")))
G1WB_EXPORT int plugin_is_GPL_compatible;

namespace g1wb {

namespace {

/* The only new functions at link time are those that GCC makes up. */
bool may_have_writes() {
  return !in_lto_p && unit_has_references();
}

bool may_have_markers() {
  return in_lto_p || (unit_has_references() && chosen_barrier().uses_markers());
}

bool may_weigh_markers() {
  return may_have_markers() && cfun->after_inlining;
}

bool may_have_hook_markers() {
  return !in_lto_p && !seen_error() && unit_has_references() && chosen_barrier().calls_hooks();
}

bool may_have_any_markers() {
  return may_have_markers() || may_have_hook_markers();
}

bool needs_owners() {
  return may_have_hook_markers() ||
         (!in_lto_p && !seen_error() && may_have_markers() && unit_has_roots());
}

bool may_have_many_checks() {
  return in_lto_p || earlyret_is_for_all();
}

bool always() {
  return true;
}

struct pass_place {
  const char *name;
  unsigned (*run)(function *);
  bool (*gate)();
  const char *neighbour; /* GCC's pass that it stands beside */
  pass_positioning_ops side;
  int instance; /* which run of the neighbour, or 0 for each */
};

const pass_place pass_places[] = {
    /* Before cleanup handlers are lowered, and before hook calls, which get no check, are added. */
    {"g1wb_earlyret", insert_return_checks, earlyret_is_on, "omplower", PASS_POS_INSERT_BEFORE, 1},
    /* The last place where stores have their types, and memcpy is not folded yet. */
    {"g1wb_mark", mark_writes, may_have_writes, "omplower", PASS_POS_INSERT_BEFORE, 1},
    /* The first place where values can be followed. */
    {"g1wb_decoded", fix_decoded_pointers, always, "ssa", PASS_POS_INSERT_AFTER, 1},
    /* Each forwprop turns `p = &local; *p = v` into `local = v`. Removing that marker at once lets
       the next passes keep `local` in a register. */
    {"g1wb_prune", prune_markers, may_have_any_markers, "forwprop", PASS_POS_INSERT_AFTER, 0},
    /* Each ccp follows some inlining, and deletes what is left of a check. */
    {"g1wb_repeated_checks", remove_repeated_checks, may_have_many_checks, "ccp",
     PASS_POS_INSERT_BEFORE, 0},
    /* One ccp is the first optimiser after the inliner. */
    {"g1wb_weigh", weigh_markers, may_weigh_markers, "ccp", PASS_POS_INSERT_BEFORE, 0},
    /* Inlining is over, and the main optimisations should see the allocators' results. */
    {"g1wb_young", finish_pruning, may_have_markers, "pre", PASS_POS_INSERT_BEFORE, 1},
    /* Ahead of the passes that make memmove and vector code. */
    {"g1wb_loops", merge_loop_markers, may_have_markers, "ldist", PASS_POS_INSERT_BEFORE, 1},
    /* As late as can be while tail calls are still found and dead code is still removed. */
    {"g1wb_lower", lower_markers, may_have_markers, "tailc", PASS_POS_INSERT_BEFORE, 1},
    /* -O0 and -Og have no tailc. Sanitizers are done, so they do not instrument the barrier. */
    {"g1wb_lower_O0", lower_markers, may_have_markers, "sanopt", PASS_POS_INSERT_BEFORE, 1},
    /* No optimiser is left that could hide a pointer again. */
    {"g1wb_keep_alive", keep_objects_alive, always, "optimized", PASS_POS_INSERT_BEFORE, 1},
    {"g1wb_entry", guard_entry, always, "optimized", PASS_POS_INSERT_BEFORE, 1},
    {"g1wb_probes", add_probes, always, "optimized", PASS_POS_INSERT_BEFORE, 1},
};

pass_data describe_pass(opt_pass_type type, const char *name) {
  return {type, name, OPTGROUP_OTHER, TV_PLUGIN_RUN, 0, 0, 0, 0, 0};
}

class function_pass : public gimple_opt_pass {
public:
  explicit function_pass(const pass_place &place)
      : gimple_opt_pass(describe_pass(GIMPLE_PASS, place.name), g), m_place(place) {}

  opt_pass *clone() override {
    return new function_pass(m_place);
  }
  bool gate(function *) override {
    return m_place.gate();
  }
  unsigned execute(function *fun) override {
    return m_place.run(fun);
  }

private:
  const pass_place &m_place;
};

struct unit_pass_place {
  const char *name;
  void (*run)();
  bool (*gate)();
  const char *after; /* a group of GCC's passes, or the pass above */
};

const unit_pass_place unit_pass_places[] = {
    /* These three come before anything is inlined, so no diagnostic depends on optimisation. */
    {"g1wb_owners", resolve_owners, needs_owners, "build_ssa_passes"},
    {"g1wb_forbid", check_forbidden_barriers, always, "g1wb_owners"},
    {"g1wb_prepare_hooks", prepare_hook_markers, may_have_hook_markers, "g1wb_forbid"},
    /* Small helpers have been inlined, and the main inliner is still to come, for the hooks. */
    {"g1wb_lower_hooks", lower_hook_markers, may_have_hook_markers, "opt_local_passes"},
    /* The last two before a unit is written out for LTO, and after the splitting of functions. */
    {"g1wb_record_keep_alive", record_keep_alive, always, "g1wb_lower_hooks"},
    {"g1wb_forbid_markers", forbid_unlowered_markers, may_have_markers, "g1wb_record_keep_alive"},
};

class unit_pass : public simple_ipa_opt_pass {
public:
  explicit unit_pass(const unit_pass_place &place)
      : simple_ipa_opt_pass(describe_pass(SIMPLE_IPA_PASS, place.name), g), m_place(place) {}

  bool gate(function *) override {
    return m_place.gate();
  }
  unsigned execute(function *) override {
    m_place.run();
    return 0;
  }

private:
  const unit_pass_place &m_place;
};

/* The work that needs the functions of all units. */
class link_time_pass : public ipa_opt_pass_d {
public:
  link_time_pass()
      : ipa_opt_pass_d(describe_pass(IPA_PASS, "g1wb_link_time"), g, NULL, NULL, NULL, NULL, NULL,
                       NULL, 0, NULL, NULL) {}

  bool gate(function *) override {
    return in_lto_p && !flag_ltrans;
  }
  unsigned execute(function *) override {
    check_forbidden_barriers();
    spread_keep_alive();
    spread_heap_uses();
    return 0;
  }
};

void add_pass(const char *plugin, register_pass_info place) {
  register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, NULL, &place);
}

void (*front_end_parse_file)();

/* The bodies are examined only after parsing. Every type is complete by then, every helper can be
   seen, and the functions of a precompiled header are treated by this unit's own arguments. */
void parse_and_examine() {
  front_end_parse_file();
  if (seen_error())
    return;
  std::vector<tree> functions;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (DECL_SAVED_TREE(node->decl))
      functions.push_back(node->decl);
  std::reverse(functions.begin(), functions.end()); /* into the order of the source */

  finish_named_annotations(functions);
  check_remembered_records();
  note_types_with_slots(remembered_records());
  for (tree function : functions)
    check_pointer_parameters(function);
  if (seen_error())
    return;
  /* These cache facts of unit-facts.h, which must be read before GCC frees unused identifiers. */
  unit_has_roots();
  unit_has_misaligned_slots();

  /* barrier=hook needs the types of `copy(to, from, n)` if `copy` may point to memcpy. A kind that
     takes any bytes covers that call as an untyped copy. */
  if (!chosen_barrier().takes_any_bytes())
    look_for_copy_pointers(functions);
  look_for_description(functions);
  for (tree function : functions)
    apply_ignored_files(function);
  if (references_come_in_pieces() && !options.gc)
    find_lent_allocators(functions);
  /* An unedited runtime has no way to answer a warning, and may be built with -Werror. Under
     tag=bytes a write through any type has its barrier. */
  if (unit_has_references() && !options.description && !references_come_in_pieces()) {
    viewing_slots view(options.gc ? REFERENCES_ONLY : SLOTS_WITH_BARRIERS);
    check_escapes(functions);
  }
  note_heap_uses(functions);
  for (tree function : functions) {
    expand_type_facts(function);
    if (unit_has_references()) {
      note_views(function);
      record_lent_addresses(function);
      record_destinations(function);
      check_alignment_of_objects(function);
      add_exposures(function);
    }
    name_new_objects(function);
    mark_acquisitions(function);
    note_if_quiet(function);
    expand_slot_visits(function);
    announce_thread_locals(function);
    announce_jumps(function);
    announce_calls_by_host(function);
  }
  announce_described_names(functions);
  for (tree function : functions)
    note_hook_with_checks(function);
  let_hooks_be_called(functions);
  if (unit_has_references())
    announce_types_with_roots(remembered_records());
  announce_when_loaded();
}

void on_function_start(void *, void *) {
  if (!lang_GNU_C())
    return;
  forget_casts();
  undefine_fread_macro();
}

/* GCC announces only the outermost function. */
void on_function_parsed(void *event_data, void *) {
  tree function = static_cast<tree>(event_data);
  if (lang_GNU_C())
    apply_named_annotations();
  note_declared_function(function);
  check_earlyret_annotation(function);
  if (cgraph_node *node = lang_GNU_C() ? cgraph_node::get(function) : NULL)
    for (node = first_nested_function(node); node; node = next_nested_function(node))
      on_function_parsed(node->decl, NULL);
}

void on_declaration_parsed(void *event_data, void *) {
  tree decl = static_cast<tree>(event_data);
  if (!lang_GNU_C())
    return;
  if (TREE_CODE(decl) == FUNCTION_DECL || TREE_CODE(decl) == TYPE_DECL)
    apply_named_annotations();
  if (TREE_CODE(decl) != FUNCTION_DECL) {
    check_declaration(decl);
    return;
  }
  note_declared_function(decl);
  check_earlyret_annotation(decl);
  if (!seen_error())
    note_hook(decl);
}

void on_type_parsed(void *type, void *) {
  if (!lang_GNU_C())
    return;
  apply_named_annotations();
  remember_record(static_cast<tree>(type));
  check_record(static_cast<tree>(type));
}

void on_unit_start(void *, void *) {
  note_plugin_in_assembly();
  if (lang_GNU_C()) {
    watch_casts();
    watch_declarations();
    front_end_parse_file = std::exchange(lang_hooks.parse_file, parse_and_examine);
  } else if (!in_lto_p && (!slots_need_annotation() || earlyret_is_for_all()))
    fatal_error(UNKNOWN_LOCATION, "g1wb: %qs cannot be applied to %s; only C is supported",
                slots_need_annotation() ? "earlyret=all" : ("tag=" + option_value("tag")).c_str(),
                lang_hooks.name);
}

void on_unit_lowered(void *, void *) {
  add_unit_table();
  rename_to_stand_ins();
  prepare_unit_record();
}

void on_unit_finish(void *, void *) {
  write_unit_record();
  write_report();
}

void register_with_gcc(const char *plugin) {
  static plugin_info info = {G1WB_VERSION, "GC write barriers; see -fplugin-arg-g1wb-help"};
  register_callback(plugin, PLUGIN_INFO, NULL, &info);
  register_callback(plugin, PLUGIN_ATTRIBUTES, register_observer_attributes, NULL);
  if (options.description && !lang_GNU_C() && strcmp(lang_hooks.name, "GNU GIMPLE") != 0) {
    register_callback(plugin, PLUGIN_INCLUDE_FILE, note_unchecked_unit, NULL);
    if (!options.annotations)
      return;
  }
  register_callback(plugin, PLUGIN_REGISTER_GGC_ROOTS, NULL,
                    const_cast<ggc_root_tab *>(external_roots));
  register_callback(plugin, PLUGIN_ATTRIBUTES, register_annotations, NULL);
  register_callback(plugin, PLUGIN_ATTRIBUTES, register_naming_attribute, NULL);
  register_callback(plugin, PLUGIN_INCLUDE_FILE, watch_includes, NULL);
  register_callback(plugin, PLUGIN_START_UNIT, on_unit_start, NULL);
  register_callback(plugin, PLUGIN_FINISH_TYPE, on_type_parsed, NULL);
  register_callback(plugin, PLUGIN_START_PARSE_FUNCTION, on_function_start, NULL);
  register_callback(plugin, PLUGIN_FINISH_DECL, on_declaration_parsed, NULL);
  register_callback(plugin, PLUGIN_PRE_GENERICIZE, on_function_parsed, NULL);
  register_callback(plugin, PLUGIN_ALL_IPA_PASSES_START, on_unit_lowered, NULL);
  register_callback(plugin, PLUGIN_FINISH_UNIT, on_unit_finish, NULL);
  for (const pass_place &place : pass_places)
    add_pass(plugin, {new function_pass(place), place.neighbour, place.instance, place.side});
  for (const unit_pass_place &place : unit_pass_places)
    add_pass(plugin, {new unit_pass(place), place.after, 1, PASS_POS_INSERT_AFTER});
  add_pass(plugin, {new link_time_pass(), "whole-program", 1, PASS_POS_INSERT_AFTER});
}

} // namespace

} // namespace g1wb

G1WB_EXPORT int plugin_init(plugin_name_args *plugin, plugin_gcc_version *running) {
  if (!g1wb::check_compiler(running) || !g1wb::check_only_copy(plugin) ||
      !g1wb::parse_options(plugin))
    return 1;
  g1wb::register_with_gcc(plugin->base_name);
  return 0;
}
