/* SPDX-License-Identifier: MIT */
/* libg1wb-gc: a generational, moving collector on g1wb's barriers. Build with
   `pkg-config --cflags --libs g1wb-gc`. docs/guides/collector.md is its manual.

   A slot is an aligned word. It holds NULL, an address outside the heap, or the start of an object.
   Stacks and registers need no care: whatever they point at or into stays alive and in place.

   Functions that return int give 0 or an errno value. A call before g1wb_gc_init, or from a thread
   that is not attached, says so on stderr. It then gives EPERM if it returns int, or aborts. */
#ifndef G1WB_GC_H
#define G1WB_GC_H

#include "../g1wb.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps alive what the slot refers to, and updates the slot if that moves. */
typedef void g1wb_gc_visitor(void **slot, void *data);

/* For g1wb_gc_config.debug. The environment adds to it, as in G1WB_GC_DEBUG=stress,verify. */
enum {
  G1WB_GC_STRESS = 1, /* collect at every allocation */
  G1WB_GC_POISON = 2, /* fill what is freed or moved with 0xdb */
  G1WB_GC_VERIFY = 4, /* check every slot after each pause; name the first bad one, and abort */
  G1WB_GC_LOG = 8     /* a line on stderr for each pause */
};

/* Fill it with designated initialisers; 0 means the default. */
struct g1wb_gc_config {
  size_t heap_size;    /* the most that it may use; only address space until it is needed */
  size_t nursery_size; /* the bytes that are allocated between two young collections */

  /* Visits the slots of one object from g1wb_gc_alloc. They lie inside the object.

     No other thread runs meanwhile: each attached one is at a safepoint, or in g1wb_gc_blocking.
     So `trace` needs no lock, and sees the object as its thread left it at a safepoint. That may
     be all zeros. It may read other objects, before or after it visits the slots that lead there,
     but not change them. It may be called often in a pause. It calls nothing here but `visit`. */
  void (*trace)(void *object, g1wb_gc_visitor *visit, void *data);

  /* Visits the slots in globals and malloc memory, under the same rules. It may be null. */
  void (*roots)(g1wb_gc_visitor *visit, void *data);

  /* Like `trace`, but it need only visit the slots from `begin` up to `end`. With it, a store into
     a big object costs the next pause one card, and not the object. It may be null. */
  void (*trace_part)(void *object, void *begin, void *end, g1wb_gc_visitor *visit, void *data);

  /* For tagged and NaN-boxed references. A tag may use a word's low 3 bits, and on 64-bit targets
     its top 17. This is asked about a slot whose other bits are an address in the heap. If it is
     null, a word with any tag is no reference. */
  int (*is_reference)(uintptr_t word);

  unsigned debug;
};

/* Makes the heap, and attaches the caller. EINVAL: a bad configuration or G1WB_GC_DEBUG. ENOTSUP:
   compiled without satb=on. EBUSY: there is a heap. ENOMEM. Each is explained on stderr. */
int g1wb_gc_init(const struct g1wb_gc_config *config);

/* Another thread calls it before it touches the heap. Its exit detaches it, after the destructors
   of its keys. */
int g1wb_gc_attach(void);

/* The caller no longer touches the heap, and its stack keeps nothing alive. */
int g1wb_gc_detach(void);

/* Each gives zeroed memory that is aligned to 16 bytes. Each is a safepoint, and may collect and
   run finalizers. NULL and ENOMEM if the heap is full even then. */
static __inline__ void *g1wb_gc_alloc(size_t size);        /* traced by `trace` */
static __inline__ void *g1wb_gc_alloc_slots(size_t count); /* an array of references */
static __inline__ void *g1wb_gc_alloc_bytes(size_t size);  /* holds none */

/* A full collection. Its finalizers have run when it returns, unless a finalizer has called it. */
void g1wb_gc_collect(void);

/* Lets another thread collect. Call it in a long loop that does not allocate. */
void g1wb_gc_safepoint(void);

/* Returns `function(argument)`, and lets other threads collect meanwhile. Use it to wait for a
   lock, a thread or input. The function must return. It may use the plain bytes of objects that the
   caller's stack or `argument` points into, but no slot, and nothing else in this header. */
void *g1wb_gc_blocking(void *(*function)(void *), void *argument);

/* Calls `finalizer` once, after the object has become unreachable, in a thread that is allocating
   or collecting. The object and all that it refers to are intact then. The finalizer must return.
   Each call adds one. EINVAL: not the start of an object, or no finalizer. ENOMEM. */
int g1wb_gc_finalize(void *object, void (*finalizer)(void *object));

/* The object stays alive and in place until it is unpinned as often as it was pinned. EINVAL: not
   the start of an object, or for g1wb_gc_unpin, not pinned. ENOMEM. */
int g1wb_gc_pin(void *object);
int g1wb_gc_unpin(void *object);

/* A weak reference is a handle outside the heap. It gives its object until that is unreachable, and
   then NULL, from before any finalizer runs. g1wb_gc_weak_new gives NULL with EINVAL or ENOMEM. */
struct g1wb_gc_weak;
struct g1wb_gc_weak *g1wb_gc_weak_new(void *object);
void *g1wb_gc_weak_get(const struct g1wb_gc_weak *weak);
void g1wb_gc_weak_free(struct g1wb_gc_weak *weak); /* NULL is ignored */

