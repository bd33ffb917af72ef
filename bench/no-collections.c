/* SPDX-License-Identifier: MIT */
/* Link with --wrap=g1wb_gc_init. The nursery then never fills, so a program with no barriers runs
   correctly, and its own instructions can be counted. */
#include <g1wb/gc.h>

int __real_g1wb_gc_init(const struct g1wb_gc_config *config);
int __wrap_g1wb_gc_init(const struct g1wb_gc_config *config) {
  struct g1wb_gc_config changed = *config;
  changed.heap_size = changed.nursery_size = (size_t)4 << 30;
  return __real_g1wb_gc_init(&changed);
}
