/* SPDX-License-Identifier: MIT */
/* Reads their program headers. */
#include "loaded.h"

#include "scanning.h"

#include <link.h>
#include <sys/auxv.h>

bool is_loader_in_doubt;

/* What the loader makes read-only after relocating it can hold no reference. */
static int reach_loaded_object(struct dl_phdr_info *object, size_t size, void *worker) {
  (void)size;
  uintptr_t constant_end = 0, constant_begin = 0;
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
       part++)
    if (part->p_type == PT_GNU_RELRO)
      constant_end = (constant_begin = part->p_vaddr) + part->p_memsz;
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
       part++) {
    uintptr_t begin = part->p_vaddr, end = begin + part->p_memsz;
    if (begin == constant_begin)
      begin = MIN(constant_end, end);
    if (part->p_type == PT_LOAD && part->p_flags & PF_W)
      reach_words(worker, (char *)object->dlpi_addr + begin, (char *)object->dlpi_addr + end);
  }
  return 0;
}

/* The list that debuggers read. It begins with the program, whose header may lie anywhere. A
   library in it may be half loaded. */
static void read_listed_object(struct worker *worker, void *item) {
  const struct link_map *map = item;
  struct dl_phdr_info object = {.dlpi_addr = map ? map->l_addr : 0,
                                .dlpi_phdr = (const ElfW(Phdr) *)getauxval(AT_PHDR),
                                .dlpi_phnum = (ElfW(Half))getauxval(AT_PHNUM)};
  if (map != _r_debug.r_map) {
    const ElfW(Ehdr) *elf = (const ElfW(Ehdr) *)object.dlpi_addr;
    if (!elf || memcmp(elf->e_ident, ELFMAG, SELFMAG) != 0)
      return;
    object.dlpi_phdr = (const ElfW(Phdr) *)((const char *)elf + elf->e_phoff);
    object.dlpi_phnum = elf->e_phnum;
  }
  reach_loaded_object(&object, sizeof object, worker);
}

void reach_loaded_objects(struct worker *worker) {
  if (!is_loader_in_doubt) {
    dl_iterate_phdr(reach_loaded_object, worker);
    return;
  }
  begin_risky_reads();
  struct link_map *map = _r_debug.r_map;
  do
    try_to_read(read_listed_object, worker, map);
  while (map && (map = map->l_next));
  end_risky_reads();
}

struct block_search {
  const char *variable;
  size_t rest;
};

static int find_thread_locals(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct block_search *search = data;
  size_t offset = (uintptr_t)search->variable - (uintptr_t)object->dlpi_tls_data;
  for (size_t i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_TLS && offset < object->dlpi_phdr[i].p_memsz)
      search->rest = object->dlpi_phdr[i].p_memsz - offset;
  return search->rest != 0;
}

size_t rest_of_thread_locals(const void *variable) {
  struct block_search search = {variable, 0};
  if (!dl_iterate_phdr(find_thread_locals, &search))
    die("cannot tell the size of the thread-local variable at %p; declare it with one", variable);
  return search.rest;
}
