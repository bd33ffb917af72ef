/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lists the library functions that never write a reference, or write only before they return. */
#include "types/foreign-calls.h"

#include "types/annotations.h"
#include "types/library-calls.h"

#include <fnmatch.h>

namespace g1wb {

namespace {

/* As patterns of the shell. They are narrow, since another library's names must not match. */
const char *const never_writing[] = {"g1wb_*",         "g1_wb_*",
                                     "free",           "realloc",
                                     "reallocarray",   "malloc_usable_size",
                                     "mmap",           "mmap64",
                                     "munmap",         "mremap",
                                     "madvise",        "mprotect",
                                     "msync",          "pthread_create",
                                     "pthread_once",   "pthread_mutex*",
                                     "pthread_cond*",  "pthread_rwlock*",
                                     "pthread_spin_*", "pthread_barrier*",
                                     "pthread_attr_*", "thrd_create",
                                     "mtx_*",          "cnd_*",
                                     "sem_init",       "sem_wait",
                                     "sem_post",       "longjmp",
                                     "_longjmp",       "siglongjmp"};

const char *const writing_at_once[] = {"GC_*",
                                       "strto[dfl]",
                                       "strtold",
                                       "strtoll",
                                       "strtoul",
                                       "strtoull",
                                       "strto[iu]max",
                                       "strto*_l",
                                       "wcsto[dfl]",
                                       "wcstoll",
                                       "wcstoul",
                                       "wcstoull",
                                       "strtok_r",
                                       "wcstok",
                                       "strsep",
                                       "getsubopt",
                                       "getline",
                                       "getdelim",
                                       "asprintf",
                                       "vasprintf",
                                       "scanf",
                                       "[fs]scanf",
                                       "swscanf",
                                       "posix_memalign",
                                       "setjmp",
                                       "_setjmp",
                                       "sigsetjmp",
                                       "__sigsetjmp",
                                       "getcontext",
                                       "pthread_join",
                                       "pthread_*join_np",
                                       "iconv",
                                       "mbsrtowcs",
                                       "wcsrtombs",
                                       "getaddrinfo",
                                       "stat",
                                       "[fl]stat",
                                       "time",
                                       "localtime_r",
                                       "gmtime_r",
                                       "mktime",
                                       "gettimeofday",
                                       "clock_gettime",
                                       "sigaction",
                                       "sigemptyset",
                                       "sigaddset",
                                       "fgets",
                                       "getcwd",
                                       "realpath",
                                       "readlink",
                                       "strftime"};

template <size_t count> bool is_among(const char *name, const char *const (&patterns)[count]) {
  return std::any_of(patterns, patterns + count,
                     [&](const char *pattern) { return fnmatch(pattern, name, 0) == 0; });
}

} // namespace

bool is_of_system(const_tree decl) {
  const char *file = DECL_SOURCE_FILE(decl);
  return DECL_IN_SYSTEM_HEADER(decl) ||
         (file && (has_prefix(file, "/usr/include/") || has_prefix(file, "/usr/lib/")));
}

address_use use_of_addresses(tree callee) {
  const char *name = name_of(callee);
  if (flags_from_decl_or_type(callee) & (ECF_CONST | ECF_PURE) || is_among(name, never_writing))
    return NEVER_WRITES;
  return fndecl_built_in_p(callee) || is_among(name, writing_at_once) ? WRITES_AT_ONCE
                                                                      : MAY_WRITE_LATER;
}

bool writes_in_spite_of_const(tree callee, int index) {
  return index == 1 && has_prefix(name_of(callee), "getopt") && is_of_system(callee);
}

bool writes_unseen(tree function) {
  return fnmatch("v*scanf", name_of(function), 0) == 0;
}

bool writes_unseen_if_called_by_pointer(tree function) {
  if (TREE_CODE(function) != FUNCTION_DECL || !is_of_system(function) ||
      has_type_of_memmove(TREE_TYPE(function)) || has_prefix(name_of(function), "GC_") ||
      strstr(name_of(function), "free") || use_of_addresses(function) == NEVER_WRITES)
    return false;
  for (tree list = TYPE_ARG_TYPES(TREE_TYPE(function)); list; list = TREE_CHAIN(list)) {
    tree target = POINTER_TYPE_P(TREE_VALUE(list)) ? TREE_TYPE(TREE_VALUE(list)) : NULL_TREE;
    if (target && !TYPE_READONLY(target) && !FUNC_OR_METHOD_TYPE_P(target) && !is_stream(target) &&
        COMPLETE_OR_VOID_TYPE_P(target) &&
        (TYPE_MAIN_VARIANT(target) != char_type_node ||
         use_of_addresses(function) != WRITES_AT_ONCE))
      return true;
  }
  return strstr(name_of(function), "scanf");
}

bool is_stream(tree type) {
  tree tag = TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type));
  return tag && id_equal(tag, "_IO_FILE");
}

bool prints_its_arguments(tree function_type) {
  tree format = annotation(function_type, "format");
  return format && strstr(IDENTIFIER_POINTER(TREE_VALUE(TREE_VALUE(format))), "printf");
}

bool is_collectors_visitor(tree function_type) {
  tree name = TYPE_IDENTIFIER(function_type);
  return name && id_equal(name, "g1wb_gc_visitor");
}

} // namespace g1wb
