/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each diagnostic is at the store, and has a note with the way out. */
#include "owners/needs.h"

namespace g1wb {

namespace {

location_t place_of(const hook_marker &marker) {
  return user_location(statement_location(marker.statement));
}

/* It is a warning if the write only may touch a slot. Returns whether anything was shown. */
bool complain(const hook_marker &marker, const char *message, ...) {
  va_list arguments;
  va_start(arguments, message);
  bool shown = diagnose(marker.plan().is_certain, place_of(marker), message, &arguments);
  va_end(arguments);
  return shown;
}

void complain_of_missing_hook(const hook_marker &marker) {
  const hook_plan &plan = marker.plan();
  const char *set = plan.set.c_str();
  hook_role of_slot = is_before_role(plan.role) ? ROLE_BEFORE : ROLE_AFTER;
  if (plan.role == ROLE_BUFFER) {
    if (complain(marker,
                 "g1wb: this store gives an object a buffer, and no %<buffer%> hook is declared"))
      inform(place_of(marker), "declare %<G1WB_HOOK(default, buffer) void f(T *owner)%>");
  } else if (is_range_role(plan.role) && find_hook(plan.set, of_slot)) {
    if (complain(marker, "g1wb: this write needs the %qs hook of set %qs, which is not declared",
                 HOOK_ROLE_NAMES[plan.role], set))
      inform(place_of(marker), "it writes many slots, or words that may not be references");
  } else if (complain(marker, "g1wb: this store needs a hook of set %qs, and none is declared",
                      set)) {
    inform(place_of(marker), "declare a function with %<G1WB_HOOK(%s, after)%>", set);
  }
}

void complain_of_owner(const hook_marker &marker, location_t lost) {
  const hook_plan &plan = marker.plan();
  if (!complain(marker,
                "g1wb: hook %qD takes the owning object, which is not certain for this store",
                plan.slots.hook.decl))
    return;
  inform(place_of(marker),
         "annotate the pointer that it goes through with %<G1WB_OWNED%> or %<G1WB_ROOTS%>, declare "
         "%<G1WB_FALLBACK(%s, %s)%> or a lookup with %<G1WB_HOOK(%s, owner)%>, or use "
         "%<G1WB_RAW_STORE%> and call the hook yourself",
         plan.set.c_str(), HOOK_ROLE_NAMES[plan.role], plan.set.c_str());
  if (lost != UNKNOWN_LOCATION && LOCATION_LINE(lost) != LOCATION_LINE(place_of(marker)))
    inform(lost, "the pointer has no certain owner from here on");
}

bool check_signature(const hook_marker &marker, const hook_function &hook) {
  if (hook.wrong_signature &&
      complain(marker, "g1wb: hook %qD, which this store needs, has the wrong signature",
               hook.decl))
    inform(DECL_SOURCE_LOCATION(hook.decl), "it should be %qs%s", hook.wrong_signature,
           strstr(hook.wrong_signature, "S *") ? ", where S is a G1WB_STATE" : "");
  return !hook.wrong_signature;
}

void warn_of_range_for_buffer(const hook_marker &marker) {
  static bool has_warned;
  system_header_warnings shown;
  if (!std::exchange(has_warned, true) &&
      warning_at(place_of(marker), 0,
                 "g1wb: this store gives an object a buffer, and no %<buffer%> hook is declared; "
                 "%qD runs in its place, with a size of 0",
                 marker.plan().slots.hook.decl))
    inform(place_of(marker), "declare %<G1WB_HOOK(default, buffer) void f(T *owner)%>");
}

} // namespace

unsigned homes_with_barrier(const hook_function &hook, unsigned homes) {
  if (!hook.takes_owner && homes & IN_NEW_BUFFER)
    homes |= IN_UNKNOWN;
  return homes & (IN_OBJECT | IN_UNKNOWN);
}

reason reason_for_no_hook(unsigned homes) {
  return homes & IN_ROOTS        ? REMOVED_ROOTS
         : homes & IN_NEW_BUFFER ? REMOVED_NEW_BUFFER
         : homes & IN_AUTOMATIC  ? REMOVED_AUTOMATIC
                                 : REMOVED_DEAD_CODE;
}

std::vector<hook_function> functions_called(const hook_choice &choice, unsigned homes) {
  if (!choice.hook.takes_owner || !(homes & IN_UNKNOWN))
    return {choice.hook};
  if (!choice.fallback.decl)
    return {choice.hook, choice.owner_lookup};
  if (homes & IN_OBJECT)
    return {choice.hook, choice.fallback};
  return {choice.fallback};
}

bool check_hooks(const hook_marker &marker, const home_use &use) {
  auto_diagnostic_group group;
  const hook_choice &choice = marker.plan().slots;
  if (!choice.hook.decl) {
    complain_of_missing_hook(marker);
    return false;
  }
  if (!check_signature(marker, choice.hook))
    return false;
  for (const hook_function &called : functions_called(choice, marker.homes)) {
    if (!called.decl)
      complain_of_owner(marker, where_owner_is_lost(use));
    if (!called.decl || !check_signature(marker, called))
      return false;
  }
  if (marker.plan().role == ROLE_BUFFER && choice.hook.role != ROLE_BUFFER)
    warn_of_range_for_buffer(marker);
  return true;
}

bool check_state_lookup(const hook_marker &marker, tree obstacle, bool several) {
  auto_diagnostic_group group;
  const hook_choice &choice = marker.plan().slots;
  std::vector<hook_function> called = functions_called(choice, marker.homes);
  bool has_owner = std::all_of(called.begin(), called.end(), [](const hook_function &one) {
    return one.takes_owner || !one.takes_state;
  });
  if (choice.state_lookup.decl && (has_owner || !choice.state_lookup.takes_owner))
    return check_signature(marker, choice.state_lookup);
  if (complain(marker,
               "g1wb: the hook for this store takes the state, which is not certain here")) {
    inform(DECL_SOURCE_LOCATION(obstacle),
           several ? "%qD has pointers to more than one state"
                   : "%qD has no pointer to the state at that point",
           obstacle);
    inform(place_of(marker),
           "make the store in a function that has one state, annotate a pointer to a local or to "
           "roots with %<G1WB_ROOTS%>, declare a lookup%s with "
           "%<G1WB_HOOK(%s, state)%>, or use %<G1WB_RAW_STORE%> and call the hook yourself",
           has_owner ? "" : " that takes no owner", marker.plan().set.c_str());
  }
  return false;
}

} // namespace g1wb
