/* SPDX-License-Identifier: MIT */
/* libg1wb-gc: a generational collector on g1wb's barriers. docs/guides/collector.md is its manual.
   It needs no setup, and finds by itself what stacks, registers and variables refer to.

     plain    g1wb_gc_malloc   `g1wb-gcc --gc`, or pkg-config g1wb-gc-plain
     typed    G1WB_NEW         `g1wb-gcc --gc=typed`, or pkg-config g1wb-gc
     traced   g1wb_gc_alloc    the same as typed, with a `trace` function

   A reference may point anywhere into its object, or just past it. A *slot* is an aligned word that
   is known to hold one, NULL or an address outside the heap, and is changed if its object moves. An
   *ambiguous* word, such as any on a stack, keeps an object alive and in place.

   Functions that return int give 0 or an errno value. A call from `trace`, from `roots` or inside
   g1wb_gc_blocking, but for one from a callback, says so on stderr. It then gives EPERM if it
   returns int, or aborts. */
#ifndef G1WB_GC_H
#define G1WB_GC_H

#include "../g1wb.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps alive what the slot refers to. If that moves, the slot is changed before the pause ends. */
typedef void g1wb_gc_visitor(void **slot, void *data);

/* For g1wb_gc_config.debug. The environment adds to it, as in G1WB_GC_DEBUG=stress,verify.
   There `all` stands for the first three. */
enum {
  G1WB_GC_STRESS = 1, /* collect at every allocation */
  G1WB_GC_POISON = 2, /* fill what is freed or moved with 0xdb */
  G1WB_GC_VERIFY = 4, /* poison too, and abort with the line that has lost an object */
  G1WB_GC_LOG = 8     /* a line on stderr for each pause or other stall */
};

/* Fill it with designated initialisers; 0 means the default. G1WB_GC_OPTIONS wins over it. */
struct g1wb_gc_config {
  size_t heap_size;    /* the most that it may use; only address space until it is needed */
  size_t nursery_size; /* the bytes that are allocated between two young collections */

  /* Visits the slots of one object from g1wb_gc_alloc. They lie inside the object.

     No other thread runs meanwhile: each attached one is at a safepoint, or in g1wb_gc_blocking.
     So `trace` needs no lock, and sees the object as its thread left it at a safepoint. That may
     be all zeros. It may read other objects, before or after it visits the slots that lead there,
     but not change them. It may be called often in a pause. It calls nothing here but `visit`.

     With `trace` or `roots`, threads stop only at safepoints. Without, they are stopped anywhere.
   */
  void (*trace)(void *object, g1wb_gc_visitor *visit, void *data);

  /* Visits slots in malloc memory, or in variables, under the same rules. It may be null. */
  void (*roots)(g1wb_gc_visitor *visit, void *data);

  /* Like `trace`, but it need only visit the slots from `begin` up to `end`. With it, a store into
     a big object costs the next pause one card, and not the object. It may be null. */
  void (*trace_part)(void *object, void *begin, void *end, g1wb_gc_visitor *visit, void *data);

  /* For tagged and NaN-boxed references. A tag may use a word's low 3 bits, and on 64-bit targets
     its top 17. This is asked about a slot whose other bits are an address in the heap. If it is
     null, a slot with any tag is ambiguous. Any threads may call it at once, the collector's too.
   */
  int (*is_reference)(uintptr_t word);

  unsigned debug;
};

/* Makes the heap, which the first allocation does otherwise, and attaches the caller. EINVAL: a bad
   configuration or environment. ENOTSUP: not compiled for the collector. EBUSY: there is a heap.
   ENOMEM. Each is explained on stderr. */
int g1wb_gc_init(const struct g1wb_gc_config *config);

/* Each gives zeroed memory that is aligned to 16 bytes. Each is a safepoint, and may collect and
   run finalizers. NULL and ENOMEM if the heap is full even then, or if the size overflows. */
#if __has_attribute(g1wb_plain_mode) || defined G1WB_WITHOUT_PLUGIN || defined __clang__
#define G1WB_GC_HAS_MALLOC_ 1
static __inline__ void *g1wb_gc_malloc(size_t size); /* it never moves; its words are ambiguous */
#else
/* clang-format off */
#define g1wb_gc_malloc _Pragma("GCC error \"g1wb: g1wb_gc_malloc needs a barrier on every store: build with g1wb-gcc --gc, or with the flags of pkg-config g1wb-gc-plain\"") g1wb_gc_alloc_bytes
/* clang-format on */
#endif
static __inline__ void *g1wb_gc_alloc(size_t size);        /* traced by `trace` */
static __inline__ void *g1wb_gc_alloc_slots(size_t count); /* an array of slots */
static __inline__ void *g1wb_gc_alloc_bytes(size_t size);  /* holds no reference */

