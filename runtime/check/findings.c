/* SPDX-License-Identifier: MIT */
/* Two stores are one finding if they have the same line and the same nearest callers. */
#include "findings.h"

#include "summary.h"
#include "suppressions.h"
#include "wording.h"

#include <stdlib.h>
#include <string.h>

enum { COMPARED_CALLERS = 3 };

/* Hashes of stacks, and of the lines of what was printed. */
static struct pair_set known_stacks, known_lines;

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
  return hash;
}

static uint64_t hash_of_stack(const struct obligation *obligation) {
  uint64_t hash = (uintptr_t)obligation->site;
  for (size_t i = 0; i < obligation->stack->count; i++)
    hash = (hash + (uintptr_t)obligation->stack->returns[i]) * UINT64_C(0x9e3779b97f4a7c15);
  return hash;
}

static bool add_hash(struct pair_set *set, uint64_t hash) {
  return add_pair(set, (uint32_t)(hash >> 32), (uintptr_t)hash);
}

bool is_known_finding(const struct obligation *obligation) {
  uint64_t hash = known_stacks.count ? hash_of_stack(obligation) : 0;
  return has_pair(&known_stacks, (uint32_t)(hash >> 32), (uintptr_t)hash);
}

static uint64_t mix_line(uint64_t hash, const struct frame *frame) {
  return mix(mix(hash, frame->file, strlen(frame->file)), &frame->line, sizeof frame->line);
}

/* Frames with no debug lines, as of a host program, do not show which call is at fault. */
static uint64_t hash_of_lines(const struct finding *finding) {
  uint64_t hash = mix_line(1, &finding->store);
  for (size_t i = 0, count = 0; i < finding->callers.count && count < COMPARED_CALLERS; i++)
    if (finding->callers.items[i].file) {
      hash = mix_line(hash, &finding->callers.items[i]);
      count++;
    }
  return hash;
}

static void drop_top_frame(frame_list *frames) {
  memmove(frames->items, frames->items + 1, --frames->count * sizeof *frames->items);
}

static frame_list frames_outside_helpers(void *const *returns, size_t count) {
  frame_list frames = frames_at(returns, count);
  while (frames.count > 1 && is_helper(frames.items->file))
    drop_top_frame(&frames);
  return frames;
}

/* The plugin's site is exact whatever the optimiser did, and needs no debug information. */
static void find_store(struct finding *finding) {
  const site *site = finding->obligation->site;
  const struct stack *stack = finding->obligation->stack;
  finding->callers = frames_outside_helpers(stack->returns, stack->count);
  const struct frame *top = finding->callers.count ? finding->callers.items : NULL;
  if ((!site->file || is_helper(site->file)) && top && top->file) {
    finding->store = *top;
  } else {
    finding->store = (struct frame){.function = site->function,
                                    .file = site->file ? site->file : "?",
                                    .line = (unsigned)site->line};
    finding->column = (unsigned)site->column;
  }
  /* With no lines, the top frame may be a function that the store's was inlined into. */
  if (top && (top->file || !site->function ||
              (top->function && strcmp(top->function, site->function) == 0))) {
    finding->innermost = *top;
    drop_top_frame(&finding->callers);
  }
}

static bool is_any_suppressed(const struct finding *finding) {
  for (size_t i = 0; i < finding->callers.count; i++)
    if (is_suppressed(&finding->callers.items[i]))
      return true;
  return is_suppressed(&finding->store) || is_suppressed(&finding->innermost);
}

static bool is_same_function(const struct frame *left, const struct frame *right) {
  return left->function && right->function && strcmp(left->function, right->function) == 0;
}

static bool share_function(const frame_list *barrier, const struct finding *finding) {
  for (size_t i = 0; i < barrier->count; i++) {
    if (is_same_function(&barrier->items[i], &finding->store))
      return true;
    for (size_t j = 0; j < MIN(finding->callers.count, (size_t)COMPARED_CALLERS); j++)
      if (is_same_function(&barrier->items[i], &finding->callers.items[j]))
        return true;
  }
  return false;
}

/* A barrier for the whole owner may have been meant for anything, unless it is near the store. */
static frame_list find_early_barrier(const struct epoch *epoch, const struct finding *finding) {
  for (size_t age = 1; age <= UNUSED_BARRIERS; age++) {
    const struct barrier *barrier =
        &epoch->unused_barriers[(epoch->unused_count - age) % UNUSED_BARRIERS];
    if (!covers(barrier, &epoch->latest_finding))
      continue;
    frame_list frames = frames_outside_helpers(&barrier->return_address, 1);
    if (barrier->value != ANY_VALUE || share_function(&frames, finding))
      return frames;
    free(frames.items);
  }
  return (frame_list){0};
}

static void print_finding(struct epoch *epoch, struct finding *finding) {
  epoch->latest_finding =
      (struct barrier){.owner = number_of(finding->owner), .value = finding->obligation->value};
  struct stack *here = take_stack();
  finding->collection = frames_outside_helpers(here->returns, here->count);
  drop_stack(here);
  if (runtime.script_position)
    finding->script = runtime.script_position(&finding->script_line);
  finding->early_barrier = find_early_barrier(epoch, finding);
  if (finding->early_barrier.count)
    epoch->latest_finding.owner = ANY_OWNER;

  write_finding(finding);
  free(finding->collection.items);
  free(finding->early_barrier.items);
  count_finding();
}

void report_finding(struct epoch *epoch, const struct obligation *obligation) {
  if (!add_hash(&known_stacks, hash_of_stack(obligation)))
    return;
  const struct block *value = block_at(obligation->value);
  struct finding finding = {.obligation = obligation,
                            .owner = &blocks[obligation->owner.number],
                            .value_kind = value && value->is_object ? value->kind : NULL};
  find_store(&finding);
  if (!is_any_suppressed(&finding) && add_hash(&known_lines, hash_of_lines(&finding)))
    print_finding(epoch, &finding);
  free(finding.callers.items);
}

void report_late_barrier(struct epoch *epoch, const struct barrier *barrier) {
  epoch->latest_finding.owner = ANY_OWNER;
  if (barrier->value == ANY_VALUE)
    return;
  frame_list frames = frames_outside_helpers(&barrier->return_address, 1);
  write_late_barrier(&frames);
  free(frames.items);
}
