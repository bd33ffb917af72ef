/* SPDX-License-Identifier: MIT */
/* Walks the segments and notes of a loaded object, and reads the words of a record. */
#include "base/notes.h"

#include <stdint.h>
#include <string.h>

const ElfW(Phdr) *
    g1wb_next_segment(const struct dl_phdr_info *object, const ElfW(Phdr) * after, unsigned type) {
  const ElfW(Phdr) *segment = after ? after + 1 : object->dlpi_phdr;
  while (segment < object->dlpi_phdr + object->dlpi_phnum && segment->p_type != type)
    segment++;
  return segment < object->dlpi_phdr + object->dlpi_phnum ? segment : NULL;
}

bool g1wb_object_contains(const struct dl_phdr_info *object, const void *address) {
  for (const ElfW(Phdr) *part = NULL; (part = g1wb_next_segment(object, part, PT_LOAD));)
    if ((uintptr_t)address - (object->dlpi_addr + part->p_vaddr) < part->p_memsz)
      return true;
  return false;
}

const char *g1wb_object_title(const struct dl_phdr_info *object) {
  return *object->dlpi_name ? object->dlpi_name : "the program";
}

/* mold puts notes of different alignments into one segment, so their sizes do not lead from one to
   the next. Every place where ours could begin is tried instead. */
bool g1wb_visit_notes(const struct dl_phdr_info *object, const char *owner,
                      g1wb_note_visitor *visit, void *data) {
  size_t owner_size = strlen(owner) + 1, header = sizeof(ElfW(Nhdr)) + ((owner_size + 3) & ~3U);
  bool has_any = false;
  for (const ElfW(Phdr) *notes = NULL; (notes = g1wb_next_segment(object, notes, PT_NOTE));)
    for (size_t place = 0; place + header <= notes->p_memsz; place += 4) {
      const ElfW(Nhdr) *note = (const void *)(object->dlpi_addr + notes->p_vaddr + place);
      if (note->n_namesz != owner_size || note->n_descsz > notes->p_memsz - place - header ||
          memcmp(note + 1, owner, owner_size) != 0)
        continue;
      if (!visit)
        return true;
      has_any = true;
      visit(note->n_type, (const char *)note + header, note->n_descsz, data);
      place += note->n_descsz & ~3U;
    }
  return has_any;
}

const char *g1wb_record_value(const char *record, const char *key) {
  size_t length = strlen(key);
  for (const char *word = record; word; word = strchr(word, ' ')) {
    word += *word == ' ';
    if (strncmp(word, key, length) == 0 && word[length] == '=')
      return word + length + 1;
  }
  return "";
}

bool g1wb_same_word(const char *left, const char *right) {
  size_t length = strcspn(left, " ");
  return length == strcspn(right, " ") && strncmp(left, right, length) == 0;
}
