/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The library functions that are known to need less than all precautions. */
#include "types/foreign-calls.h"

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

const char *const writing_at_once[] = {
    "GC_*",        "strto[dfl]",   "strtold",          "strtoll",
    "strtoul",     "strtoull",     "strto[iu]max",     "strto*_l",
    "wcsto[dfl]",  "wcstoll",      "wcstoul",          "wcstoull",
    "strtok_r",    "wcstok",       "strsep",           "getsubopt",
    "getline",     "getdelim",     "asprintf",         "vasprintf",
    "scanf",       "[fs]scanf",    "swscanf",          "posix_memalign",
    "setjmp",      "_setjmp",      "sigsetjmp",        "__sigsetjmp",
    "getcontext",  "pthread_join", "pthread_*join_np", "iconv",
    "mbsrtowcs",   "wcsrtombs",    "getaddrinfo",      "stat",
    "[fl]stat",    "time",         "localtime_r",      "gmtime_r",
    "mktime",      "gettimeofday", "clock_gettime",    "sigaction",
    "sigemptyset", "sigaddset"};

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

bool is_collectors_visitor(tree function_type) {
  tree name = TYPE_IDENTIFIER(function_type);
  return name && id_equal(name, "g1wb_gc_visitor");
}

} // namespace g1wb
