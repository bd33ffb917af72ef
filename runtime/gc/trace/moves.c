/* SPDX-License-Identifier: MIT */
/* First each block gets its destination, then the slots are changed, and then the objects move. */
#include "moves.h"

#include "gc/heap/cards.h"
#include "gc/heap/holes.h"

void allow_moves(struct region *region, enum generation generation) {
  for (size_t i = 0; i < length_of(region); i++)
    flags_of(region)[i] |= MAY_MOVE;
  if (generation == YOUNG && region->old_bytes)
    FOR_EACH_BLOCK (block, region)
      heap.moves[block - heap.blocks].pinned = block->old;
}

void cancel_moves(struct region *region) {
  for (size_t i = 0; i < length_of(region); i++)
    flags_of(region)[i] &= (uint8_t)~MAY_MOVE;
  FOR_EACH_BLOCK (block, region)
    if (heap.moves[block - heap.blocks].pinned)
      heap.moves[block - heap.blocks].pinned = 0;
}

static size_t first_granule_in(const struct block *block) {
  return (size_t)(block - heap.blocks) * WORD_BITS;
}

static struct move *move_of(const struct block *block) {
  return &heap.moves[block - heap.blocks];
}

/* Sets `moving` to the granules in this block of the objects that begin there and can move, and
   takes their old bits. Their number, with those beyond the block, waits in `destination`. */
static void lift(const struct block *block) {
  word starts = block->starts & block->old, moving = 0;
  if (!starts && !move_of(block)->pinned)
    return;
  size_t count = 0;
  for (starts &= ~move_of(block)->pinned; starts; starts &= starts - 1) {
    size_t start = first_granule_in(block) + lowest_bit(starts);
    const char *object = address_of(start);
    if (read_header(object) & STAYS || layout_of(object)->like == PLAIN)
      continue;
    size_t end = end_granule_of_object(object);
    moving |= bits_between(start, end);
    count += end - start;
    CLEAR_BITS(old, start, end);
  }
  move_of(block)->moving = moving;
  move_of(block)->destination = count;
}

static void put_back(const struct block *block) {
  for (word starts = block->starts & move_of(block)->moving; starts; starts &= starts - 1) {
    size_t start = first_granule_in(block) + lowest_bit(starts);
    SET_BITS(old, start, end_granule_of_object(address_of(start)));
  }
  move_of(block)->moving = 0;
}

/* What a slot's VALUE becomes. It keeps its tag, and its offset in the object. */
static inline word moved(word value) {
  size_t start = offset_in_heap(value) / GRANULE;
  const struct region *region = region_of(start);
  if (!(*flags_of(region) & MAY_MOVE))
    return value;
  if (region->head)
    start = first_granule_of(region->head);
  else if (!(block_of(start)->starts & bit_of(start)))
    start = previous_start(start);
  const struct move *move = &heap.moves[start / WORD_BITS];
  if (!(move->moving & bit_of(start)))
    return value;
  return value +
         (move->destination + count_bits(move->moving & (bit_of(start) - 1)) - start) * GRANULE;
}

static void change_slots_of(struct worker *worker) {
  FOR_EACH_ITEM (size_t, index, &worker->blocks_with_slots) {
    word *slots = heap.moves[*index].slots, *words = (word *)address_of(*index * WORD_BITS);
    for (size_t i = 0; i < GRANULE / sizeof(word); i++, words += WORD_BITS)
      for (; slots[i]; slots[i] &= slots[i] - 1)
        words[lowest_bit(slots[i])] = moved(words[lowest_bit(slots[i])]);
  }
  FOR_EACH_ITEM (struct outer_slot, slot, &worker->outer_slots)
    if (*slot->place == slot->value && moved(slot->value) != slot->value)
      *slot->place = moved(slot->value);
  empty_array(&worker->blocks_with_slots);
  empty_array(&worker->outer_slots);
}

static void change_slots(void) {
  for (unsigned i = 0; i < used_worker_count; i++)
    change_slots_of(&workers[i]);
}

void cancel_all_moves(void) {
  for (struct region *region = heap.nursery; region; region = region->next)
    if (*flags_of(region) & MAY_MOVE)
      cancel_moves(region);
  change_slots(); /* which only forgets them now */
}

/* Objects that lie side by side go in one piece. */
static void move_block(struct block *block) {
  struct move *move = move_of(block);
  word starts = block->starts & move->moving;
  size_t first = move->destination, to = first;
  block->starts &= ~starts;
  while (starts) {
    size_t begin = first_granule_in(block) + lowest_bit(starts), end = begin;
    for (; starts && first_granule_in(block) + lowest_bit(starts) == end; starts &= starts - 1) {
      block_of(to + end - begin)->starts |= bit_of(to + end - begin);
      end += small_size_of(address_of(end)) / GRANULE;
    }
    if (to != begin) {
      memmove(header_of(address_of(to)), header_of(address_of(begin)), (end - begin) * GRANULE);
      add_to_counter(G1WB_GC_COPIED_BYTES, (end - begin) * GRANULE);
      if (heap.sites)
        memmove(heap.sites + to, heap.sites + begin, (end - begin) * sizeof *heap.sites);
    }
    to += end - begin;
  }
  SET_BITS(old, first, to);
  move->moving = 0;
}

