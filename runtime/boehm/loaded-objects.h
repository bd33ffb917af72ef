/* SPDX-License-Identifier: MIT */
/* What the program and its shared libraries say of themselves, as they lie in memory. */
#ifndef G1WB_BOEHM_LOADED_OBJECTS_H
#define G1WB_BOEHM_LOADED_OBJECTS_H

#include "base/notes.h"

/* Gets each entry of each unit's list of names, which abi.h describes. */
typedef void g1wb_boehm_name_visitor(char kind, const char *name, void *data);

/* Says whether there was any list. VISIT may be null. */
bool g1wb_boehm_visit_names(const struct dl_phdr_info *object, g1wb_boehm_name_visitor *visit,
                            void *data);

static inline bool g1wb_boehm_is_rebuilt(const struct dl_phdr_info *object) {
  return g1wb_boehm_visit_names(object, NULL, NULL);
}

bool g1wb_boehm_exports(const struct dl_phdr_info *object, const char *name);

/* Whether its dynamic symbols have GC_malloc or the like. */
bool g1wb_boehm_names_allocator(const struct dl_phdr_info *object);

bool g1wb_boehm_is_libgc(const struct dl_phdr_info *object);

/* Whether it is one of the distribution's libraries. */
bool g1wb_boehm_is_of_system(const struct dl_phdr_info *object);

#endif
