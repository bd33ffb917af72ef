/* SPDX-License-Identifier: MIT */
/* Keeps the records and the shadow in step. */
#include "blocks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct block *blocks;
size_t block_count;

static size_t capacity;
static uint32_t first_free;

/* `free` never unmaps a smaller block than this, so those can always be read. */
enum { LEAST_UNMAPPED = 64 << 10 };

/* A part of a word at the end counts, since the only pointer into a block may point there. */
static uint32_t words_in(const void *address, size_t size) {
  size_t skipped = -(uintptr_t)address % sizeof(word);
  if (size < skipped + sizeof(word) || size > LARGEST_BLOCK)
    return 0;
  return (uint32_t)((size - skipped + sizeof(word) - 1) / sizeof(word));
}

struct block *block_from(const void *address) {
  struct block *block = block_at((uintptr_t)first_word(address));
  return block && block->begin == first_word(address) ? block : NULL;
}

bool has_extent(const struct block *block, const void *address, size_t size) {
  return block->begin == first_word(address) && block->length == words_in(address, size);
}

static struct ownership *ownerships(struct block *block) {
  return block->has_owner_array ? block->owners : &block->only_owner;
}

static void free_record(struct block *block) {
  if (block->has_owner_array)
    free(block->owners);
  *block = (struct block){.serial = block->serial + 1, .next_free = first_free};
  first_free = number_of(block);
}

void forget_block(struct block *block) {
  fill_shadow(block->begin, block->begin + block->length, 0);
  free_record(block);
}

static void forget_blocks_of(struct shadow_run run) {
  shadow taken = 0;
  for (const shadow *place = run.begin; place < run.end; place++)
    taken |= *place;
  for (const shadow *place = run.begin; taken && place < run.end; place++)
    if (*place)
      forget_block(&blocks[*place / FIRST_NUMBER]);
}

void forget_blocks_in(const word *begin, const word *end) {
  while (begin < end)
    forget_blocks_of(next_run(&begin, end));
}

/* Gives the words from BEGIN to END to BLOCK. */
static void claim(const struct block *block, const word *begin, const word *end) {
  shadow entry = number_of(block) * FIRST_NUMBER | (block->is_watched ? WATCHED : 0);
  while (begin < end) {
    struct shadow_run run = next_run(&begin, end);
    forget_blocks_of(run);
    for (shadow *place = run.begin; place < run.end; place++)
      *place = entry;
  }
}

static struct block *take_record(void) {
  if (first_free) {
    struct block *block = &blocks[first_free];
    first_free = block->next_free;
    return block;
  }
  if (block_count == UINT32_MAX / FIRST_NUMBER)
    die("the program has more than %zu objects and blocks", block_count);
  if (block_count == capacity)
    blocks = grow(blocks, &capacity, sizeof *blocks);
  block_count += !block_count; /* no block has the number 0 */
  blocks[block_count].serial = 0;
  return &blocks[block_count++];
}

struct block *new_block(void *address, size_t size) {
  if (!words_in(address, size))
    return NULL;
  struct block *block = take_record();
  *block = (struct block){first_word(address), words_in(address, size), .serial = block->serial};
  claim(block, block->begin, block->begin + block->length);
  return block;
}

/* Takes the block out of the shadow, and returns a copy of its first LENGTH entries. */
static shadow *take_shadow(const struct block *block, size_t length) {
  shadow *saved = or_die(malloc(length * sizeof *saved));
  shadow *to = saved;
  for (const word *begin = block->begin, *end = begin + length; begin < end;) {
    struct shadow_run run = next_run(&begin, end);
    to = mempcpy(to, run.begin, (size_t)(run.end - run.begin) * sizeof *to);
  }
  fill_shadow(block->begin, block->begin + block->length, 0);
  return saved;
}

static void restore_shadow(const struct block *block, shadow *saved, size_t length) {
  claim(block, block->begin, block->begin + block->length);
  const shadow *from = saved;
  for (const word *begin = block->begin, *end = begin + length; begin < end;) {
    struct shadow_run run = next_run(&begin, end);
    memcpy(run.begin, from, (size_t)(run.end - run.begin) * sizeof *from);
    from += run.end - run.begin;
  }
  free(saved);
}

void move_block(struct block *block, void *address, size_t size) {
  word *begin = first_word(address);
  uint32_t length = words_in(address, size), kept = MIN(length, block->length);
  if (!kept) {
    forget_block(block);
  } else if (begin == block->begin) {
    fill_shadow(begin + kept, begin + block->length, 0);
    claim(block, begin + kept, begin + length);
    block->length = length;
  } else {
    shadow *saved = take_shadow(block, kept);
    block->begin = begin;
    block->length = length;
    restore_shadow(block, saved, kept);
    for (size_t i = 0; i < block->owner_count; i++)
      ownerships(block)[i].links = 0; /* they all dangle now */
  }
}