/* The same for a `type *`, with the layout of that type: each G1WB_REF member is a slot, and other
   pointers, and unions whose members differ, are ambiguous. The third is for a struct that ends in
   an array, which gets `count` elements. */
#define G1WB_NEW(type) G1WB_GC_NEW_(type, sizeof(type), G1WB_GC_LAYOUT_)
#define G1WB_NEW_ARRAY(type, count)                                                                \
  G1WB_GC_NEW_(type, g1wb_gc_size_(0, 0, (count), sizeof(type)), G1WB_GC_ARRAY_LAYOUT_)
#define G1WB_NEW_FLEXIBLE(type, count)                                                             \
  G1WB_GC_NEW_(type,                                                                               \
               g1wb_gc_size_(sizeof(type), G1WB_GC_FACT_(type, G1WB_GC_FLEXIBLE_OFFSET_), (count), \
                             G1WB_GC_FACT_(type, G1WB_GC_FLEXIBLE_STRIDE_)),                       \
               G1WB_GC_FLEXIBLE_LAYOUT_)

/* An object of the same kind with the same contents, of which a typed array has more or fewer
   elements. What is added is zero. It is g1wb_gc_malloc for NULL, and size 0 gives an empty object.
   If the result is a new object, the old one keeps its hash, finalizers and weak references. NULL
   and ENOMEM, or EINVAL for a traced object, an ephemeron or what is no object. */
void *g1wb_gc_realloc(void *object, size_t size);

/* The words of this memory from malloc or mmap are ambiguous, until it is removed. A later call
   for the same address replaces the size. EINVAL: NULL, in the heap, or not added. */
int g1wb_gc_add_roots(void *begin, size_t size);
int g1wb_gc_remove_roots(void *begin);

/* For coroutines that are not made by makecontext. Add each stack before its first use, and switch
   only inside g1wb_gc_switch_stack, which returns `function(argument)`, or by longjmp. A stack goes
   when it is removed, freed or unmapped. EINVAL: empty, or not added. ENOMEM. */
int g1wb_gc_add_stack(void *begin, size_t size);
int g1wb_gc_remove_stack(void *begin);
void *g1wb_gc_switch_stack(void *(*function)(void *), void *argument);

/* A full collection. All finalizers that are due have run when it returns, unless a finalizer has
 * called it. */
void g1wb_gc_collect(void);

/* The next four are needed only with `trace` or `roots`. There a thread attaches before it touches
   the heap, if its first call here does not come earlier. Its exit detaches it, after the
   destructors of its keys. */
int g1wb_gc_attach(void);

/* The caller no longer touches the heap, and its stack keeps nothing alive. */
int g1wb_gc_detach(void);

/* Lets another thread collect. Call it in a long loop that does not allocate. */
void g1wb_gc_safepoint(void);

/* Returns `function(argument)`, and lets other threads collect meanwhile. Use it to wait for a
   lock, a thread or input. The function must return. It may use the plain bytes of objects that the
   caller's stack or `argument` points into, but no slot, and nothing else in this header.
   A function that foreign code calls back meanwhile may use all. */
void *g1wb_gc_blocking(void *(*function)(void *), void *argument);

/* Well mixed, and the same for the object's whole life. For what is no object, a hash of the word.
 */
size_t g1wb_gc_hash(void *object);

/* Calls `finalizer` once, after the object has become unreachable, and only inside the next two
   functions or g1wb_gc_collect. It gets the object's start, and `data`, which is ambiguous and
   lives as a member would. All that those refer to is intact then. The finalizer must return. Each
   call adds one. EINVAL: no object, or no finalizer. ENOMEM. */
int g1wb_gc_finalize_later(void *object, void (*finalizer)(void *object, void *data), void *data);

/* Runs the finalizers that are due, and gives their number. It is cheap if there are none. The
   second is for shutdown, and takes every object for unreachable. Inside a finalizer both give 0.
 */
size_t g1wb_gc_run_finalizers(void);
size_t g1wb_gc_run_all_finalizers(void);

/* The object's death frees this much memory elsewhere, which counts toward the next collection. A
   later call replaces the size. EINVAL: no object. ENOMEM. */
int g1wb_gc_set_outside_size(void *object, size_t size);

