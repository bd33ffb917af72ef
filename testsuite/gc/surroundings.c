/* SPDX-License-Identifier: MIT */
/* Signals, limits, cgroups, high addresses, core dumps and huge pages. The linker's --wrap stands
   in for what a test cannot ask of the kernel, and for what an emulator does not pass on. */
// RUN: %gc-cc -O2 -static -Wl,--wrap=fopen,--wrap=mmap,--wrap=munmap,--wrap=madvise %s -o %t
// RUN: %run %t
// RUN: %each(a_raised_stack_limit limits_on_address_space) test %family != x86 || %run %t $flag
#include "checks.h"

#include <signal.h>
#include <sys/mman.h>

static void start_by_default(void) {
  CHECK(g1wb_gc_init(&(struct g1wb_gc_config){.roots = visit_roots}) == 0);
}

static volatile sig_atomic_t signals_handled;

static void read_counters(int signal) {
  (void)signal;
  signals_handled += counter(G1WB_GC_ALLOCATED_BYTES) && counter(G1WB_GC_USED_BYTES);
}

static void raise_signal(g1wb_gc_visitor *visit, void *data) {
  visit_roots(visit, data);
  sig_atomic_t before = signals_handled;
  raise(SIGUSR1);
  CHECK(signals_handled == before);
}

SCENARIO(a_signal_that_comes_in_a_pause_is_handled_after_it, PASSES) {
  start((struct g1wb_gc_config){.roots = raise_signal});
  roots.list = new_node(1, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = read_counters}, NULL);
  collect_young();
  CHECK(signals_handled > 0);
}

SCENARIO(debug_options_may_be_spelt_freely, PASSES) {
  setenv("G1WB_GC_DEBUG", "0:Verify\tSTRESS;off\r\n", true);
  start((struct g1wb_gc_config){0});
  CHECK(g1wb_gc_alloc_bytes(1) && counter(G1WB_GC_YOUNG_COLLECTIONS) == 1);
}

static void set_limit(int resource, rlim_t bytes) {
  struct rlimit limit;
  CHECK(getrlimit(resource, &limit) == 0);
  limit.rlim_cur = bytes;
  CHECK(setrlimit(resource, &limit) == 0);
}

OPAQUE static void descend(long depth) { /* NOLINT(misc-no-recursion) */
  ref volatile frame[16384 / sizeof(ref)];
  frame[0] = new_node(depth, NULL);
  if (depth)
    descend(depth - 1);
  else
    g1wb_gc_collect();
  CHECK(frame[0]->value == depth);
}

SCENARIO(a_raised_stack_limit, ONLY_BY_NAME) {
  set_limit(RLIMIT_STACK, 1 << 20);
  start((struct g1wb_gc_config){0});
  set_limit(RLIMIT_STACK, 6 << 20);
  descend(250);
}

SCENARIO(limits_on_address_space, ONLY_BY_NAME) {
  for (rlim_t mib = 32; mib < 2500; mib += 1 + mib / 16) {
    int status;
    if (fork() == 0) {
      set_limit(mib % 2 ? RLIMIT_AS : RLIMIT_DATA, mib << 20);
      start_by_default();
      void *volatile memory = malloc((mib << 20) / 3);
      _exit(!memory || !g1wb_gc_alloc_bytes((mib << 20) / 8));
    }
    CHECK(wait(&status) > 0 && status == 0);
  }
}

/* Pairs of a path and its text, up to a null. */
static const char *const *files;

FILE *__real_fopen(const char *path, const char *mode);

FILE *__wrap_fopen(const char *path, const char *mode) {
  for (const char *const *file = files; file && *file; file += 2)
    if (strcmp(*file, path) == 0)
      return fmemopen((void *)file[1], strlen(file[1]), "r");
  return __real_fopen(path, mode);
}

static void check_limit_is_64_mib(const char *const *given) {
  files = given;
  start_by_default();
  CHECK(!g1wb_gc_alloc_bytes(60 << 20) && g1wb_gc_alloc_bytes(40 << 20));
}

#define FILE_WITH(path, text) path, text

SCENARIO(the_heap_fits_an_ancestors_cgroup, PASSES) {
  const char *mounts = "1 0 0:1 / / rw - ext4 /dev/a rw\nbroken\n"
                       "2 1 0:2 / /mock\\040up rw shared:4 - cgroup2 none rw\n";
  check_limit_is_64_mib((const char *const[]){
      FILE_WITH("/proc/self/cgroup", "0::/a/b:c/d\n"), FILE_WITH("/proc/self/mountinfo", mounts),
      FILE_WITH("/mock up/a/b:c/d/memory.max", "max\n"),
      FILE_WITH("/mock up/a/b:c/memory.max", "67108864\n"),
      FILE_WITH("/mock up/a/memory.max", "1000000000\n"), NULL});
}

