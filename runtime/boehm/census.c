/* SPDX-License-Identifier: MIT */
/* Each rebuilt unit lists the names that it defines and uses. Code that was not rebuilt is reached
   from `main`, or by a name that no list defines, or else it allocates. */
#include "census.h"

#include "../abi.h"
#include "loaded-objects.h"
#include "unseen-writes.h"

#include <gc/gc.h>
#include <gnu/libc-version.h>
#include <search.h>
#include <string.h>

_Atomic uintptr_t g1wb_boehm_known_pages[G1WB_BOEHM_KNOWN_PAGES];

static int check_library(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  if (!g1wb_boehm_is_rebuilt(object) && !g1wb_boehm_is_libgc(object) &&
      g1wb_boehm_names_allocator(object))
    g1wb_boehm_distrust_barriers("%s allocates from libgc and was not rebuilt",
                                 g1wb_boehm_title_of(object));
  return 0;
}

struct census {
  enum { COUNTING, DEFINING, LOOKING_UP } step;
  size_t count;
  struct hsearch_data defined;
};

static bool is_defined(struct census *census, const char *name) {
  ENTRY *found;
  return hsearch_r((ENTRY){(char *)name, NULL}, FIND, &found, &census->defined);
}

/* A program may declare a function of libc by itself, and not by its header. */
static int has_system_function(struct dl_phdr_info *object, size_t size, void *name) {
  (void)size;
  return g1wb_boehm_is_of_system(object) && g1wb_boehm_exports(object, name);
}

static void count_name(char kind, const char *name, void *data) {
  struct census *census = data;
  ENTRY *found;
  if (census->step == COUNTING)
    census->count += kind == G1WB_NAME_DEFINED;
  else if (census->step == DEFINING && kind == G1WB_NAME_DEFINED)
    hsearch_r((ENTRY){(char *)name, NULL}, ENTER, &found, &census->defined);
  else if (census->step == LOOKING_UP && kind == G1WB_NAME_LENT_ALLOCATOR)
    g1wb_boehm_distrust_barriers("a library is given '%s' to allocate with", name);
  else if (census->step == LOOKING_UP && kind == G1WB_NAME_USED && !is_defined(census, name) &&
           !dl_iterate_phdr(has_system_function, (void *)name))
    g1wb_boehm_distrust_barriers("the code of '%s' was not rebuilt", name);
}

static int count_names(struct dl_phdr_info *object, size_t size, void *census) {
  (void)size;
  g1wb_boehm_visit_names(object, count_name, census);
  return 0;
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
  if (!is_defined(&census, "main"))
    g1wb_boehm_distrust_barriers("the code of 'main' was not rebuilt");
  census.step = LOOKING_UP;
  dl_iterate_phdr(count_names, &census);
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

/* libc counts as no caller: a thread's function may end in a jump to the allocator. */
static int check_object_with_code(struct dl_phdr_info *object, size_t size, void *code) {
  (void)size;
  if (!g1wb_boehm_contains(object, code))
    return 0;
  if (!g1wb_boehm_is_rebuilt(object) && !g1wb_boehm_is_libgc(object) &&
      !g1wb_boehm_contains(object, gnu_get_libc_version()))
    g1wb_boehm_distrust_barriers("%s allocates from libgc and was not rebuilt",
                                 g1wb_boehm_title_of(object));
  return 1;
}

void g1wb_boehm_check_new_caller(const void *code) {
  uintptr_t page = (uintptr_t)code / G1WB_BOEHM_CODE_PAGE;
  if (GC_get_manual_vdb_allowed() && g1wb_boehm_trusts_barriers() &&
      !dl_iterate_phdr(check_object_with_code, (void *)code))
    g1wb_boehm_distrust_barriers("code that was made at run time allocates from libgc");
  g1wb_boehm_known_pages[page % G1WB_BOEHM_KNOWN_PAGES] = page;
}
