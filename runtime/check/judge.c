/* SPDX-License-Identifier: MIT */
/* An obligation that had no barrier is still no finding if the collector does not trace its slot,
   or if the owner has held the same value in another slot all along. Both take a search of the
   whole owner, which a correct program seldom needs. */
#include "judge.h"

#include "findings.h"
#include "obligations.h"
#include "summary.h"

#include <stdlib.h>

/* Searches are rationed: each store allows its site RATION_PER_STORE words. A site this far over
   gets no search for now, so time stays linear when each store into a growing table needs one. */
enum { MOST_OVER_RATION = 1 << 24 };

static struct pair_set immortal_values;
static VECTOR(const word *) root_variables;

/* The blocks that the owner reaches, itself among them. */
static VECTOR(struct block *) reached;

void add_immortal_value(uintptr_t value) {
  add_pair(&immortal_values, 0, value);
}

void set_root_variable(const word *variable, bool is_root) {
  if (is_root)
    PUSH(root_variables) = variable;
  for (size_t i = root_variables.count; !is_root && i--;)
    if (root_variables.items[i] == variable) {
      root_variables.items[i] = root_variables.items[--root_variables.count];
      break;
    }
}

static bool is_kept_alive(uintptr_t value) {
  for (size_t i = 0; i < root_variables.count; i++)
    if (*root_variables.items[i] == value)
      return true;
  return has_pair(&immortal_values, 0, value) ||
         (runtime.is_immortal && runtime.is_immortal((const void *)value));
}

static int by_value(const void *key, const void *item) {
  uintptr_t left = *(const uintptr_t *)key, right = ((const struct suspect *)item)->value;
  return (left > right) - (left < right);
}

static struct suspect *find_suspect(const struct epoch *epoch, uintptr_t value) {
  return bsearch(&value, epoch->suspects.items, epoch->suspects.count, sizeof(struct suspect),
                 by_value);
}

void g1wb_check_visit(const void *value) {
  struct suspect *suspect = find_suspect(current_epoch, (uintptr_t)value);
  if (suspect)
    suspect->visits++;
  current_epoch->searched_words++;
}

static void reach(struct block *block) {
  if (!block->is_reached && is_mapped(block)) {
    block->is_reached = true;
    PUSH(reached) = block;
  }
}

static void search_blocks(struct epoch *epoch, struct block *owner) {
  reach(owner);
  for (size_t i = 0; i < reached.count; i++) {
    const struct block *block = reached.items[i];
    size_t length = block->has_links || block->has_references ? block->length : 0;
    epoch->searched_words += length + 1;
    for (const word *slot = block->begin; slot < block->begin + length; slot++) {
      shadow entry = *shadow_of(slot);
      if (!(entry & WRITTEN))
        continue;
      struct block *linked = linked_by(*slot);
      struct suspect *suspect = linked || entry & OPEN ? NULL : find_suspect(epoch, *slot);
      if (linked && linked->is_watched && linked != block) {
        reach(linked);
        linked->found_links += linked->is_reached && linked->found_links < UINT8_MAX;
      }
      if (suspect)
        suspect->is_held = true;
    }
  }
}

/* Whether the search found more links than were counted. Then OWNER has had BLOCK all along. */
static bool has_uncounted_link(struct block *block, const struct block *owner) {
  const struct ownership *ownership = find_ownership(block, owner);
  return ownership && block->found_links > ownership->links;
}

/* Sets `is_suspect`, and says whether any is. */
static bool search_owner(struct epoch *epoch, struct block *owner, struct obligation *begin,
                         struct obligation *end) {
  for (const struct obligation *one = begin; one < end; one++)
    mark_open(one, true);
  search_blocks(epoch, owner);
  bool has_suspect = false;
  for (struct obligation *one = begin; one < end; one++) {
    mark_open(one, false);
    struct block *block = resolve(one->block);
    if (block && !block->is_reached)
      remove_owner(block, owner); /* it has let go of the block */
    one->is_suspect = block && block->is_reached && !find_suspect(epoch, one->value)->is_held &&
                      !is_kept_alive(one->value) &&
                      !(one->is_given && has_uncounted_link(block, owner));
    has_suspect |= one->is_suspect;
  }
  while (reached.count) {
    struct block *block = reached.items[--reached.count];
    block->is_reached = false;
    block->found_links = 0;
  }
  return has_suspect;
}

