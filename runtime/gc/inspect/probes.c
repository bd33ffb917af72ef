/* SPDX-License-Identifier: MIT */
/* Searches the code for the end of each probe, which leads back to its switch. */
#include "probes.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
enum { TEST = 0xa9, JUMP = 0xe9, JUMP_SIZE = 5, MOST_PROBE_SIZE = 32 };

/* pop %rdi; lea 128(%rsp), %rsp; jmp */
static const uint8_t ending[] = {0x5f, 0x48, 0x8d, 0xa4, 0x24, 0x80, 0, 0, 0, JUMP};

static uint8_t *target_of(uint8_t *jump) {
  int32_t distance;
  memcpy(&distance, jump + 1, sizeof distance);
  return jump + JUMP_SIZE + distance;
}

/* One byte changes, so another thread may be running there. */
static void patch(uint8_t *begin, size_t size, const char *name) {
  uint8_t *page = begin - (uintptr_t)begin % (size_t)getpagesize(), *end = begin + size;
  bool is_open = false;
  for (uint8_t *at = begin; (at = memmem(at, (size_t)(end - at), ending, sizeof ending)) &&
                            at + sizeof ending + JUMP_SIZE < end;
       at++) {
    uint8_t *test = target_of(at + sizeof ending - 1) - JUMP_SIZE;
    if (test < begin || test >= at || *test != TEST ||
        (size_t)(at - target_of(test)) > MOST_PROBE_SIZE)
      continue;
    if (!is_open && mprotect(page, (size_t)(end - page), PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
      say("verify will name no store of %s, whose code it cannot change: %s; compile it with -O0",
          name, strerrordesc_np(errno));
      return;
    }
    is_open = true;
    *test = JUMP;
  }
  if (is_open)
    mprotect(page, (size_t)(end - page), PROT_READ | PROT_EXEC);
}

static int patch_object(struct dl_phdr_info *object, size_t size, void *address) {
  (void)size;
  const ElfW(Phdr) *end = object->dlpi_phdr + object->dlpi_phnum;
  bool is_wanted = !address;
  for (const ElfW(Phdr) *part = object->dlpi_phdr; part < end; part++)
    is_wanted |= part->p_type == PT_LOAD &&
                 (uintptr_t)address - object->dlpi_addr - part->p_vaddr < part->p_memsz;
  for (const ElfW(Phdr) *part = object->dlpi_phdr; is_wanted && part < end; part++)
    if (part->p_type == PT_LOAD && part->p_flags == (PF_R | PF_X))
      patch((uint8_t *)(object->dlpi_addr + part->p_vaddr), part->p_memsz,
            *object->dlpi_name ? object->dlpi_name : "the program");
  return 0;
}

void switch_probes_on(const void *address) {
  dl_iterate_phdr(patch_object, (void *)address);
}
#else
void switch_probes_on(const void *address) {
  (void)address;
}
#endif
