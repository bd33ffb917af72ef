/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "writers.h"

namespace g1wb {

namespace {

const int NO = NO_ARGUMENT;

/* The name and effect; then destination, second, origin, value, size and count. */
const writer writers[] = {
    {"memcpy", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"memmove", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"mempcpy", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"__mempcpy", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"__memcpy_chk", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"__memmove_chk", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"__mempcpy_chk", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"bcopy", WRITES_BYTES, 1, NO, 0, NO, 2, NO},
    {"qsort", WRITES_BYTES, 0, NO, NO, NO, 2, 1},
    {"qsort_r", WRITES_BYTES, 0, NO, NO, NO, 2, 1},
    {"fread", WRITES_BYTES, 0, NO, NO, NO, 1, 2},
    {"read", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"pread", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"memset", WRITES_NO_POINTER, 0, NO, NO, NO, 2, NO},
    {"__memset_chk", WRITES_NO_POINTER, 0, NO, NO, NO, 2, NO},
    {"bzero", WRITES_NO_POINTER, 0, NO, NO, NO, 1, NO},
    {"explicit_bzero", WRITES_NO_POINTER, 0, NO, NO, NO, 1, NO},
    {"__explicit_bzero_chk", WRITES_NO_POINTER, 0, NO, NO, NO, 1, NO},

    /* libatomic's forms, for any size. */
    {"__atomic_load", WRITES_BYTES, 2, NO, 1, NO, 0, NO},
    {"__atomic_store", WRITES_BYTES, 1, NO, 2, NO, 0, NO},
    {"__atomic_exchange", WRITES_BYTES, 1, 3, 2, NO, 0, NO},
    {"__atomic_compare_exchange", WRITES_IF_TRUE, 1, 2, 3, NO, 0, NO},

    /* These end in their size. "fetch" stands for every read-modify-write. */
    {"__atomic_store", WRITES_VALUE, 0, NO, NO, 1, NO, NO},
    {"__atomic_exchange", WRITES_VALUE, 0, NO, NO, 1, NO, NO},
    {"__atomic_compare_exchange", WRITES_IF_TRUE, 0, 1, NO, 2, NO, NO},
    {"__sync_lock_test_and_set", WRITES_VALUE, 0, NO, NO, 1, NO, NO},
    {"__sync_lock_release", WRITES_NO_POINTER, 0, NO, NO, NO, NO, NO},
    {"__sync_bool_compare_and_swap", WRITES_IF_TRUE, 0, NO, NO, 2, NO, NO},
    {"__sync_val_compare_and_swap", WRITES_IF_EQUAL, 0, NO, NO, 2, NO, NO},
    {"fetch", WRITES_BYTES, 0, NO, NO, NO, NO, NO},
};

bool is_atomic_name(const char *name) {
  return has_prefix(name, "__atomic_") || has_prefix(name, "__sync_");
}

/* *SUFFIX gets the size that ends an atomic builtin's name, or 0. */
const writer *find_writer(tree function, int *suffix) {
  if (!function || !TREE_PUBLIC(function))
    return NULL;
  const char *name = name_of(function);
  if (has_prefix(name, "__builtin_"))
    name += strlen("__builtin_");

  std::string stem = name;
  *suffix = is_atomic_name(name) ? atoi(strrchr(name, '_') + 1) : 0;
  if (*suffix)
    stem = strstr(name, "fetch") ? "fetch" : stem.substr(0, stem.rfind('_'));
  for (const writer &entry : writers)
    if (stem == entry.name && (entry.size == NO) == (*suffix != 0))
      return &entry;
  return NULL;
}

} // namespace

bool match_writer(tree callee, const std::vector<tree> &arguments, writer_call *call) {
  int suffix;
  const writer *entry = find_writer(callee, &suffix);
  if (!entry)
    return false;

  /* A program may have a function of its own by one of these names. */
  auto fits = [&](int position, bool pointer) {
    if (position == NO || position >= (int)arguments.size())
      return position == NO;
    tree type = TREE_TYPE(arguments[position]);
    return pointer ? POINTER_TYPE_P(type) : INTEGRAL_TYPE_P(type);
  };
  if (!fits(entry->destination, true) || !fits(entry->second, true) || !fits(entry->origin, true) ||
      !fits(entry->value, false) || !fits(entry->size, false) || !fits(entry->count, false))
    return false;

  tree size = suffix ? size_int(suffix) : fold_convert(sizetype, arguments[entry->size]);
  if (entry->count != NO)
    size = fold_build2(MULT_EXPR, sizetype, size, fold_convert(sizetype, arguments[entry->count]));
  *call = {entry, is_atomic_name(name_of(callee)), size};
  return true;
}

std::vector<tree *> writer_destinations(tree node, writer_call *call) {
  std::vector<tree *> destinations;
  if (TREE_CODE(node) != CALL_EXPR)
    return destinations;
  tree *first = CALL_EXPR_ARGP(node);
  if (match_writer(get_callee_fndecl(node), {first, first + call_expr_nargs(node)}, call))
    for (int position : {call->callee->destination, call->callee->second})
      if (position != NO)
        destinations.push_back(first + position);
  return destinations;
}

bool is_writer(tree function) {
  int suffix;
  return find_writer(function, &suffix);
}

} // namespace g1wb
