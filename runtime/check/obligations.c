/* SPDX-License-Identifier: MIT */
/* Each block lists its owners, and not the blocks that point to it. So a store at the far end of a
   linked list costs no more than one into the object. Links are counted, so that a cursor that
   comes and goes is told from a block that leaves its owner. */
#include "obligations.h"

#include "ages.h"
#include "run.h"
#include "summary.h"

site callback_site = {.member = "a slot"};

/* The words of search that each store allows its site, and the most that a site can save up. */
enum { RATION_PER_STORE = 500, MOST_UNUSED_RATION = 1 << 24 };

enum { MOST_UNLINKED = 1 << 20 };

/* The latest values that went into containers with no owner yet. A few are enough to show that the
   store which gives a container away has no barrier. */
static struct hidden {
  struct handle block;
  uintptr_t value;
} hidden[1024];
static size_t hidden_count;
enum { MOST_HIDDEN = sizeof hidden / sizeof *hidden };

/* One store, which may open many obligations. They share a stack, which is taken only if needed. */
struct store {
  struct epoch *epoch;
  site *site;
  struct stack *stack;
  bool is_giving;
};

static bool is_new(const struct epoch *epoch, const struct block *owner) {
  return owner->birth_stamp == epoch->birth_stamp;
}

static void exempt_values(struct epoch *epoch, const struct block *owner, const struct block *block,
                          size_t first_index) {
  if (!block->has_references || is_new(epoch, owner) || !is_mapped(block))
    return;
  for (const word *slot = block->begin + first_index; slot < block->begin + block->length; slot++)
    if (is_settled(slot) && is_reference(*slot))
      add_pair(&epoch->exemptions, number_of(owner), *slot);
}

/* Null unless it still has no link. */
static struct ownership *unlinked_ownership(struct unlinked one) {
  struct block *block = resolve(one.block), *owner = resolve(one.owner);
  struct ownership *ownership = block && owner ? find_ownership(block, owner) : NULL;
  return ownership && !ownership->links && !ownership->is_released ? ownership : NULL;
}

/* After `table->nodes = bigger;` the entries that are copied from the old nodes need no barrier. A
   block's own address goes into `exemptions` too, so that it is read only once. */
static void exempt_unlinked_blocks(struct epoch *epoch) {
  while (epoch->exempted_count < epoch->unlinked.count) {
    struct unlinked one = epoch->unlinked.items[epoch->exempted_count++];
    if (unlinked_ownership(one) &&
        add_pair(&epoch->exemptions, one.owner.number, (uintptr_t)blocks[one.block.number].begin))
      exempt_values(epoch, &blocks[one.owner.number], &blocks[one.block.number], 0);
  }
}

static void drop_link(struct epoch *epoch, struct block *block, const struct block *owner) {
  struct ownership *ownership = find_ownership(block, owner);
  if (ownership && ownership->links && !--ownership->links)
    PUSH(epoch->unlinked) = (struct unlinked){handle_of(block), handle_of(owner)};
}

static void drop_links_from(struct epoch *epoch, const struct block *owner,
                            const struct block *block, size_t first_index) {
  if (!block->has_links || !is_mapped(block))
    return;
  for (const word *slot = block->begin + first_index; slot < block->begin + block->length; slot++) {
    struct block *linked = is_settled(slot) ? linked_by(*slot) : NULL;
    if (linked && linked != block)
      drop_link(epoch, linked, owner);
  }
}

void release_unlinked_blocks(struct epoch *epoch, bool exempts) {
  for (size_t i = 0; i < epoch->unlinked.count; i++) {
    if (exempts)
      exempt_unlinked_blocks(epoch);
    struct unlinked one = epoch->unlinked.items[i];
    struct ownership *ownership = unlinked_ownership(one);
    if (ownership) {
      ownership->is_released = true;
      drop_links_from(epoch, &blocks[one.owner.number], &blocks[one.block.number], 0);
    }
  }
  epoch->unlinked.count = epoch->exempted_count = 0;
}

static void open_obligation(struct store *store, const struct block *owner,
                            const struct block *block, uint32_t index, uintptr_t value) {
  struct epoch *epoch = store->epoch;
  epoch->latest_store = (struct barrier){.owner = number_of(owner), .value = value};
  note_seen(&run->has_seen_store);
  if (is_new(epoch, owner))
    return;
  /* Since an earlier call the object may have died, and left its header ahead of some numbers. */
  if (owner->is_filled && owner->birth_stamp < start_of_call() && !store->site->is_reference)
    return;
  const struct block *target = block_at(value);
  if (target == owner || (target && target->is_immortal) ||
      (has_ages && is_no_younger(value, (uintptr_t)owner->begin, epoch->birth_stamp)))
    return;
  exempt_unlinked_blocks(epoch);
  if (is_exempt(epoch, owner, value)) {
    struct barrier *latest = &epoch->unused_barriers[(epoch->unused_count - 1) % UNUSED_BARRIERS];
    if (latest->owner == number_of(owner))
      *latest = (struct barrier){0}; /* it came before its store, and is used after all */
    return;
  }
  /* A loop that only stores never ends its epoch, so the list must not grow without limit. */
  if (epoch->obligations.count > 2 * epoch->count_after_pruning + 1000)
    prune_obligations(epoch);
  if (!store->stack)
    store->stack = store->site == &callback_site ? take_whole_stack() : take_stack();
  struct obligation obligation = {.owner = handle_of(owner),
                                  .block = handle_of(block),
                                  .index = index,
                                  .is_given = store->is_giving,
                                  .is_shared = store->is_giving && block->owner_count > 1,
                                  .value = value,
                                  .site = store->site,
                                  .stack = share_stack(store->stack)};
  PUSH(epoch->obligations) = obligation;
  if (!obligation.is_shared)
    mark_open(&obligation, true);
  if (store->site->words_over_ration > -MOST_UNUSED_RATION)
    store->site->words_over_ration -= RATION_PER_STORE;
}

