/* SPDX-License-Identifier: MIT */
/* Constructors call this, and the dynamic linker runs one at a time. No module is ever unloaded. */
#include "modules.h"

#include <link.h>
#include <stdlib.h>

const struct module *_Atomic modules;

static int find_segment(struct dl_phdr_info *loaded, size_t size, void *data) {
  (void)size;
  struct module *module = data;
  for (const ElfW(Phdr) *one = loaded->dlpi_phdr; one < loaded->dlpi_phdr + loaded->dlpi_phnum;
       one++)
    if (one->p_type == PT_LOAD && module->code - loaded->dlpi_addr - one->p_vaddr < one->p_memsz) {
      module->code = loaded->dlpi_addr + one->p_vaddr;
      module->code_size = one->p_memsz;
      return true;
    }
  return false;
}

void add_module(const void *code, const site *sites, const site *end_of_sites) {
  if (is_checked_code(code))
    return;
  struct module *module = or_die(malloc(sizeof *module));
  *module = (struct module){(uintptr_t)code, 0, sites, end_of_sites, modules};
  dl_iterate_phdr(find_segment, module);
  modules = module;
}
