/* SPDX-License-Identifier: MIT */
/* Reads notes and dynamic symbols. It does not use dlsym, whose lock must not be taken inside
   dl_iterate_phdr. */
#include "loaded-objects.h"

#include "abi/abi.h"

#include <stdint.h>
#include <string.h>

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

struct name_walk {
  g1wb_boehm_name_visitor *visit;
  void *data;
};

static void visit_list(unsigned format, const char *entry, size_t size, void *data) {
  const struct name_walk *walk = data;
  for (const char *end = entry + size; format == G1WB_NAMES_FORMAT && entry < end;
       entry += strlen(entry) + 1)
    walk->visit(*entry, entry + 1, walk->data);
}

bool g1wb_boehm_visit_names(const struct dl_phdr_info *object, g1wb_boehm_name_visitor *visit,
                            void *data) {
  return g1wb_visit_notes(object, G1WB_NAMES_OWNER, visit ? visit_list : NULL,
                          &(struct name_walk){visit, data});
}

/* 0 if there is no such entry. */
static uintptr_t dynamic_value(const struct dl_phdr_info *object, long tag) {
  const ElfW(Phdr) *segment = g1wb_next_segment(object, NULL, PT_DYNAMIC);
  if (!segment)
    return 0;
  const ElfW(Dyn) *entry = (const void *)(object->dlpi_addr + segment->p_vaddr);
  while (entry->d_tag != DT_NULL && entry->d_tag != tag)
    entry++;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader has relocated the address, unless the section is read-only, as the vDSO's is. */
static const void *dynamic_table(const struct dl_phdr_info *object, long tag) {
  uintptr_t address = dynamic_value(object, tag);
  bool is_relocated = !address || g1wb_object_contains(object, (const void *)address);
  return (const void *)(is_relocated ? address : object->dlpi_addr + address);
}

bool g1wb_boehm_exports(const struct dl_phdr_info *object, const char *name) {
  const struct {
    uint32_t bucket_count, first_symbol, filter_words, shift;
    uintptr_t filter[];
  } *table = dynamic_table(object, DT_GNU_HASH);
  if (!table || !table->bucket_count)
    return false;
  const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
  const char *names = dynamic_table(object, DT_STRTAB);
  const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_words);
  uint32_t hash = 5381;
  for (const char *letter = name; *letter; letter++)
    hash = hash * 33 + (unsigned char)*letter;
  for (uint32_t i = buckets[hash % table->bucket_count]; i >= table->first_symbol && i; i++) {
    if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0)
      return true;
    if (buckets[table->bucket_count + i - table->first_symbol] & 1) /* the last of its chain */
      break;
  }
  return false;
}

bool g1wb_boehm_names_allocator(const struct dl_phdr_info *object) {
  const char *name = dynamic_table(object, DT_STRTAB);
  for (const char *end = name + dynamic_value(object, DT_STRSZ); name < end;
       name += strlen(name) + 1)
    if (starts_with(name, "GC_") && (strstr(name, "malloc") || strstr(name, "realloc") ||
                                     strstr(name, "calloc") || strstr(name, "memalign")))
      return true;
  return false;
}

bool g1wb_boehm_is_libgc(const struct dl_phdr_info *object) {
  return g1wb_boehm_exports(object, "GC_set_manual_vdb_allowed");
}

bool g1wb_boehm_is_of_system(const struct dl_phdr_info *object) {
  return starts_with(object->dlpi_name, "/lib") || starts_with(object->dlpi_name, "/usr/lib");
}
