/* SPDX-License-Identifier: MIT */
/* Each rebuilt unit lists the names that it defines and uses. Code that was not rebuilt is reached
   from `main`, from a constructor, by a weak name or one that no list defines, or else it
   allocates. */
#include "census.h"

#include "abi/abi.h"
#include "loaded-objects.h"
#include "unseen-writes.h"

#include <gc/gc.h>
#include <gnu/libc-version.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

_Atomic uintptr_t g1wb_boehm_known_pages[G1WB_BOEHM_KNOWN_PAGES];

/* G1WB_BOEHM_TRUST=mp_alloc,mp_realloc */
static bool is_trusted(const char *name) {
  const char *list = secure_getenv("G1WB_BOEHM_TRUST");
  for (size_t length; list && *list; list += length + (list[length] != 0)) {
    length = strcspn(list, ", \t\r\n");
    if (length == strlen(name) && strncmp(list, name, length) == 0)
      return true;
  }
  return false;
}

#define SUSPECT(reason, name)                                                                      \
  (is_trusted(name) ? (void)0 : g1wb_boehm_distrust_barriers(reason, name))

static int check_library(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  if (!g1wb_boehm_is_rebuilt(object) && !g1wb_boehm_is_libgc(object) &&
      g1wb_boehm_names_allocator(object))
    SUSPECT("%s allocates from libgc and was not rebuilt", g1wb_object_title(object));
  return 0;
}

struct census {
  enum { COUNTING, DEFINING, LOOKING_UP } step;
  size_t count;
  struct hsearch_data defined; /* an entry has data if its definition is not weak */
};

static ENTRY *definition_of(struct census *census, const char *name) {
  ENTRY *found;
  return hsearch_r((ENTRY){(char *)name, NULL}, FIND, &found, &census->defined) ? found : NULL;
}

enum { OF_SYSTEM = 1, OF_PROGRAM };

/* A program may declare a function of libc by itself, and not by its header. If it defines one,
   such as `link`, the linker exports that. */
static int find_exporter(struct dl_phdr_info *object, size_t size, void *name) {
  (void)size;
  if (!g1wb_boehm_exports(object, name))
    return 0;
  return g1wb_boehm_is_of_system(object) ? OF_SYSTEM : OF_PROGRAM;
}

static bool is_of_system(const char *name) {
  return dl_iterate_phdr(find_exporter, (void *)name) == OF_SYSTEM;
}

static void count_name(char kind, const char *name, void *data) {
  struct census *census = data;
  bool defines = kind == G1WB_NAME_DEFINED || kind == G1WB_NAME_WEAK;
  ENTRY *found;
  if (census->step == COUNTING) {
    census->count += defines;
  } else if (census->step == DEFINING) {
    if (defines && hsearch_r((ENTRY){(char *)name, NULL}, ENTER, &found, &census->defined) &&
        kind == G1WB_NAME_DEFINED)
      found->data = found;
  } else if (kind == G1WB_NAME_LENT_ALLOCATOR) {
    SUSPECT("a library is given '%s' to allocate with", name);
  } else if (kind == G1WB_NAME_UNSEEN_WRITER) {
    SUSPECT("what '%s' writes cannot be seen", name);
  } else if (kind == G1WB_NAME_USED && !definition_of(census, name) && !is_of_system(name)) {
    SUSPECT("the code of '%s' was not rebuilt", name);
  }
}

static int count_names(struct dl_phdr_info *object, size_t size, void *census) {
  (void)size;
  g1wb_boehm_visit_names(object, count_name, census);
  return 0;
}

/* As abi.h describes them, for the program or library that has this copy of the code. */
struct weak_function {
  const char *name;
  const void *chosen, *own;
};
extern const struct weak_function __start_g1wb_weak[] __attribute__((weak, visibility("hidden")));
extern const struct weak_function __stop_g1wb_weak[] __attribute__((weak, visibility("hidden")));

static void check_weak_functions(struct census *census) {
  const struct weak_function *begin = __start_g1wb_weak, *end = __stop_g1wb_weak;
  for (const struct weak_function *weak = begin; weak < end; weak++) {
    const ENTRY *definition = definition_of(census, weak->name);
    bool is_rebuilt = !weak->chosen || (definition && definition->data);
    for (const struct weak_function *any = begin; any < end; any++)
      is_rebuilt |= any->own == weak->chosen;
    if (!is_rebuilt && !is_of_system(weak->name))
      SUSPECT("the weak '%s' may be code that was not rebuilt", weak->name);
  }
}

static void do_nothing(void) {}

/* Between these two entries the linker puts crtbegin.o's constructor, and each constructor with no
   priority of the objects that come before this library. So their distance counts those. */
