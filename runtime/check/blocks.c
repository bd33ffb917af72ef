/* SPDX-License-Identifier: MIT */
/* Keeps the records and the shadow in step. */
#include "blocks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct block *blocks;
size_t block_count;

static size_t capacity;
static uint32_t first_free;

/* `free` never unmaps a smaller block than this, so those can always be read. */
enum { LEAST_UNMAPPED = 64 << 10 };

static uint32_t words_in(const void *address, size_t size) {
  size_t skipped = -(uintptr_t)address % sizeof(word);
  return size > skipped && size <= LARGEST_BLOCK ? (uint32_t)((size - skipped) / sizeof(word)) : 0;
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

/* Gives the words from BEGIN to END to BLOCK. */
static void claim(const struct block *block, const word *begin, const word *end) {
  shadow entry = number_of(block) * FIRST_NUMBER | (block->is_watched ? WATCHED : 0);
  while (begin < end) {
    struct shadow_run run = next_run(&begin, end);
    shadow taken = 0;
    for (const shadow *place = run.begin; place < run.end; place++)
      taken |= *place;
    for (const shadow *place = run.begin; taken && place < run.end; place++)
      if (*place)
        forget_block(&blocks[*place / FIRST_NUMBER]);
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
  for (size_t i = 0; i < length; i++)
    saved[i] = *shadow_of(block->begin + i);
  fill_shadow(block->begin, block->begin + block->length, 0);
  return saved;
}

static void restore_shadow(const struct block *block, shadow *saved, size_t length) {
  claim(block, block->begin, block->begin + block->length);
  for (size_t i = 0; i < length; i++)
    *shadow_of(block->begin + i) = saved[i];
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

bool is_mapped(const struct block *block) {
  size_t size = block->length * sizeof(word);
  size_t offset = size < LEAST_UNMAPPED ? 0 : (uintptr_t)block->begin % (size_t)getpagesize();
  return size < LEAST_UNMAPPED || !msync((char *)block->begin - offset, offset + size, MS_ASYNC);
}

size_t owners_of(struct block *block, struct block *owners[MOST_OWNERS]) {
  if (block->is_root)
    return 0;
  if (block->is_object) {
    *owners = block;
    return 1;
  }
  struct ownership *all = ownerships(block);
  uint8_t count = 0;
  for (size_t i = 0; i < block->owner_count; i++)
    if ((owners[count] = resolve(all[i].owner)) && !owners[count]->is_root)
      all[count++] = all[i];
  return block->owner_count = count;
}

struct ownership *find_ownership(struct block *block, const struct block *owner) {
  for (size_t i = 0; i < block->owner_count; i++)
    if (resolve(ownerships(block)[i].owner) == owner)
      return &ownerships(block)[i];
  return NULL;
}

bool add_link(struct block *block, const struct block *owner) {
  struct ownership *known = find_ownership(block, owner);
  if (known) {
    bool was_released = known->is_released;
    *known = (struct ownership){known->owner, known->links + 1, false};
    return was_released;
  }
  struct block *owners[MOST_OWNERS];
  size_t count = owners_of(block, owners);
  if (count == MOST_OWNERS)
    remove_owner(block, owners[1]);
  if (count == 1 && !block->has_owner_array) {
    struct ownership first = block->only_owner;
    block->owners = or_die(malloc(MOST_OWNERS * sizeof *block->owners));
    block->owners[0] = first;
    block->has_owner_array = true;
  }
  ownerships(block)[block->owner_count++] = (struct ownership){handle_of(owner), 1, false};
  return true;
}

void remove_owner(struct block *block, const struct block *owner) {
  struct ownership *all = ownerships(block);
  uint8_t count = 0;
  for (size_t i = 0; i < block->owner_count; i++)
    if (resolve(all[i].owner) != owner)
      all[count++] = all[i];
  block->owner_count = count;
}
