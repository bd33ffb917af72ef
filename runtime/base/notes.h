/* SPDX-License-Identifier: MIT */
/* What the plugin recorded in the program and its shared libraries, as they lie in memory. */
#ifndef G1WB_BASE_NOTES_H
#define G1WB_BASE_NOTES_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

/* The next segment of this TYPE, or null. AFTER is null for the first. */
const ElfW(Phdr) *
    g1wb_next_segment(const struct dl_phdr_info *object, const ElfW(Phdr) * after, unsigned type);

bool g1wb_object_contains(const struct dl_phdr_info *object, const void *address);
const char *g1wb_object_title(const struct dl_phdr_info *object);

/* Visits the object's ELF notes that have this OWNER, and says whether there was any. VISIT may be
   null. */
typedef void g1wb_note_visitor(unsigned format, const char *text, size_t size, void *data);
bool g1wb_visit_notes(const struct dl_phdr_info *object, const char *owner,
                      g1wb_note_visitor *visit, void *data);

/* What follows "KEY=" in a unit's record, up to the record's end; "" if it has no such key. */
const char *g1wb_record_value(const char *record, const char *key);

/* Whether two such values agree, up to their first spaces. */
bool g1wb_same_word(const char *left, const char *right);

#endif
