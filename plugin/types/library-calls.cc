/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The table of library functions that write, and the search in it. */
#include "types/library-calls.h"

namespace g1wb {

namespace {

const int NO = NO_ARGUMENT;
const int WIDE = -2;       /* as a count: the size is in wide characters */
const int WCHAR_BYTES = 4; /* the C library's, whatever -fshort-wchar says */

/* The name and effect; then destination, second, origin, value, size and count. */
const library_function library_functions[] = {
    {"memcpy", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"memmove", MOVES_BYTES, 0, NO, 1, NO, 2, NO},
    {"mempcpy", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"__mempcpy", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"__memcpy_chk", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"__memmove_chk", MOVES_BYTES, 0, NO, 1, NO, 2, NO},
    {"__mempcpy_chk", WRITES_BYTES, 0, NO, 1, NO, 2, NO},
    {"bcopy", MOVES_BYTES, 1, NO, 0, NO, 2, NO},
    {"memccpy", WRITES_BYTES, 0, NO, 1, NO, 3, NO},
    {"wmemcpy", WRITES_BYTES, 0, NO, 1, NO, 2, WIDE},
    {"wmemmove", MOVES_BYTES, 0, NO, 1, NO, 2, WIDE},
    {"wmempcpy", WRITES_BYTES, 0, NO, 1, NO, 2, WIDE},
    {"qsort", SORTS, 0, NO, NO, NO, 2, 1},
    {"qsort_r", SORTS, 0, NO, NO, NO, 2, 1},
    {"fread", WRITES_BYTES, 0, NO, NO, NO, 1, 2},
    {"fread_unlocked", WRITES_BYTES, 0, NO, NO, NO, 1, 2},
    {"__fread_chk", WRITES_BYTES, 0, NO, NO, NO, 2, 3},
    {"__fread_unlocked_chk", WRITES_BYTES, 0, NO, NO, NO, 2, 3},
    {"read", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"pread", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"pread64", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"recv", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"recvfrom", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"mq_receive", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"mq_timedreceive", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"__read_chk", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"__pread_chk", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"__pread64_chk", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"__recv_chk", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"__recvfrom_chk", WRITES_BYTES, 1, NO, NO, NO, 2, NO},
    {"wmemset", WRITES_NO_POINTER, 0, NO, NO, NO, 2, WIDE},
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
const library_function *find_by_name(const char *name, int *suffix) {
  if (has_prefix(name, "__builtin_"))
    name += strlen("__builtin_");

  std::string stem = name;
  *suffix = is_atomic_name(name) ? atoi(strrchr(name, '_') + 1) : 0;
  if (*suffix)
    stem = strstr(name, "fetch") ? "fetch" : stem.substr(0, stem.rfind('_'));
  for (const library_function &entry : library_functions)
    if (stem == entry.name && (entry.size == NO) == (*suffix != 0))
      return &entry;
  return NULL;
}

/* `void *copy(void *, const void *, size_t) __asm__("memcpy")` is memcpy too. */
const library_function *find_by_decl(tree function, int *suffix) {
  if (!TREE_PUBLIC(function))
    return NULL;
  const library_function *entry = find_by_name(name_of(function), suffix);
  if (entry || !DECL_ASSEMBLER_NAME_SET_P(function))
    return entry;
  const char *label = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function));
  return *label == '*' ? find_by_name(label + 1, suffix) : NULL;
}

bool is_void_pointer(tree type, bool to_const) {
  return POINTER_TYPE_P(type) && VOID_TYPE_P(TREE_TYPE(type)) &&
         bool(TYPE_READONLY(TREE_TYPE(type))) == to_const;
}

} // namespace

bool has_type_of_memmove(tree type) {
  tree list = type ? TYPE_ARG_TYPES(type) : NULL_TREE;
  return list && list_length(list) == 4 && is_void_pointer(TREE_TYPE(type), false) &&
         is_void_pointer(TREE_VALUE(list), false) &&
         is_void_pointer(TREE_VALUE(chain_index(1, list)), true) &&
         useless_type_conversion_p(size_type_node, TREE_VALUE(chain_index(2, list)));
}

bool match_library_call(tree callee, tree type, const std::vector<tree> &arguments,
                        library_call *call) {
  int suffix;
  const library_function *entry = callee                      ? find_by_decl(callee, &suffix)
                                  : has_type_of_memmove(type) ? find_by_name("memmove", &suffix)
                                                              : NULL;
  if (!entry)
    return false;

  /* A program may have a function of its own by one of these names. */
  auto fits = [&](int position, bool pointer) {
    if (position < 0 || position >= (int)arguments.size())
      return position < 0;
    tree given = TREE_TYPE(arguments[position]);
    return pointer ? POINTER_TYPE_P(given) : INTEGRAL_TYPE_P(given);
  };
  if (!fits(entry->destination, true) || !fits(entry->second, true) || !fits(entry->origin, true) ||
      !fits(entry->value, false) || !fits(entry->size, false) || !fits(entry->count, false) ||
      (entry->effect == SORTS && (!fits(3, true) || (arguments.size() > 4 && !fits(4, true)))))
    return false;

  tree element_size = suffix ? size_int(suffix) : fold_convert(sizetype, arguments[entry->size]);
  tree count = entry->count == NO     ? size_one_node
               : entry->count == WIDE ? size_int(WCHAR_BYTES)
                                      : fold_convert(sizetype, arguments[entry->count]);
  *call = {entry, is_atomic_name(entry->name) || suffix,
           fold_build2(MULT_EXPR, sizetype, element_size, count),
           entry->origin == NO ? NULL_TREE : arguments[entry->origin], element_size};
  return true;
}

bool is_library_writer(tree function) {
  int suffix;
  return function && find_by_decl(function, &suffix);
}

} // namespace g1wb
