/* SPDX-License-Identifier: MIT */
/* The programs and shared objects that have checked code. */
#ifndef G1WB_CHECK_MODULES_H
#define G1WB_CHECK_MODULES_H

#include "common.h"

struct module {
  uintptr_t code, code_size;
  const site *sites, *end_of_sites;
  const struct module *next;
};

/* It only grows, so it may be read without the lock. The checker itself is among them. */
extern INTERNAL const struct module *_Atomic modules;

/* CODE is any address in the module's code. Each of its units gives the same sites. It takes the
   dynamic linker's lock, so the checker's must not be held. */
void add_module(const void *code, const site *sites, const site *end_of_sites);

static inline bool is_checked_code(const void *address) {
  const struct module *module = modules;
  while (module && (uintptr_t)address - module->code >= module->code_size)
    module = module->next;
  return module;
}

#endif
