/* SPDX-License-Identifier: MIT */
/* The types and helpers with which random programs hide their references. Part of prelude.h. */

struct header {
  int tag, length;
};
struct hack {
  data length;
  ref items[1];
};
struct completed_later;

typedef void *__attribute__((may_alias)) plain_pointer;
typedef uintptr_t __attribute__((may_alias)) plain_word;
struct __attribute__((may_alias)) plain_cell {
  void *next;
};

OPAQUE size_t hide(size_t size) {
  return size;
}

#define ERASER(name)                                                                               \
  void *name(void *pointer) {                                                                      \
    return pointer;                                                                                \
  }
#define COPIER(name)                                                                               \
  void name(void *to, const void *from, size_t size) {                                             \
    if (size)                                                                                      \
      memmove(to, from, size);                                                                     \
  }
INLINE ERASER(erase_inline);
OPAQUE ERASER(erase_opaque);
INLINE ERASER(erase_inline_for_poke); /* apart, or each use of the others would be warned about */
INLINE COPIER(copy_inline);
OPAQUE COPIER(copy_opaque);
OPAQUE void copy_defined_later(void *to, const void *from, size_t size);
static void *(*volatile copy_by_pointer)(void *, const void *, size_t) = memmove;

static inline void swap_bytes(void *left, void *right, size_t size) {
  char saved[size];
  memcpy(saved, left, size);
  memmove(left, right, size);
  memcpy(right, saved, size);
}

OPAQUE void poke(void *slot, void *value) {
  *(plain_pointer *)slot = value;
}

static inline void copy_by_bytes(void *to, const void *from, size_t size) {
  for (char *byte = to; size--;)
    byte[size] = ((const char *)from)[size];
}

/* Each is first declared as a header with no annotations would have it. */
typedef void *repeated_ref;
typedef void *G1WB_REF repeated_ref;
static void **redeclared_cursor;
static ref *redeclared_cursor;
OPAQUE void set_redeclared(void **slot, void *value);
OPAQUE SETTER(ref, set_redeclared);