/* Without the lock: `trace` may need one of the runtime's, whose holder is waiting for ours. */
static int trace_owner(struct epoch *epoch, const struct block *owner) {
  void *object = owner->begin;
  const char *kind = owner->kind;
  drop_lock(epoch);
  int result = runtime.trace(object, kind);
  take_lock(epoch);
  return result;
}

static void report_suspects(struct epoch *epoch, bool is_traced) {
  for (size_t i = 0; i < epoch->suspects.count; i++) {
    const struct suspect *suspect = &epoch->suspects.items[i];
    bool is_new_to_owner = !is_traced || (suspect->visits && suspect->visits <= suspect->count);
    for (size_t j = 0; j < suspect->count && is_new_to_owner; j++)
      if (suspect->obligations[j].is_suspect && resolve(suspect->obligations[j].owner) &&
          (is_traced || suspect->obligations[j].index != SOMEWHERE))
        report_finding(epoch, &suspect->obligations[j]);
  }
}

/* Lists the suspects. Gives the site that is to pay for the search, or null if none is due. */
static site *gather_suspects(struct epoch *epoch, struct obligation *begin,
                             struct obligation *end) {
  site *charged_site = NULL, *over_ration = NULL;
  epoch->suspects.count = 0;
  for (struct obligation *one = begin; one < end; one++) {
    if (one == begin || one->value != one[-1].value)
      PUSH(epoch->suspects) = (struct suspect){.value = one->value, .obligations = one};
    epoch->suspects.items[epoch->suspects.count - 1].count++;
    if (charged_site || is_known_finding(one))
      continue;
    if (one->site->words_over_ration < MOST_OVER_RATION)
      charged_site = one->site;
    else
      over_ration = one->site;
  }
  if (!charged_site && over_ration)
    count_unchecked_store(over_ration, "had no barrier and went unchecked, since the owner "
                                       "could not be searched so often");
  return charged_site;
}

static void judge_owner(struct epoch *epoch, struct obligation *begin, struct obligation *end) {
  struct block *owner = resolve(begin->owner);
  if (owner && runtime.is_alive &&
      !(is_surely_mapped(owner) &&
        runtime.is_alive(owner->begin, owner->length * sizeof(word), owner->kind))) {
    forget_block(owner);
    return;
  }
  site *charged_site = owner ? gather_suspects(epoch, begin, end) : NULL;
  if (!charged_site)
    return;
  epoch->searched_words = 0;
  if (search_owner(epoch, owner, begin, end)) {
    int cancel_state = hold_cancellation();
    int result = runtime.trace ? trace_owner(epoch, owner) : G1WB_CHECK_EVERY_WORD;
    if (result)
      report_suspects(epoch, result != G1WB_CHECK_EVERY_WORD);
    else
      count_unchecked_store(charged_site, "had no barrier and went unchecked, since the owner "
                                          "could not be traced then");
    restore_cancellation(cancel_state);
  }
  charged_site->words_over_ration += (intptr_t)MIN(epoch->searched_words, (size_t)LARGEST_BLOCK);
}

static void judge_obligations(struct epoch *epoch) {
  prune_obligations(epoch);
  bool may_exempt = epoch->obligations.count && epoch->unlinked.count;
  release_unlinked_blocks(epoch, may_exempt);
  if (may_exempt)
    prune_obligations(epoch);
  struct obligation *items = epoch->obligations.items;
  size_t count = epoch->obligations.count;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && items[end].owner.number == items[first].owner.number)
      end++;
    judge_owner(epoch, items + first, items + end);
  }
  for (size_t i = 0; i < count; i++)
    close_obligation(&items[i]);
  epoch->obligations.count = epoch->count_after_pruning = 0;
}

void end_epoch(void) {
  struct epoch *epoch = this_epoch();
  if (!epoch)
    return;
  if (epoch->obligations.count || epoch->exemptions.count || epoch->unlinked.count) {
    if (is_collecting() || !enter())
      return;
    judge_obligations(epoch);
    clear_pairs(&epoch->exemptions);
    leave(epoch);
  }
  epoch->birth_stamp++;
  epoch->latest_store.owner = ANY_OWNER;
}
