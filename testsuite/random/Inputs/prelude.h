/* SPDX-License-Identifier: MIT */
/* The start of every file of random programs. */
#include "world.h"

#include <g1wb/annotations.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#ifdef G1WB_WITHOUT_PLUGIN
#define PROGRAMS models
#define WROTE(first, count, type) wrote(&(first), count, &type##_layout, __LINE__)
#define WROTE_UNLESS_WARNED(object, type) wrote_unless_warned(&(object), &type##_layout, __LINE__)
#else
#define PROGRAMS subjects
#define WROTE(first, count, type) (void)0
#define WROTE_UNLESS_WARNED(object, type) (void)0
__attribute__((used)) _Alignas(REGION_SIZE) char heap[HEAP_SIZE];
__attribute__((used)) char outside[64];
#endif

/* A hook cannot be given bytes of unknown type, so under hooks a warning will do for such a copy.
 */
#ifdef WITH_HOOKS
#define COPIED WROTE_UNLESS_WARNED
#else
#define COPIED(object, type) WROTE(object, 1, type)
#endif

typedef void *G1WB_REF ref;
typedef uintptr_t G1WB_REF word;
typedef _Atomic ref atomic_ref;
typedef _Atomic word atomic_word;
typedef uintptr_t data;

#define LAYOUT(type, ...) static const struct layout type##_layout = {sizeof(type), __VA_ARGS__}
#define ARRAY_LAYOUT(type, of) LAYOUT(type, .element = &of##_layout)
#define RECORD_LAYOUT(type, ...) LAYOUT(type, .members = {__VA_ARGS__})
LAYOUT(ref, .is_slot = true);
LAYOUT(word, .is_slot = true);
LAYOUT(atomic_ref, .is_slot = true);
LAYOUT(atomic_word, .is_slot = true);
LAYOUT(data, .is_slot = false);

typedef struct {
  data key;
  ref next, previous;
} linked;
RECORD_LAYOUT(linked, {sizeof(data), &ref_layout}, {2 * sizeof(data), &ref_layout});

/* `inline` keeps those that no program calls out of the output. */
#define INLINE __attribute__((always_inline)) static inline
#define OPAQUE __attribute__((noipa)) static inline

#define RETURNER(type, name)                                                                       \
  type name(type value, bool collects) {                                                           \
    if (collects)                                                                                  \
      collect();                                                                                   \
    return value;                                                                                  \
  }
#define RETURNERS(type)                                                                            \
  INLINE RETURNER(type, return_##type##_inline) OPAQUE RETURNER(type, return_##type##_opaque)
RETURNERS(ref)
RETURNERS(word)

#define SETTER(type, name)                                                                         \
  void name(type *slot, type value) {                                                              \
    *slot = value;                                                                                 \
  }
INLINE SETTER(ref, set_ref_inline)
OPAQUE SETTER(ref, set_ref_opaque)
INLINE SETTER(word, set_word_inline)
OPAQUE SETTER(word, set_word_opaque)

    static ref root_slot;
static __attribute__((used)) unsigned touched;

G1WB_YOUNG_ALLOC OPAQUE void *young_opaque(size_t size) {
  return allocate_young(size);
}

G1WB_YOUNG_ALLOC INLINE void *young_inline(size_t size) {
  if (size > (size_t)(nursery_limit - nursery_next))
    return allocate_young(size);
  nursery_next += size;
  return nursery_next - size;
}

#define ASM_VIA_REGISTER(slot, value) __asm__("" : "=r"(slot) : "0"(value))
#if defined __x86_64__ || defined __i386__
#define ASM_TO_MEMORY(slot, value) __asm__("mov %1, %0" : "=m"(slot) : "r"(value))
#elif defined __sparc__ && defined __arch64__
#define ASM_TO_MEMORY(slot, value) __asm__("stx %1, %0" : "=m"(slot) : "r"(value))
#elif defined __sparc__
#define ASM_TO_MEMORY(slot, value) __asm__("st %1, %0" : "=m"(slot) : "r"(value))
#else
#define ASM_TO_MEMORY ASM_VIA_REGISTER
#endif

static size_t sorted_size;

static int compare_bytes(const void *left, const void *right) {
  return memcmp(left, right, sorted_size);
}

#define SORT(first, count, type) qsort(first, count, sorted_size = sizeof(type), compare_bytes)

#include "erasure.h"
#ifdef WITH_HOOKS
#include "hooks.h"
#endif