/* A collected object that holds `value` for as long as something else holds `key`. Then both read
   as NULL, from before any finalizer runs. The value may be any word that a slot may hold. A key
   that is no object never dies, but NULL is dead. The first allocates, and may give NULL and
   ENOMEM. */
struct g1wb_gc_ephemeron;
struct g1wb_gc_ephemeron *g1wb_gc_ephemeron_new(void *key, void *value);
void *g1wb_gc_ephemeron_key(struct g1wb_gc_ephemeron *ephemeron);
void *g1wb_gc_ephemeron_value(struct g1wb_gc_ephemeron *ephemeron);

/* Collects, and writes what lives as a .heapsnapshot file for Chrome's DevTools. It runs no
   finalizer. An error of open, write or close. */
int g1wb_gc_write_snapshot(const char *path);

/* Like g1wb_gc_finalize_later, but the finalizer may run inside any allocation, and `object` must
   be the start of one. */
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
  G1WB_GC_MARKINGS,          /* finished outside full collections */
  G1WB_GC_PAUSE_NANOSECONDS, /* of pauses, and of each thread's other stalls in the collector */
  G1WB_GC_LONGEST_PAUSE_NANOSECONDS, /* the longest stall, which may span steps and pauses */
  G1WB_GC_ALLOCATED_BYTES, /* with the headers, and what threads have taken and not yet filled */
  G1WB_GC_COPIED_BYTES,
  G1WB_GC_SCANNED_CARDS,
  G1WB_GC_UNCOPIED_OBJECTS, /* left in place because there was no room for a copy */
  G1WB_GC_USED_BYTES,       /* now, in regions that are not free */
  G1WB_GC_RESIDENT_BYTES    /* now, in those and in free ones that the system has not got back */
};

/* Any thread, any time, also in a signal handler. An unknown counter reads 0. */
uint64_t g1wb_gc_read_counter(enum g1wb_gc_counter counter);

/* The rest is for the plugin, and the inline allocator. */

/* The plugin puts a fact about the type in the place of this call. */
size_t g1wb_gc_type_needs_the_plugin_(int fact, ...);
enum {
  G1WB_GC_LAYOUT_,
  G1WB_GC_ARRAY_LAYOUT_,
  G1WB_GC_FLEXIBLE_LAYOUT_,
  G1WB_GC_FLEXIBLE_OFFSET_,
  G1WB_GC_FLEXIBLE_STRIDE_
};
#define G1WB_GC_FACT_(type, fact) g1wb_gc_type_needs_the_plugin_(fact, (__typeof__(type) *)0)
#define G1WB_GC_NEW_(type, size, layout)                                                           \
  ((__typeof__(type) *)g1wb_gc_alloc_with_(size, (unsigned)G1WB_GC_FACT_(type, layout)))

/* An object follows 8 hidden bytes. They have its size with them, and its layout's number. */
enum { G1WB_GC_LAYOUT_SHIFT_ = 19 };
enum { G1WB_GC_PLAIN_, G1WB_GC_TRACED_, G1WB_GC_SLOTS_, G1WB_GC_BYTES_, G1WB_GC_HEADER_SIZE_ = 8 };

/* That size is a multiple of 16, so the next object is aligned as this one is. */
#define G1WB_GC_TOTAL_SIZE_(size) (((size) + G1WB_GC_HEADER_SIZE_ + 15) & ~(size_t)15)

/* An object of up to this size is young. A bigger one may start old, so that no pause scans it. */
enum { G1WB_GC_YOUNG_SIZE_ = 65536 };

/* The zeroed part of the heap that this thread fills. Another thread sets `limit` to 0 to
   bring it to a safepoint. There is one for each *stream* of objects: bytes, those of up to 32, 48
   and 64 bytes, and the others. So the nodes of one structure tend to lie close together. */
struct g1wb_gc_buffer_ {
  uintptr_t top, limit;
};
enum { G1WB_GC_STREAMS_ = 5, G1WB_GC_STREAM_SHIFT_ = 16 };
extern __thread struct g1wb_gc_buffer_ g1wb_gc_buffer_[G1WB_GC_STREAMS_]
    __attribute__((tls_model("initial-exec")));

/* A coroutine may come back from a call on another thread. Only on x86 does each access of a
   thread-local variable read the thread pointer anew. */
struct g1wb_gc_buffer_ *g1wb_gc_own_buffer_(void);
#if defined __x86_64__ || defined __i386__
#define G1WB_GC_BUFFER_ g1wb_gc_buffer_
#else
#define G1WB_GC_BUFFER_ g1wb_gc_own_buffer_()
#endif

