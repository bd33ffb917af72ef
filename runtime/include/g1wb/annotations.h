/* SPDX-License-Identifier: MIT */
/* What a program tells the plugin. This header includes none of the C library's, so it can be
   forced into any source file ahead of its feature-test macros. */
#ifndef G1WB_ANNOTATIONS_H
#define G1WB_ANNOTATIONS_H

#if __has_attribute(g1wb_ref)
#define G1WB_ATTRIBUTE_(attribute) __attribute__((attribute))
#elif defined(G1WB_WITHOUT_PLUGIN)
#define G1WB_ATTRIBUTE_(attribute)
#elif defined(__clang__)
/* Editors and linters never run the assembler, so only a real build with clang stops here. */
__asm__(".error \"g1wb: clang inserts no barriers; use GCC, or define G1WB_WITHOUT_PLUGIN\"");
#define G1WB_ATTRIBUTE_(attribute)
#else
/* clang-format off */
#define G1WB_ATTRIBUTE_(attribute) _Pragma("GCC error \"g1wb: annotated code needs the plugin: add -fplugin=g1wb.so (pkg-config --cflags g1wb), or define G1WB_WITHOUT_PLUGIN to build with no barriers\"")
/* clang-format on */
#endif

/* On a pointer or pointer-sized integer type: objects of this type are reference slots. */
#define G1WB_REF G1WB_ATTRIBUTE_(g1wb_ref)

/* Like G1WB_REF, but under barrier=hook its stores run the hooks of the named set. */
#define G1WB_REF_IN(set) G1WB_ATTRIBUTE_(g1wb_ref(#set))

/* After `struct` or `union`: a pointer to this type points at the start of a collected object,
   which a hook may then be given as the owner of a slot. */
#define G1WB_OBJECT G1WB_ATTRIBUTE_(g1wb_object)

/* After `struct` or `union`: the collector scans every such struct as roots, so a store into one
   gets no barrier. One that lies in the heap is exposed to the collector, or refused. On a pointer
   member, parameter or global variable, it says that of the memory which the pointer leads to. */
#define G1WB_ROOTS G1WB_ATTRIBUTE_(g1wb_roots)

/* On a pointer member: what it points to belongs to the object that holds the pointer. Hooks get
   that object as the owner of the slots there, and a store to the member runs the `buffer` hook. */
#define G1WB_OWNED G1WB_ATTRIBUTE_(g1wb_owned)

/* On a pointer member of an object: the slots that it leads to are not the object's, and no roots.
   It answers the warning about such a member, and under a description it is no reference. */
#define G1WB_BORROWED G1WB_ATTRIBUTE_(g1wb_borrowed)

/* After `struct`: a hook may take a pointer to this type as its first parameter. */
#define G1WB_STATE G1WB_ATTRIBUTE_(g1wb_state)

/* The annotations below stand before a function's return type. */

/* Its own stores get no barrier, even when it is inlined. */
#define G1WB_NO_BARRIER G1WB_ATTRIBUTE_(g1wb_no_barrier)

/* A barrier in it, or in a callee that the compiler can see, is an error. */
#define G1WB_FORBID_BARRIER G1WB_ATTRIBUTE_(g1wb_forbid_barrier)

/* Promises that the whole object it returns is in young regions. */
#define G1WB_YOUNG_ALLOC G1WB_ATTRIBUTE_(g1wb_young_alloc)

/* Promises that it returns new memory, which objects come to hold only in G1WB_OWNED members. Until
   then, stores into it run no hook that takes an owner. Not for a function like realloc. */
#define G1WB_BUFFER_ALLOC G1WB_ATTRIBUTE_(g1wb_buffer_alloc)

/* It can be forced to return. */
#define G1WB_EARLYRET G1WB_ATTRIBUTE_(g1wb_earlyret)

/* It is never forced to return, not even under earlyret=all. */
#define G1WB_NO_EARLYRET G1WB_ATTRIBUTE_(g1wb_no_earlyret)

/* It is a hook of a set; the set of plain G1WB_REF is `default`. The roles:

     before        void f([state,] [owner,] slot, old_value)
     after         void f([state,] [owner,] slot, new_value)
     before_range  void f([state,] [owner,] begin, size_t size)
     after_range   void f([state,] [owner,] begin, size_t size)
     buffer        void f([state,] owner), after a store to a G1WB_OWNED member
     owner         owner f(slot), for stores whose owner the compiler cannot be sure of
     state         state f([owner]), for those whose state it cannot be sure of
     before_move   void f(begin, size_t size), before a write that may destroy its own source
     exposed       void f(begin, size_t size), for bytes that may be written with no hook later */
#define G1WB_HOOK(set, role) G1WB_ATTRIBUTE_(g1wb_hook(#set, #role)) __attribute__((__unused__))

/* It runs in the place of that hook where the owner is not certain, and has the hook's parameters
   without the owner. That of `buffer` gets the address of the member. */
#define G1WB_FALLBACK(set, role)                                                                   \
  G1WB_ATTRIBUTE_(g1wb_fallback(#set, #role)) __attribute__((__unused__))

/* One store with no barrier. Stores within the operands keep theirs. */
#define G1WB_RAW_STORE(lvalue, value)                                                              \
  do {                                                                                             \
    __typeof__((void)0, (lvalue)) g1wb_value_ = (value);                                           \
    {                                                                                              \
      __typeof__(g1wb_value_) g1wb_raw_ G1WB_ATTRIBUTE_(g1wb_raw) = g1wb_value_;                   \
      (lvalue) = g1wb_raw_;                                                                        \
    }                                                                                              \
  } while (0)

/* An address as a `void *` that the plugin does not look at: no warning says that it loses its
   annotation, and a copy to it gets no barrier. Whoever writes a reference through it calls
   g1wb_post_range. The plugin knows it by its last argument, which has no other effect. */
#define G1WB_UNCHECKED(address) __builtin_assume_aligned((const void *)(address), 1, 0x6731)

/* A statement: calls `visit(slot, data)` for each reference slot of `*pointer`, in the order of
   their addresses. It is an error if a union or a flexible array leaves the slots in doubt. */
#define G1WB_VISIT_SLOTS(pointer, visit, data)                                                     \
  do {                                                                                             \
    void *g1wb_object_ = G1WB_UNCHECKED(pointer);                                                  \
    void (*g1wb_visit_)(void **, void *) = (visit);                                                \
    void *g1wb_data_ = (data);                                                                     \
    g1wb_visit_slots_needs_the_plugin_(g1wb_object_, g1wb_visit_, g1wb_data_,                      \
                                       (__typeof__(pointer) *)0);                                  \
  } while (0)
void g1wb_visit_slots_needs_the_plugin_(void *, void (*)(void **, void *), void *, ...);

#if __has_attribute(g1wb_hook_mode) && !defined __cplusplus
#include "sort.h"
#endif

#endif