enum g1wb_gc_counter {
  G1WB_GC_YOUNG_COLLECTIONS,
  G1WB_GC_MIXED_COLLECTIONS,
  G1WB_GC_FULL_COLLECTIONS,
  G1WB_GC_MARKINGS, /* finished outside full collections */
  G1WB_GC_PAUSE_NANOSECONDS,
  G1WB_GC_LONGEST_PAUSE_NANOSECONDS,
  G1WB_GC_ALLOCATED_BYTES, /* with the headers, and what threads have taken and not yet filled */
  G1WB_GC_COPIED_BYTES,
  G1WB_GC_SCANNED_CARDS,
  G1WB_GC_UNCOPIED_OBJECTS, /* left in place because there was no room for a copy */
  G1WB_GC_USED_BYTES,       /* now, in regions that are not free */
  G1WB_GC_RESIDENT_BYTES    /* now, in those and in free ones that the system has not got back */
};

/* Any thread, any time, also in a signal handler. An unknown counter reads 0. */
uint64_t g1wb_gc_read_counter(enum g1wb_gc_counter counter);

/* A new thread's argument lives until that thread attaches, and a thread's result until it is
   joined or detached. To see when that is, the collector stands in for these functions. */
#ifndef G1WB_GC_LIBRARY_
#pragma redefine_extname thrd_create g1wb_gc_thrd_create_
#pragma redefine_extname pthread_create g1wb_gc_pthread_create_
#pragma redefine_extname pthread_detach g1wb_gc_pthread_detach_
#pragma redefine_extname pthread_join g1wb_gc_pthread_join_
#pragma redefine_extname pthread_tryjoin_np g1wb_gc_pthread_tryjoin_np_
#if __SIZEOF_POINTER__ == 8 || !defined __USE_TIME_BITS64 /* else glibc has renamed them */
#pragma redefine_extname pthread_timedjoin_np g1wb_gc_pthread_timedjoin_np_
#pragma redefine_extname pthread_clockjoin_np g1wb_gc_pthread_clockjoin_np_
#endif
#endif

/* The rest is the inline allocator. */

/* An object follows 8 hidden bytes. Their first word is its size with them, plus its kind. */
enum { G1WB_GC_TRACED_ = 1, G1WB_GC_SLOTS_, G1WB_GC_BYTES_, G1WB_GC_HEADER_SIZE_ = 8 };

/* That size is a multiple of 16, so the next object is aligned as this one is. */
#define G1WB_GC_TOTAL_SIZE_(size) (((size) + G1WB_GC_HEADER_SIZE_ + 15) & ~(size_t)15)

/* An object of up to this size is young. A bigger one may start old, so that no pause scans it. */
enum { G1WB_GC_YOUNG_SIZE_ = 65536 };

/* The zeroed part of a young region that this thread fills. Another thread sets `limit` to 0 to
   bring it to a safepoint. */
struct g1wb_gc_buffer_ {
  uintptr_t top, limit;
};
extern __thread struct g1wb_gc_buffer_ g1wb_gc_buffer_ __attribute__((tls_model("initial-exec")));

void *g1wb_gc_alloc_slowly_(size_t size, unsigned kind);

/* GCC forgets what it knows of memory at an atomic load, so only ThreadSanitizer is given one. */
#ifdef __SANITIZE_THREAD__
#define G1WB_GC_LIMIT_ __atomic_load_n(&g1wb_gc_buffer_.limit, __ATOMIC_RELAXED)
#else
#define G1WB_GC_LIMIT_ (*(volatile uintptr_t *)&g1wb_gc_buffer_.limit)
#endif

#ifdef __cplusplus
#define G1WB_GC_STEP_ __attribute__((always_inline)) static __inline__
#define G1WB_GC_YOUNG_
#else
#define G1WB_GC_STEP_ G1WB_NO_EARLYRET __attribute__((always_inline)) static __inline__
#define G1WB_GC_YOUNG_ G1WB_YOUNG_ALLOC G1WB_NO_BARRIER
/* A unit with a reference type records its settings, and its untyped copies get barriers. */
typedef void *G1WB_REF g1wb_gc_reference_;
#endif

G1WB_GC_YOUNG_ G1WB_GC_STEP_ void *g1wb_gc_alloc_young_(size_t size_, unsigned kind_) {
  size_t total_ = G1WB_GC_TOTAL_SIZE_(size_);
  uintptr_t top_ = g1wb_gc_buffer_.top;
  if (__builtin_expect(top_ + total_ > G1WB_GC_LIMIT_, 0))
    return g1wb_gc_alloc_slowly_(size_, kind_);
  g1wb_gc_buffer_.top = top_ + total_;
  *(uintptr_t *)top_ = total_ + kind_;
  top_ += G1WB_GC_HEADER_SIZE_;
  /* Hides the address, or GCC could keep only the previous object's and an offset from that. */
  __asm__ __inline__("" : "+r"(top_));
  if (!top_) /* so that the caller's test for NULL leaves this path */
    __builtin_unreachable();
  return (void *)top_;
}

G1WB_GC_STEP_ void *g1wb_gc_alloc_kind_(size_t size_, unsigned kind_) {
  return size_ <= G1WB_GC_YOUNG_SIZE_ ? g1wb_gc_alloc_young_(size_, kind_)
                                      : g1wb_gc_alloc_slowly_(size_, kind_);
}

G1WB_GC_STEP_ void *g1wb_gc_alloc(size_t size_) {
  return g1wb_gc_alloc_kind_(size_, G1WB_GC_TRACED_);
}

G1WB_GC_STEP_ void *g1wb_gc_alloc_slots(size_t count_) {
  return g1wb_gc_alloc_kind_(
      count_ > SIZE_MAX / sizeof(void *) ? SIZE_MAX : count_ * sizeof(void *), G1WB_GC_SLOTS_);
}

G1WB_GC_STEP_ void *g1wb_gc_alloc_bytes(size_t size_) {
  return g1wb_gc_alloc_kind_(size_, G1WB_GC_BYTES_);
}

#ifdef __cplusplus
}
#endif

#endif