/* The layout has the stream above it. The plugin fills in the last two. */
void *g1wb_gc_alloc_slowly_(size_t size, unsigned layout, const char *file, unsigned line);

/* GCC forgets what it knows of memory at an atomic load, so only ThreadSanitizer is given one. */
#ifdef __SANITIZE_THREAD__
#define G1WB_GC_LIMIT_ __atomic_load_n(&buffer_->limit, __ATOMIC_RELAXED)
#else
#define G1WB_GC_LIMIT_ (*(volatile uintptr_t *)&buffer_->limit)
#endif

#ifdef __cplusplus
#define G1WB_GC_STEP_ __attribute__((always_inline)) static __inline__
#define G1WB_GC_YOUNG_
#else
#define G1WB_GC_STEP_ G1WB_NO_EARLYRET __attribute__((always_inline, artificial)) static __inline__
#define G1WB_GC_YOUNG_ G1WB_YOUNG_ALLOC G1WB_NO_BARRIER
/* A unit with a reference type records its settings, and its untyped copies get barriers. */
typedef void *G1WB_REF g1wb_gc_reference_;
#endif

G1WB_GC_YOUNG_ G1WB_GC_STEP_ void *g1wb_gc_alloc_young_(size_t size_, unsigned layout_) {
  size_t total_ = G1WB_GC_TOTAL_SIZE_(size_);
  /* A size that is computed would make the buffer's address slow to find. */
  unsigned stream_ = __builtin_constant_p(layout_) && layout_ == G1WB_GC_BYTES_ ? 0
                     : !__builtin_constant_p(total_) || total_ > 64             ? 4
                     : total_ > 32 ? (unsigned)total_ / 16 - 1
                                   : 1;
  struct g1wb_gc_buffer_ *buffer_ = G1WB_GC_BUFFER_ + stream_;
  uintptr_t top_ = *(volatile uintptr_t *)&buffer_->top;
  if (__builtin_expect(top_ + total_ > G1WB_GC_LIMIT_, 0))
    return g1wb_gc_alloc_slowly_(size_, layout_ | stream_ << G1WB_GC_STREAM_SHIFT_, NULL, 0);
  /* In this order, since a signal may stop the thread between the two. */
  *(volatile uint64_t *)top_ = ((uint64_t)layout_ << G1WB_GC_LAYOUT_SHIFT_) + total_;
  *(volatile uintptr_t *)&buffer_->top = top_ + total_;
  top_ += G1WB_GC_HEADER_SIZE_;
  /* Hides the address, or GCC could keep only the previous object's and an offset from that. */
  __asm__ __inline__("" : "+r"(top_));
  if (!top_) /* so that the caller's test for NULL leaves this path */
    __builtin_unreachable();
  return (void *)top_;
}

G1WB_GC_STEP_ void *g1wb_gc_alloc_with_(size_t size_, unsigned layout_) {
  return size_ <= G1WB_GC_YOUNG_SIZE_ ? g1wb_gc_alloc_young_(size_, layout_)
                                      : g1wb_gc_alloc_slowly_(size_, layout_, NULL, 0);
}

/* SIZE_MAX if it overflows. */
G1WB_GC_STEP_ size_t g1wb_gc_size_(size_t least_, size_t offset_, size_t count_, size_t stride_) {
  size_t size_;
  if (__builtin_mul_overflow(count_, stride_, &size_) ||
      __builtin_add_overflow(size_, offset_, &size_))
    return SIZE_MAX;
  return size_ < least_ ? least_ : size_;
}

#ifdef G1WB_GC_HAS_MALLOC_
G1WB_GC_STEP_ void *g1wb_gc_malloc(size_t size_) {
  return g1wb_gc_alloc_with_(size_, G1WB_GC_PLAIN_);
}
#endif

G1WB_GC_STEP_ void *g1wb_gc_alloc(size_t size_) {
  return g1wb_gc_alloc_with_(size_, G1WB_GC_TRACED_);
}

G1WB_GC_STEP_ void *g1wb_gc_alloc_slots(size_t count_) {
  return g1wb_gc_alloc_with_(g1wb_gc_size_(0, 0, count_, sizeof(void *)), G1WB_GC_SLOTS_);
}

G1WB_GC_STEP_ void *g1wb_gc_alloc_bytes(size_t size_) {
  return g1wb_gc_alloc_with_(size_, G1WB_GC_BYTES_);
}

#ifdef __cplusplus
}
#endif

#endif
