/* SPDX-License-Identifier: MIT */
/* Pointers that would get the same report share a trap, so there are few. */
#include "traps.h"

#include "gc/threads/mutators.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Around a trap there is room for each index into its object, from either end. */
static const size_t AREA_SIZE = (size_t)1 << (sizeof(word) == 8 ? 32 : 26);
enum { LEAST_REACH = 4096 };

struct trap {
  struct stale_pointer stale;
  size_t middle, reach; /* within the area */
};

static char *area;
static size_t used_size;
static struct array traps;
static struct table by_sites;
static struct sigaction displaced_actions[2]; /* for SIGSEGV and SIGBUS */

static const char *const advice[] = {
    [OUTSIDE_HEAP] = "that memory is not scanned; allocate it from the collector, call "
                     "g1wb_gc_add_roots, or visit it in `roots`",
    [IN_BYTES] = "that object holds only bytes; allocate it with G1WB_NEW, g1wb_gc_alloc_slots or "
                 "g1wb_gc_malloc",
    [IN_NUMBER] = "its object's type has no pointer there; give that member G1WB_REF",
    [NOT_VISITED] = "`trace` did not visit it, or the store had no barrier",
    [NO_BARRIER] = "the store had no barrier"};

word trap_for(const struct stale_pointer *stale, word value) {
  size_t reach =
      MIN((size_t)2 << (WORD_BITS - 1 - (size_t)__builtin_clzl(stale->size | LEAST_REACH)),
          AREA_SIZE / 16);
  uintptr_t kind = (stale->store * 8 + stale->cause) * 2 + stale->has_moved;
  struct table_entry *entry = find_or_add_entry(
      &by_sites, kind + 1, reach + stale->allocation * (uintptr_t)1000003 + stale->layout);
  if (!entry || (!entry->size && AREA_SIZE - used_size < 2 * reach))
    return value;
  if (!entry->size) {
    entry->size = used_size + reach;
    used_size += 2 * reach;
    *(struct trap *)append(&traps, sizeof(struct trap)) = (struct trap){*stale, entry->size, reach};
  }
  return value + ((uintptr_t)area + entry->size -
                  ((uintptr_t)heap.begin + offset_in_heap(value) / GRANULE * GRANULE));
}

void check_for_trap(const void *reference) {
  size_t offset = ((uintptr_t)reference - (uintptr_t)area) & ADDRESS_BITS;
  if (!area || offset >= AREA_SIZE)
    return;
  FOR_EACH_ITEM (struct trap, trap, &traps) {
    if (offset - trap->middle + trap->reach >= 2 * trap->reach)
      continue;
    char object[DESCRIPTION_SIZE];
    struct site store = site_numbered(trap->stale.store);
    die_at(store.file, store.line,
           "the reference that was stored in `%.300s` is used after its object, %s, has %s: %s",
           store.file ? store.member : "?",
           describe_object(object, trap->stale.layout, trap->stale.allocation),
           trap->stale.has_moved ? "moved" : "died", advice[trap->stale.cause]);
  }
}

/* A fault's address may lack its top byte, which arm64 ignores. */
static bool is_poison(const void *value) {
  return ((word)value ^ ~(word)0 / 255 * POISON) << (WORD_BITS / 64 * 8) >>
             (WORD_BITS / 64 * 8 + 16) ==
         0;
}

/* The kernel gives no address for one that x86-64 cannot have, so the registers are asked too. */
static void handle_fault(int number, siginfo_t *details, void *context) {
  check_for_trap(details->si_addr);
  if (self.is_collecting)
    die("a collection has faulted at %p: `trace` must bear an object that is all zeros, `visit` "
        "needs the address of a slot, and memory from g1wb_gc_add_roots must be removed before it "
        "is freed",
        details->si_addr);
  bool has_poison = is_poison(details->si_addr);
#ifdef __x86_64__
  for (int i = 0; i <= REG_RIP && details->si_code == SI_KERNEL; i++)
    has_poison |= is_poison((void *)((ucontext_t *)context)->uc_mcontext.gregs[i]);
#elif defined __aarch64__
  for (int i = 0; i < 31 && !details->si_addr; i++) /* as under qemu on x86-64 */
    has_poison |= is_poison((void *)((ucontext_t *)context)->uc_mcontext.regs[i]);
#endif
  if (has_poison)
    die("the program has followed a pointer from an object that was freed or moved, and no store "
        "is known that lost it; look for a pointer that is hidden, as by XOR, or is kept by code "
        "without the "
        "plugin");
  const struct sigaction *displaced = &displaced_actions[number == SIGBUS];
  if (displaced->sa_handler == SIG_DFL || displaced->sa_handler == SIG_IGN) {
    sigaction(number, displaced, NULL);
    raise(number);
  } else {
    displaced->sa_sigaction(number, details, context);
  }
}

int prepare_traps(void) {
  if (!(area = reserve(AREA_SIZE)) || mprotect(area, AREA_SIZE, PROT_NONE) != 0)
    return ENOMEM;
  struct sigaction own = {.sa_sigaction = handle_fault,
                          .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  sigaction(SIGSEGV, &own, &displaced_actions[0]);
  sigaction(SIGBUS, &own, &displaced_actions[1]);
  return 0;
}
