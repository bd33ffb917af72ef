/* SPDX-License-Identifier: MIT */
/* The pieces of memory that the checker knows. A block is an *object* if it has a kind. Any other
   has *owners*: the objects that have pointed into it. All of this needs the lock. */
#ifndef G1WB_CHECK_BLOCKS_H
#define G1WB_CHECK_BLOCKS_H

#include "shadow.h"

/* Names a block, and can tell that it is gone though its number is in use again. */
struct handle {
  uint32_t number, serial;
};

struct ownership {
  struct handle owner;
  /* A *link* is a pointer into the block from the owner or its other blocks. A dangling one can
     make this count too low, so 0 does not end the ownership; only judge.c's search does. */
  uint32_t links : 31;
  bool is_released : 1; /* an epoch ended with no link, so a new link gives the block anew */
};

struct block {
  word *begin;     /* null while the record is free */
  uint32_t length; /* in words */
  uint32_t serial;
  union {
    struct {
      const char *kind;
      uint64_t birth_stamp; /* that of its thread's epoch, when it was made; or see is_filled */
    };
    struct ownership only_owner, *owners; /* by has_owner_array */
    uint32_t next_free;
  };
  uint16_t owner_count;
  uint8_t found_links; /* during a search */
  bool is_object : 1, is_root : 1, is_immortal : 1, has_owner_array : 1;
  bool is_watched : 1;                    /* see WATCHED; the next two are valid only if set */
  bool has_references : 1, has_links : 1; /* at some time; a link is a pointer into another block */
  bool has_hidden_values : 1;             /* it is the header of a library's container */
  bool is_filled : 1; /* by the host. Its birth_stamp is the start of the call that last saw it */
  bool has_lost_owners : 1; /* see MOST_OWNERS */
  bool is_reached : 1;      /* during a search */
};

/* A block that is shared more widely keeps its first owner and its latest ones. */
enum { MOST_OWNERS = 1024 };

/* The checker ignores bigger blocks. */
enum { LARGEST_BLOCK = 1 << 30 };

/* A pointer to a record lasts until the next new_block. */
extern INTERNAL struct block *blocks;
extern INTERNAL size_t block_count;

static inline uint32_t number_of(const struct block *block) {
  return (uint32_t)(block - blocks);
}

static inline struct handle handle_of(const struct block *block) {
  return (struct handle){number_of(block), block->serial};
}

static inline struct block *resolve(struct handle handle) {
  return blocks[handle.number].serial == handle.serial ? &blocks[handle.number] : NULL;
}

/* The block that any ADDRESS lies in, or null. */
static inline struct block *block_at(uintptr_t address) {
  shadow entry = shadow_at(address);
  return entry ? &blocks[entry / FIRST_NUMBER] : NULL;
}

/* The same if that is a block that objects can own. */
static inline struct block *linked_by(uintptr_t value) {
  struct block *block = block_at(value);
  return block && !block->is_object && !block->is_root ? block : NULL;
}

/* The block that begins at ADDRESS, or null. */
struct block *block_from(const void *address);

/* Needs no lock. */
static inline bool is_reference(uintptr_t value) {
  shadow entry = shadow_at(value);
  return (entry & OBJECT_START && value % sizeof(word) == 0) ||
         (runtime.is_reference && runtime.is_reference((const void *)value));
}

/* Whether the SIZE bytes at ADDRESS are exactly that block. */
bool has_extent(const struct block *block, const void *address, size_t size);

/* Any block that it overlaps was freed out of our sight, or is an allocator's pool, and is
   forgotten. Null if it has no whole word, or too many. */
struct block *new_block(void *address, size_t size);
void forget_block(struct block *block);
void forget_blocks_in(const word *begin, const word *end);

/* Keeps the flags of the words that it still has. It is forgotten if none are left. */
void move_block(struct block *block, void *address, size_t size);

/* Gives each object the address that NEW_ADDRESS says, all at once. */
void move_objects(void *(*new_address)(void *object));

void make_object(struct block *block, const char *kind, uint64_t birth_stamp);
void make_root(struct block *block);
void watch_block(struct block *block);

/* Whether it can be read. A big block that was freed out of our sight may be unmapped. */
bool is_mapped(const struct block *block);

/* The same for an object that may have died out of our sight. It takes a system call. */
bool is_surely_mapped(const struct block *block);

/* Drops the owners that are dead or roots, and says how many are left. An object that is no root is
   its own. */
size_t count_owners(struct block *block);

static inline struct block *owner_at(struct block *block, size_t index) {
  if (block->is_object)
    return block;
  return &blocks[(block->has_owner_array ? block->owners[index] : block->only_owner).owner.number];
}

/* Null if OWNER is none of BLOCK's. */
struct ownership *find_ownership(struct block *block, const struct block *owner);

/* Counts a link. Says whether that gives the block to OWNER. */
bool add_link(struct block *block, const struct block *owner);
void remove_owner(struct block *block, const struct block *owner);

#endif