#define CONTAINER_OF_VERSION_1                                                                     \
  FILE_WITH("/proc/self/cgroup", "5:cpu:/other\n4:blkio,memory:/box/job\n0::/\n"),                 \
      FILE_WITH("/proc/self/mountinfo", "2 1 0:2 /box /mock rw - cgroup none rw,blkio,memory\n")

SCENARIO(the_heap_fits_a_cgroup_of_version_1, PASSES) {
  check_limit_is_64_mib((const char *const[]){
      CONTAINER_OF_VERSION_1, FILE_WITH("/mock/job/memory.limit_in_bytes", "67108864\n"),
      FILE_WITH("/mock/memory.limit_in_bytes", "9223372036854771712\n"), NULL});
}

SCENARIO(the_heap_fits_an_ancestor_that_is_not_mounted, PASSES) {
  check_limit_is_64_mib((const char *const[]){
      CONTAINER_OF_VERSION_1,
      FILE_WITH("/mock/memory.stat", "rss 1\nhierarchical_memory_limit 67108864\n"), NULL});
}

/* Where the kernel of an arm64 machine would put the heap. Nothing is mapped there. */
static void *const HIGH = (void *)(uintptr_t)UINT64_C(0xff0012340000);
static bool maps_high;

void *__real_mmap(void *hint, size_t size, int protection, int flags, int file, off_t offset);
int __real_munmap(void *begin, size_t size);

void *__wrap_mmap(void *hint, size_t size, int protection, int flags, int file, off_t offset) {
  return maps_high && !hint && size > 64 << 20
             ? HIGH
             : __real_mmap(hint, size, protection, flags, file, offset);
}

int __wrap_munmap(void *begin, size_t size) {
  return begin == HIGH ? 0 : __real_munmap(begin, size);
}

SCENARIO(the_heap_leaves_the_top_17_bits_free, PASSES) {
  maps_high = sizeof(void *) == 8;
  start((struct g1wb_gc_config){0});
  CHECK((uint64_t)(uintptr_t)new_node(1, NULL) >> 47 == 0);
}

static struct advice {
  uintptr_t begin, size;
  int kind;
} advice[1000];
static size_t advice_count;

int __real_madvise(void *begin, size_t size, int kind);

int __wrap_madvise(void *begin, size_t size, int kind) {
  CHECK(advice_count < sizeof advice / sizeof *advice && (uintptr_t)begin % getpagesize() == 0);
  advice[advice_count++] = (struct advice){(uintptr_t)begin, size, kind};
  return __real_madvise(begin, size, kind);
}

/* Whether the latest advice of the two kinds for ADDRESS is the first kind. */
static bool is_advised(uintptr_t address, int kind, int opposite) {
  for (const struct advice *one = advice + advice_count; one-- > advice;)
    if (address - one->begin < one->size && (one->kind == kind || one->kind == opposite))
      return one->kind == kind;
  return false;
}

SCENARIO(a_core_dump_holds_only_the_used_part_of_the_heap, PASSES) {
  start((struct g1wb_gc_config){.heap_size = 256 << 20});
  uintptr_t object = (uintptr_t)g1wb_gc_alloc_bytes(40 << 20);
  CHECK(!is_advised(object, MADV_DONTDUMP, MADV_DODUMP));
  CHECK(!is_advised(object + (40 << 20) - 1, MADV_DONTDUMP, MADV_DODUMP));
  CHECK(is_advised(object + (80 << 20), MADV_DONTDUMP, MADV_DODUMP));
  CHECK(is_advised(object + (300 << 20), MADV_DONTDUMP, MADV_DODUMP));
}

enum { BLOCKS = 100, KEPT_ONE_IN = 5 };
static uintptr_t blocks[BLOCKS];

static void pin_some_blocks(void) {
  void *volatile held[BLOCKS];
  for (size_t i = 0; i < BLOCKS; i++) {
    blocks[i] = (uintptr_t)(held[i] = g1wb_gc_alloc_bytes(g1wb_region_size() - 100));
    CHECK(i % KEPT_ONE_IN || g1wb_gc_pin(held[i]) == 0);
  }
}

SCENARIO(memory_that_was_given_back_is_not_filled_by_huge_pages, PASSES) {
  start((struct g1wb_gc_config){.nursery_size = 1 << 20});
  apart(pin_some_blocks);
  CHECK(is_advised(blocks[BLOCKS / 2], MADV_HUGEPAGE, MADV_NOHUGEPAGE));
  apart(g1wb_gc_collect);
  for (size_t i = BLOCKS / 2; i < BLOCKS; i += KEPT_ONE_IN)
    CHECK(is_advised(blocks[i], MADV_NOHUGEPAGE, MADV_HUGEPAGE));
}