#define CONSTRUCTOR_IN(name) __attribute__((section(name), used))
static void (*before_constructors)(void) CONSTRUCTOR_IN(".init_array.65534") = do_nothing;
static void (*after_constructors)(void) CONSTRUCTOR_IN(".init_array") = do_nothing;

static void count_constructor(char kind, const char *name, void *count) {
  (void)name;
  *(intptr_t *)count += kind == G1WB_NAME_CONSTRUCTOR;
}

static int check_constructors(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  if (!g1wb_object_contains(object, &after_constructors))
    return 0;
  intptr_t known = 1; /* crtbegin.o's */
  g1wb_boehm_visit_names(object, count_constructor, &known);
  intptr_t bytes = (intptr_t)&after_constructors - (intptr_t)(&before_constructors + 1);
  if (bytes / (intptr_t)sizeof after_constructors > known)
    g1wb_boehm_distrust_barriers("a constructor of %s was not rebuilt", g1wb_object_title(object));
  return 1;
}

/* It runs inside dl_iterate_phdr, so that no object is unloaded while the table has its names. */
static int check_names(struct dl_phdr_info *first, size_t size, void *unused) {
  (void)first, (void)size, (void)unused;
  struct census census = {COUNTING, 0, {0}};
  dl_iterate_phdr(count_names, &census);
  if (!hcreate_r(2 * census.count + 1, &census.defined)) {
    g1wb_boehm_distrust_barriers("malloc has failed");
    return 1;
  }
  census.step = DEFINING;
  dl_iterate_phdr(count_names, &census);
  if (!definition_of(&census, "main"))
    g1wb_boehm_distrust_barriers("the code of 'main' was not rebuilt");
  census.step = LOOKING_UP;
  dl_iterate_phdr(count_names, &census);
  check_weak_functions(&census);
  hdestroy_r(&census.defined);
  return 1;
}

/* How many objects had been loaded at the last census. */
static _Atomic unsigned long long counted_objects;

static int take_census_if_changed(struct dl_phdr_info *first, size_t size, void *unused) {
  if (atomic_exchange(&counted_objects, first->dlpi_adds + 1) == first->dlpi_adds + 1 ||
      !g1wb_boehm_trusts_barriers())
    return 1;
  for (size_t i = 0; i < G1WB_BOEHM_KNOWN_PAGES; i++)
    g1wb_boehm_known_pages[i] = 0;
  check_names(first, size, unused);
  dl_iterate_phdr(check_library, NULL);
  dl_iterate_phdr(check_constructors, NULL);
  return 1;
}

void g1wb_boehm_take_census(void) {
  dl_iterate_phdr(take_census_if_changed, NULL);
}

static _Atomic(GC_has_static_roots_func) programs_filter;

/* libgc asks this about each library, before it stops the world. */
static int has_static_roots(const char *name, void *begin, size_t size) {
  if (!*name) /* the program, which comes first */
    g1wb_boehm_take_census();
  GC_has_static_roots_func filter = programs_filter;
  return !filter || filter(name, begin, size);
}

void g1wb_boehm_watch_libraries(void) {
  GC_register_has_static_roots_callback(has_static_roots);
}

/* <g1wb-boehm.h> sends the program's own GC_register_has_static_roots_callback here. */
__attribute__((visibility("default"))) void
g1wb_boehm_filter_roots(GC_has_static_roots_func filter);

void g1wb_boehm_filter_roots(GC_has_static_roots_func filter) {
  programs_filter = filter;
  g1wb_boehm_watch_libraries();
}

/* A return address in libc is allowed: a thread's function may end in a tail call of GC_malloc. */
static int check_object_with_code(struct dl_phdr_info *object, size_t size, void *code) {
  (void)size;
  if (!g1wb_object_contains(object, code))
    return 0;
  if (!g1wb_boehm_is_rebuilt(object) && !g1wb_boehm_is_libgc(object) &&
      !g1wb_object_contains(object, gnu_get_libc_version()))
    SUSPECT("%s allocates from libgc and was not rebuilt", g1wb_object_title(object));
  return 1;
}

void g1wb_boehm_check_new_caller(const void *code) {
  uintptr_t page = (uintptr_t)code / G1WB_BOEHM_CODE_PAGE;
  if (GC_get_manual_vdb_allowed() && g1wb_boehm_trusts_barriers() &&
      !dl_iterate_phdr(check_object_with_code, (void *)code))
    g1wb_boehm_distrust_barriers("code that was made at run time allocates from libgc");
  g1wb_boehm_known_pages[page % G1WB_BOEHM_KNOWN_PAGES] = page;
}
