/* SPDX-License-Identifier: MIT */
/* Keeps only the addresses of their strings. */
#include "sites.h"

#include "gc/heap/layouts.h"
#include "names.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static struct array sites;
static struct table numbers;

uint32_t number_site(struct site site) {
  for (uintptr_t key = (uintptr_t)site.member + site.line; site.file; key += 1 << 20) {
    struct table_entry *entry = find_or_add_entry(&numbers, (uintptr_t)site.file, key);
    if (!entry)
      break;
    if (!entry->size) {
      *(struct site *)append(&sites, sizeof site) = site;
      entry->size = sites.size / sizeof site;
    }
    if (((struct site *)sites.items)[entry->size - 1].line == site.line)
      return (uint32_t)entry->size;
  }
  return 0;
}

/* The kernel tells whether a string can still be read. */
struct site site_numbered(uint32_t number) {
  struct site site = number ? ((struct site *)sites.items)[number - 1] : (struct site){0};
  return site.file && (access(site.file, F_OK) == 0 || errno != EFAULT) ? site : (struct site){0};
}

const char *describe_object(char *buffer, unsigned layout, uint32_t number) {
  struct text title = title_in(names_of(layout_numbered(layout)));
  struct site site = site_numbered(number);
  int length =
      snprintf(buffer, DESCRIPTION_SIZE, layout > EPHEMERON ? "`%.*s`" : "an object of %.*s",
               MIN(title.length, 100), title.begin);
  if (site.file)
    snprintf(buffer + length, (size_t)(DESCRIPTION_SIZE - length), " from %.450s:%u", site.file,
             site.line);
  return buffer;
}