/* Looks at what FIRST holds, now that OWNER has it, and gives OWNER the blocks that it links to. */
static void adopt_contents(struct store *store, const struct block *owner, struct block *first) {
  static VECTOR(struct block *) waiting;
  store->is_giving = true;
  for (PUSH(waiting) = first; waiting.count;) {
    struct block *block = waiting.items[--waiting.count];
    for (size_t i = 0; block->has_hidden_values && i < MIN(hidden_count, MOST_HIDDEN); i++)
      if (resolve(hidden[i].block) == block)
        open_obligation(store, owner, block, SOMEWHERE, hidden[i].value);
    bool needs_barriers = block->has_references && !is_new(store->epoch, owner);
    if ((block->is_watched && !block->has_links && !needs_barriers) || !is_mapped(block))
      continue;
    watch_block(block);
    for (uint32_t index = 0; index < block->length; index++) {
      if (!(*shadow_of(block->begin + index) & WRITTEN))
        continue;
      uintptr_t value = block->begin[index];
      struct block *linked = linked_by(value);
      if (linked && linked != block) {
        block->has_links = true;
        if (add_link(linked, owner))
          PUSH(waiting) = linked;
      } else if (is_reference(value)) {
        block->has_references = true;
        open_obligation(store, owner, block, index, value);
      }
    }
  }
}

static bool has_link(struct block *block, const struct block *owner) {
  const struct ownership *ownership = find_ownership(block, owner);
  return ownership && ownership->links;
}

void note_new_value(struct epoch *epoch, const word *slot, uintptr_t old, site *site) {
  struct block *block = block_at((uintptr_t)slot);
  if (!block)
    return;
  uintptr_t value = *slot;
  struct block *linked = linked_by(value);
  if (linked ? linked == block : !is_reference(value))
    return;
  block->has_links |= linked != NULL;
  block->has_references |= !linked;
  if (block->has_lost_owners)
    count_unchecked_store(site, "went unchecked for some owners: more than 512 share the block");
  struct store store = {.epoch = epoch, .site = site};
  for (size_t i = 0, count = count_owners(block); i < count; i++)
    if (!linked)
      open_obligation(&store, owner_at(block, i), block, (uint32_t)(slot - block->begin), value);
    else if ((linked != block_at(old) || !has_link(linked, owner_at(block, i))) &&
             add_link(linked, owner_at(block, i)))
      adopt_contents(&store, owner_at(block, i), linked);
  drop_stack(store.stack);
}

void note_hidden_value(struct epoch *epoch, struct block *block, uintptr_t value, site *site) {
  struct store store = {.epoch = epoch, .site = site};
  size_t count = count_owners(block);
  if (!count && !block->is_root) {
    block->has_hidden_values = true;
    hidden[hidden_count++ % MOST_HIDDEN] = (struct hidden){handle_of(block), value};
  }
  for (size_t i = 0; i < count; i++)
    open_obligation(&store, owner_at(block, i), block, SOMEWHERE, value);
  drop_stack(store.stack);
}

void note_new_object(struct epoch *epoch, struct block *object) {
  site unused = {0}; /* a new owner gets no obligation */
  adopt_contents(&(struct store){.epoch = epoch, .site = &unused}, object, object);
}

void note_old_value(struct epoch *epoch, const void *place, uintptr_t old, uintptr_t successor) {
  struct block *block = block_at((uintptr_t)place);
  struct block *linked = linked_by(old);
  if (!block || (linked ? linked == block || linked == block_at(successor) : !is_reference(old)))
    return;
  /* A loop that only moves links never ends its epoch, so the list must not grow without limit. */
  if (epoch->unlinked.count > MOST_UNLINKED)
    release_unlinked_blocks(epoch, true);
  for (size_t i = 0, count = count_owners(block); i < count; i++)
    if (linked)
      drop_link(epoch, linked, owner_at(block, i));
    else
      add_pair(&epoch->exemptions, number_of(owner_at(block, i)), old);
}

void note_freed_words(struct epoch *epoch, struct block *block, size_t first_index) {
  for (size_t i = 0, count = block->is_object ? 0 : count_owners(block); i < count; i++) {
    if (find_ownership(block, owner_at(block, i))->is_released)
      continue;
    if (!has_pair(&epoch->exemptions, number_of(owner_at(block, i)), (uintptr_t)block->begin))
      exempt_values(epoch, owner_at(block, i), block, first_index);
    drop_links_from(epoch, owner_at(block, i), block, first_index);
  }
}
