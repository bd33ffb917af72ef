/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "types/library-calls.h"

#include "types/annotations.h"

namespace g1wb {

namespace {

const int NO = NO_ARGUMENT;
const int WIDE = -2;       /* as a count: the size is in wide characters */
const int WCHAR_BYTES = 4; /* the C library's, whatever -fshort-wchar says */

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
    {"memccpy", WRITES_BYTES, 0, NO, 1, NO, 3, NO},
    {"wmemcpy", WRITES_BYTES, 0, NO, 1, NO, 2, WIDE},
    {"wmemmove", WRITES_BYTES, 0, NO, 1, NO, 2, WIDE},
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
const writer *find_by_name(const char *name, int *suffix) {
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

/* `void *copy(void *, const void *, size_t) __asm__("memcpy")` is memcpy too. */
const writer *find_writer(tree function, int *suffix) {
  if (!TREE_PUBLIC(function))
    return NULL;
  const writer *entry = find_by_name(name_of(function), suffix);
  if (entry || !DECL_ASSEMBLER_NAME_SET_P(function))
    return entry;
  const char *label = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function));
  return *label == '*' ? find_by_name(label + 1, suffix) : NULL;
}

bool is_void_pointer(tree type, bool to_const) {
  return POINTER_TYPE_P(type) && VOID_TYPE_P(TREE_TYPE(type)) &&
         bool(TYPE_READONLY(TREE_TYPE(type))) == to_const;
}

/* void *(void *, const void *, size_t) */
bool is_type_of_memmove(tree type) {
  tree list = type ? TYPE_ARG_TYPES(type) : NULL_TREE;
  return list && list_length(list) == 4 && is_void_pointer(TREE_TYPE(type), false) &&
         is_void_pointer(TREE_VALUE(list), false) &&
         is_void_pointer(TREE_VALUE(chain_index(1, list)), true) &&
         useless_type_conversion_p(size_type_node, TREE_VALUE(chain_index(2, list)));
}

bool copies_by_pointer;

/* Finds the address of memcpy or memmove, where that is not called on the spot. */
tree find_copy_as_value(tree *node, int *walk_subtrees, void *visited) {
  if (TREE_CODE(*node) == CALL_EXPR && get_callee_fndecl(*node)) {
    *walk_subtrees = 0;
    for (int i = 0; i < call_expr_nargs(*node); i++)
      if (walk_tree(&CALL_EXPR_ARG(*node, i), find_copy_as_value, visited,
                    static_cast<hash_set<tree> *>(visited)))
        return *node;
  }
  return TREE_CODE(*node) == FUNCTION_DECL && is_writer(*node) &&
                 is_type_of_memmove(TREE_TYPE(*node))
             ? *node
             : NULL_TREE;
}

} // namespace

void look_for_copy_pointers(const std::vector<tree> &functions) {
  hash_set<tree> visited;
  for (tree function : functions)
    copies_by_pointer |=
        walk_tree(&DECL_SAVED_TREE(function), find_copy_as_value, &visited, &visited) != NULL_TREE;
  varpool_node *variable;
  FOR_EACH_VARIABLE(variable)
  copies_by_pointer |=
      walk_tree(&DECL_INITIAL(variable->decl), find_copy_as_value, &visited, &visited) != NULL_TREE;
}

bool match_writer(tree callee, tree type, const std::vector<tree> &arguments, writer_call *call) {
  int suffix;
  const writer *entry = callee                     ? find_writer(callee, &suffix)
                        : is_type_of_memmove(type) ? find_by_name("memmove", &suffix)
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

std::vector<tree *> writer_destinations(tree node, writer_call *call) {
  std::vector<tree *> destinations;
  if (TREE_CODE(node) != CALL_EXPR || !CALL_EXPR_FN(node))
    return destinations;
  tree *first = CALL_EXPR_ARGP(node);
  if (match_writer(get_callee_fndecl(node),
                   copies_by_pointer ? TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(node))) : NULL_TREE,
                   {first, first + call_expr_nargs(node)}, call))
    for (int position : {call->callee->destination, call->callee->second})
      if (position != NO)
        destinations.push_back(first + position);
  return destinations;
}

bool is_writer(tree function) {
  int suffix;
  return function && find_writer(function, &suffix);
}

/* glibc's macro reads a word or less with a loop of byte stores, which would get no barrier. C
   allows `#undef` of any such macro, and this does the same. */
void keep_writers_as_calls() {
  tree name = unit_has_references() ? maybe_get_identifier("fread_unlocked") : NULL_TREE;
  cpp_hashnode *node = name ? CPP_HASHNODE(GCC_IDENT_TO_HT_IDENT(name)) : NULL;
  if (node && cpp_user_macro_p(node) && in_system_header_at(node->value.macro->line)) {
    node->type = NT_VOID;
    node->value.answers = NULL;
  }
}

} // namespace g1wb
