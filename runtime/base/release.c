/* SPDX-License-Identifier: MIT */
/* Compares each unit's record, and the names of our libraries, with this release. */
#include "base/release.h"

#include "abi/entry-points.h"
#include "base/notes.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ADVICE "than " G1WB_RELEASE "; rebuild all objects and libraries with one release"

/* The dynamic loader's status for a program that cannot start. */
enum { CANNOT_LOAD = 127 };

void g1wb_refuse_other_release(const char *record, const char *place) {
  if (g1wb_same_word(g1wb_record_value(record, "release"), G1WB_RELEASE))
    return;
  fprintf(stderr, "g1wb: %s in %s was built with another release " ADVICE "\n",
          g1wb_record_value(record, "unit"), place);
  _exit(CANNOT_LOAD);
}

static void check_note(unsigned format, const char *record, size_t size, void *object) {
  (void)size;
  g1wb_refuse_other_release(format == G1WB_NOTE_FORMAT ? record : "unit=a unit",
                            g1wb_object_title(object));
}

/* It stops at once if nothing has been loaded since the last walk. The loader's lock is held. */
static int check_object(struct dl_phdr_info *object, size_t size, void *is_first) {
  static _Atomic size_t checked_loads = SIZE_MAX;
  (void)size;
  if (*(bool *)is_first && atomic_exchange(&checked_loads, object->dlpi_adds) == object->dlpi_adds)
    return 1;
  *(bool *)is_first = false;
  const char *name = basename(object->dlpi_name);
  if (fnmatch("libg1wb?(-gc|-check).so.!(" G1WB_RELEASE ")", name, FNM_EXTMATCH) == 0) {
    fprintf(stderr, "g1wb: something needs %s, which is of another release " ADVICE "\n", name);
    _exit(CANNOT_LOAD);
  }
  g1wb_visit_notes(object, G1WB_NOTE_OWNER, check_note, object);
  return 0;
}

__attribute__((constructor(101))) void g1wb_refuse_other_releases(void) {
  dl_iterate_phdr(check_object, &(bool){true});
  if (g1wb_linked_settings)
    g1wb_refuse_other_release(g1wb_linked_settings, "the program");
}

/* Code that needs the runtime calls this when it is loaded, so it links with no other release's. */
__attribute__((visibility("default"), alias("g1wb_refuse_other_releases"))) void
check_on_load(void) __asm__(G1WB_RELEASE_SYMBOL);

/* Before 0.3, a unit whose only use of g1wb was early return had no record. It names this variable,
   which is gone, and the linker then prints this text beside its error. */
__asm__(".pushsection .gnu.warning.g1wb_pending_returns\n"
        ".asciz \"g1wb: this was built with another release " ADVICE "\"\n.popsection");
