/* SPDX-License-Identifier: MIT */
/* What the program's code calls; plugin/keep/probes.h shows the other side. */
#if defined __x86_64__ && !defined __clang__
#pragma GCC target("general-regs-only") /* a probe saves no others */
#endif

#include "store-log.h"

#include "gc/threads/mutators.h"

_Atomic uintptr_t g1wb_gc_is_verifying_;

/* A signal may stop the thread anywhere here. Its registers then keep both objects in place. */
ALWAYS_INLINE void log_words(char *to, const char *from, size_t size, struct site site) {
  struct store_log *log = self.store_log;
  for (size_t at = -(uintptr_t)to % sizeof(word); log && at + sizeof(word) <= size;
       at += sizeof(word)) {
    word value;
    __builtin_memcpy(&value, from + at, sizeof value);
    if (offset_in_heap(value) >= heap.size)
      continue;
    size_t count = atomic_load_explicit(&log->written, memory_order_relaxed);
    log->stores[count % MOST_LOGGED_STORES] = (struct store){(word *)(to + at), value, site};
    atomic_store_explicit(&log->written, count + 1, memory_order_release);
  }
}

void g1wb_gc_note_store_(void *to, const void *from, size_t size, const char *file, unsigned line,
                         const char *member) {
  log_words(to, from, size, (struct site){file, member, line});
}

#ifdef __x86_64__
/* Each is counted from its own address. */
struct probe {
  int32_t file, member;
  uint32_t line, size;
};

/* After the call come 14 bytes of code, and a `nopl` whose last four lead to the probe. */
EXPORTED __attribute__((no_caller_saved_registers)) void g1wb_gc_probe_(char *place) {
  const char *field = (const char *)__builtin_return_address(0) + 14 + 3;
  int32_t distance;
  __builtin_memcpy(&distance, field, sizeof distance);
  const struct probe *probe = (const struct probe *)(field + distance);
  log_words(place, place, probe->size,
            (struct site){(const char *)&probe->file + probe->file,
                          (const char *)&probe->member + probe->member, probe->line});
}
#endif
