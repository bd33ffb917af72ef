/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The words for each reason, and the list of this unit's entries. docs/reference/formats.md has the
   format. */
#include "report/report.h"

#include "base/arguments.h"
#include "report/report-file.h"

namespace g1wb {

namespace {

struct reason_text {
  const char *outcome;
  const char *name;
  const char *explanation;
};

const reason_text reason_texts[] = {
    {},
    {"inserted", "inline", "the full sequence"},
    {"inserted", "non-null", "with no NULL check, since the value is not NULL"},
    {"inserted", "shared", "sharing its card check with a neighbouring store"},
    {"inserted", "mutual", "one filter for two objects that are linked to each other"},
    {"inserted", "compact", "out of line, since the code is cold or optimised for size"},
    {"inserted", "range", "one barrier for the whole range"},
    {"inserted", "loop-range", "one range barrier for the whole loop"},
    {"inserted", "hook", "a call of the program's hook"},
    {"inserted", "fallback", "the owner is not certain, so the fallback or the lookup may run"},
    {"inserted", "check", "a call of the checker"},
    {"removed", "null", "the value is NULL, or of a type that holds no pointer"},
    {"removed", "automatic", "the slot is in an automatic variable or a register"},
    {"removed", "roots", "the slot is in G1WB_ROOTS memory"},
    {"removed", "outside-heap", "the value is not in the heap"},
    {"removed", "young", "the object is young, and nothing could have collected since"},
    {"removed", "overwritten", "the slot is written again before anything could collect"},
    {"removed", "new-buffer", "the buffer hook will run when an object is given this buffer"},
    {"removed", "same-buffer", "the pointer only moves within its buffer"},
    {"removed", "plain-member", "this member of the union holds no reference"},
    {"removed", "dead-code", "GCC deleted the store, which never runs"},
    {"suppressed", "no-barrier", "the function is G1WB_NO_BARRIER or a hook"},
    {"suppressed", "raw-store", "G1WB_RAW_STORE"},
    {"suppressed", "unchecked", "G1WB_UNCHECKED or untyped-copies=off"},
    {"suppressed", "ignored", "the description ignores this member"},
    {"suppressed", "no-hook", "a hook is missing, as a warning has said"},
    {"suppressed", "barrier-none", "barrier=none"},
    {"deferred", "link-time", "the link-time optimiser decides"},
};
static_assert(ARRAY_SIZE(reason_texts) == DEFERRED_TO_LINK + 1, "a text for each reason");

const char *const side_names[] = {"pre", "post"};

struct entry {
  std::string file;
  int line, column;
  std::string function, slot;
  barrier_side side;
  std::string emitted_in;
  reason why;
  bool may_reach_link;
};

std::vector<entry> entries;

/* The sites that have markers, by number. One that still has NEEDS_BARRIER at the end was never
   reported: GCC deleted its markers, or they went into the LTO output. */
std::vector<entry> open_sites;

entry make_entry(const site &where, barrier_side side, reason why) {
  expanded_location place = expand_location(gimple_location(where.statement));
  return {
      place.file ? place.file : "",   place.line, place.column, where.function, where.slot, side,
      name_of(current_function_decl), why,        false};
}

std::string to_json(const entry &store) {
  const reason_text &text = reason_texts[store.why];
  return "{\"file\":" + json_string(store.file) + ",\"line\":" + std::to_string(store.line) +
         ",\"column\":" + std::to_string(store.column) +
         ",\"function\":" + json_string(store.function) + ",\"slot\":" + json_string(store.slot) +
         ",\"barrier\":" + json_string(side_names[store.side]) +
         ",\"outcome\":" + json_string(text.outcome) + ",\"reason\":" + json_string(text.name) +
         ",\"emitted_in\":" + json_string(store.emitted_in) + "}";
}

} // namespace

bool reporting() {
  return options.report || dump_enabled_p();
}

void report(const site &where, barrier_side side, reason why) {
  const reason_text &text = reason_texts[why];
  if (dump_enabled_p())
    dump_printf_loc(MSG_OPTIMIZED_LOCATIONS, where.statement,
                    "g1wb: %s-write barrier %s (%s) for %s in %s: %s\n", side_names[side],
                    text.outcome, text.name, where.slot.c_str(), where.function.c_str(),
                    text.explanation);
  if (options.report)
    entries.push_back(make_entry(where, side, why));
}

/* The number also makes each string unique. GCC could otherwise merge the markers of two sites, and
   one of them would be reported as dead code. */
tree open_site(const site &where, barrier_side side, bool may_reach_link) {
  std::string name = std::to_string(open_sites.size()) + " " + std::to_string(side) + " " +
                     where.function + " " + where.slot;
  open_sites.push_back(make_entry(where, side, NEEDS_BARRIER));
  open_sites.back().may_reach_link = may_reach_link;
  return build_string_literal(name.size() + 1, name.c_str());
}

void report_marker(gimple *marker, tree name, reason why) {
  if (!reporting())
    return;
  char *rest;
  size_t number = strtoul(c_getstr(name), &rest, 10);
  barrier_side side = static_cast<barrier_side>(strtoul(rest, &rest, 10));
  const char *slot = strchr(rest + 1, ' ');
  report({marker, std::string(rest + 1, slot - rest - 1), slot + 1}, side, why);
  if (!in_lto_p)
    open_sites[number].why = why;
}

void write_report() {
  /* -fcompare-debug compiles the unit a second time. */
  if (!options.report || seen_error() || flag_compare_debug || flag_wpa)
    return;
  for (entry &unreported : open_sites)
    if (unreported.why == NEEDS_BARRIER) {
      unreported.why =
          flag_generate_lto && unreported.may_reach_link ? DEFERRED_TO_LINK : REMOVED_DEAD_CODE;
      entries.push_back(unreported);
    }
  std::stable_sort(entries.begin(), entries.end(), [](const entry &a, const entry &b) {
    return std::tie(a.file, a.line, a.column) < std::tie(b.file, b.line, b.column);
  });

  std::string stores;
  for (const entry &store : entries)
    stores += (stores.empty() ? "" : ",") + to_json(store);
  save_report(options.report, "[" + stores + "]");
}

} // namespace g1wb