void evacuate(void) {
  struct region *first = heap.nursery; /* the destinations are added before it */
  struct span room = {0};
  bool has_room = true;
  for (const struct region *region = first; region; region = region->next)
    if (*flags_of(region) & MAY_MOVE)
      FOR_EACH_BLOCK (block, region) {
        lift(block);
        if (!move_of(block)->moving)
          continue;
        size_t count = move_of(block)->destination;
        if (room.end - room.first >= count ||
            (has_room = has_room && take_span(ANY_STREAM, count, TRACT_SIZE / GRANULE, &room))) {
          move_of(block)->destination = room.first;
          room.first += count;
        } else {
          room = (struct span){0};
          add_to_counter(G1WB_GC_UNCOPIED_OBJECTS,
                         count_bits(block->starts & move_of(block)->moving));
          put_back(block);
        }
      }
  change_slots();
  for (const struct region *region = first; region; region = region->next)
    if (*flags_of(region) & MAY_MOVE)
      FOR_EACH_BLOCK (block, region)
        if (move_of(block)->moving)
          move_block(block);
}

/* While a slide is planned, the heap's bits show only what stays. These say what is taken besides.
   Each destination is at or below its source, so moves in the order of their sources are safe. */
struct plan {
  size_t next_granule; /* for small objects */
  size_t next_region;  /* for large ones */
  uint8_t *uses;       /* of each region */
};
enum { EMPTY, FOR_SMALL, FOR_LARGE };

static void plan_block(struct plan *plan, const struct block *block) {
  size_t source = first_granule_in(block) + lowest_bit(move_of(block)->moving);
  size_t count = move_of(block)->destination;
  while (plan->next_granule <= source) {
    const struct region *region = region_of(plan->next_granule);
    size_t end = end_granule_of(region);
    size_t first = next_granule(MAX(plan->next_granule, first_granule_of(region)), end, true);
    if (plan->uses[index_of(region)] == FOR_LARGE || region->is_held || first == end) {
      plan->next_granule = end;
    } else if (first > source) {
      break;
    } else if ((plan->next_granule = next_granule(first, MIN(first + count, end), false)) ==
               first + count) {
      plan->uses[index_of(region)] = FOR_SMALL;
      move_of(block)->destination = first;
      return;
    }
  }
  plan->uses[index_of(region_of(source))] = FOR_SMALL;
  put_back(block);
}

static void plan_large(struct plan *plan, const struct region *region) {
  size_t count = length_of(region), length = 0;
  for (; length < count; plan->next_region++)
    length = plan->uses[plan->next_region] == EMPTY ? length + 1 : 0;
  memset(plan->uses + plan->next_region - count, FOR_LARGE, count);
  move_of(block_of(first_granule_of(region)))->destination =
      first_granule_of(heap.regions + plan->next_region - count);
}

static void move_large(struct region *region, struct move *move) {
  size_t size = region->large_size, to = move->destination;
  const char *from = address_of(first_granule_of(region));
  move->moving = 0;
  release_region(region);
  for (struct region *other = region_of(to); other < region_of(to) + regions_for(GRANULE + size);
       other++)
    if (*flags_of(other)) /* its small objects have left */
      release_region(other);
  open_large_regions(region_of(to), size);
  if (address_of(to) != from) {
    memmove(header_of(address_of(to)), header_of(from), size);
    add_to_counter(G1WB_GC_COPIED_BYTES, size);
    if (heap.sites)
      heap.sites[to] = heap.sites[granule_at(from)];
  }
  *block_of(to) = (struct block){.starts = bit_of(to), .old = bit_of(to)};
}

static void lift_all(struct plan *plan) {
  FOR_EACH_REGION (region) {
    bool is_empty = !region->is_held;
    FOR_EACH_BLOCK (block, region) {
      if (*flags_of(region) & MAY_MOVE)
        lift(block);
      is_empty &= !block->old;
    }
    if (!is_empty)
      memset(plan->uses + index_of(region), region->head ? FOR_LARGE : FOR_SMALL,
             length_of(region));
  }
}

void slide(void) {
  struct array uses = {0};
  struct plan plan = {first_granule_of(heap.regions + UNUSED_REGIONS), UNUSED_REGIONS,
                      append(&uses, heap.touched_count)};
  lift_all(&plan);
  FOR_EACH_REGION (region)
    if (*flags_of(region) & MAY_MOVE)
      FOR_EACH_BLOCK (block, region)
        if (move_of(block)->moving)
          region->head ? plan_large(&plan, region) : plan_block(&plan, block);
  free_array(&uses);

  change_slots();
  FOR_EACH_REGION (region) {
    if (!(*flags_of(region) & MAY_MOVE))
      continue;
    struct move *first = move_of(block_of(first_granule_of(region)));
    if (region->head && first->moving) {
      move_large(region, first);
      continue;
    }
    FOR_EACH_BLOCK (block, region) {
      if (!move_of(block)->moving)
        continue;
      if (!*flags_of(region_of(move_of(block)->destination)))
        open_region(region_of(move_of(block)->destination));
      move_block(block);
    }
  }
}