void move_objects(void *(*new_address)(void *object)) {
  /* One object may take the place of another that has moved too. */
  VECTOR(struct move {
    struct block *object;
    shadow *saved;
  })
  moves = {0};
  for (size_t number = 1; number < block_count; number++) {
    struct block *object = &blocks[number];
    if (object->is_object && runtime.is_alive && !is_surely_mapped(object))
      forget_block(object);
    word *begin = object->is_object ? new_address(object->begin) : object->begin;
    if (begin != object->begin) {
      PUSH(moves) = (struct move){object, take_shadow(object, object->length)};
      object->begin = begin;
    }
  }
  for (size_t i = 0; i < moves.count; i++)
    restore_shadow(moves.items[i].object, moves.items[i].saved, moves.items[i].object->length);
  free(moves.items);
}

static void set_watched(struct block *block, bool is_watched) {
  if (block->is_watched == is_watched)
    return;
  block->is_watched = is_watched;
  for (const word *begin = block->begin, *end = begin + block->length; begin < end;)
    for (struct shadow_run run = next_run(&begin, end); run.begin < run.end; run.begin++)
      *run.begin ^= WATCHED;
}

void watch_block(struct block *block) {
  set_watched(block, true);
}

void make_root(struct block *block) {
  block->is_root = true;
  set_watched(block, false);
}

void make_object(struct block *block, const char *kind, uint64_t birth_stamp) {
  if (block->has_owner_array)
    free(block->owners);
  block->has_owner_array = block->is_root = false;
  block->owner_count = 0;
  block->is_object = true;
  block->kind = kind;
  block->birth_stamp = birth_stamp;
  *shadow_of(block->begin) |= OBJECT_START;
}

/* By syscall, since a thread may be cancelled in msync. */
bool is_surely_mapped(const struct block *block) {
  size_t offset = (uintptr_t)block->begin % (size_t)getpagesize();
  return !syscall(SYS_msync, (char *)block->begin - offset, offset + block->length * sizeof(word),
                  MS_ASYNC);
}

bool is_mapped(const struct block *block) {
  return block->length * sizeof(word) < LEAST_UNMAPPED || is_surely_mapped(block);
}

size_t count_owners(struct block *block) {
  if (block->is_root || block->is_object)
    return !block->is_root;
  struct ownership *all = ownerships(block);
  uint16_t count = 0;
  for (size_t i = 0; i < block->owner_count; i++) {
    const struct block *owner = resolve(all[i].owner);
    if (owner && !owner->is_root)
      all[count++] = all[i];
  }
  return block->owner_count = count;
}

struct ownership *find_ownership(struct block *block, const struct block *owner) {
  struct ownership *all = ownerships(block);
  for (size_t i = block->owner_count; i--;)
    if (all[i].owner.number == number_of(owner) && all[i].owner.serial == owner->serial)
      return &all[i];
  return NULL;
}

/* The array is full when the count is a power of two. */
static void make_room_for_owner(struct block *block) {
  size_t count = block->owner_count;
  if (!count || count & (count - 1) || count_owners(block) <= count / 2)
    return;
  if (count == MOST_OWNERS) {
    memmove(block->owners + 1, block->owners + block->owner_count - (count / 2 - 1),
            (count / 2 - 1) * sizeof *block->owners);
    block->owner_count = MOST_OWNERS / 2;
    block->has_lost_owners = true;
  } else if (block->has_owner_array) {
    block->owners = or_die(reallocarray(block->owners, 2 * count, sizeof *block->owners));
  } else {
    struct ownership first = block->only_owner;
    block->owners = or_die(malloc(2 * sizeof *block->owners));
    block->owners[0] = first;
    block->has_owner_array = true;
  }
}

bool add_link(struct block *block, const struct block *owner) {
  struct ownership *known = find_ownership(block, owner);
  if (known) {
    bool was_released = known->is_released;
    *known = (struct ownership){known->owner, known->links + 1, false};
    return was_released;
  }
  make_room_for_owner(block);
  ownerships(block)[block->owner_count++] = (struct ownership){handle_of(owner), 1, false};
  return true;
}

void remove_owner(struct block *block, const struct block *owner) {
  struct ownership *all = ownerships(block);
  uint16_t count = 0;
  for (size_t i = 0; i < block->owner_count; i++)
    if (resolve(all[i].owner) != owner)
      all[count++] = all[i];
  block->owner_count = count;
}
