/* SPDX-License-Identifier: MIT */
/* Two stores are one finding if they have the same line and the same nearest callers. */
#include "findings.h"

#include "modules.h"
#include "options.h"
#include "summary.h"
#include "suppressions.h"
#include "wording.h"

#include <stdlib.h>
#include <string.h>

enum { COMPARED_CALLERS = 3 };

/* Hashes of stacks, and of the lines of what was printed. */
static struct pair_set known_stacks, known_lines;

static uint64_t hash_of_stack(const site *site, const struct stack *stack) {
  uint64_t hash = (uintptr_t)site;
  for (size_t i = 0; i < stack->count; i++)
    hash = (hash + (uintptr_t)stack->returns[i]) * UINT64_C(0x9e3779b97f4a7c15);
  return hash;
}

static bool add_hash(struct pair_set *set, uint64_t hash) {
  return add_pair(set, (uint32_t)(hash >> 32), (uintptr_t)hash);
}

bool is_known_finding(const struct obligation *obligation) {
  uint64_t hash = known_stacks.count ? hash_of_stack(obligation->site, obligation->stack) : 0;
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
static void find_store(struct finding *finding, const struct stack *stack) {
  const site *site = finding->obligation->site;
  finding->callers = frames_outside_helpers(stack->returns, stack->count);
  while (!site->file && finding->callers.count > 1 && !finding->callers.items->is_checked)
    drop_top_frame(&finding->callers); /* the library has called the description back */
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
  size_t matches = is_suppressed(&finding->store);
  matches += is_suppressed(&finding->innermost);
  for (size_t i = 0; i < finding->callers.count; i++)
    matches += is_suppressed(&finding->callers.items[i]);
  return matches;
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
  epoch->latest_finding_key = hash_of_lines(finding);
  struct stack *here = take_whole_stack();
  finding->collection = frames_outside_helpers(here->returns, here->count);
  drop_stack(here);
  if (runtime.script_position) /* the command's copy will be gone when its summary is read */
    finding->script =
        relative_if_below(options.copy, runtime.script_position(&finding->script_line));
  finding->early_barrier = find_early_barrier(epoch, finding);
  if (finding->early_barrier.count)
    epoch->latest_finding.owner = ANY_OWNER;

  bool is_new = write_finding(finding, epoch->latest_finding_key);
  free(finding->collection.items);
  free(finding->early_barrier.items);
  if (is_new)
    count_finding();
}

/* As in a callback of qsort. Then the same short stack may come from other callers next time. */
static bool has_distant_callers(const struct stack *whole, const struct stack *near) {
  for (size_t i = near->count; i < whole->count; i++)
    if (is_checked_code(whole->returns[i]))
      return true;
  return false;
}

void report_finding(struct epoch *epoch, const struct obligation *obligation) {
  if (is_known_finding(obligation))
    return;
  struct stack *stack = whole_stack(obligation->stack);
  if (add_hash(&known_stacks, hash_of_stack(obligation->site, stack))) {
    const struct block *value = block_at(obligation->value);
    struct finding finding = {.obligation = obligation,
                              .owner = &blocks[obligation->owner.number],
                              .value_kind = value && value->is_object ? value->kind : NULL};
    find_store(&finding, stack);
    bool is_quiet = is_any_suppressed(&finding);
    if (!is_quiet || !has_distant_callers(stack, obligation->stack))
      add_hash(&known_stacks, hash_of_stack(obligation->site, obligation->stack));
    if (!is_quiet && add_hash(&known_lines, hash_of_lines(&finding)))
      print_finding(epoch, &finding);
    free(finding.callers.items);
  }
  drop_stack(stack);
}

void report_late_barrier(struct epoch *epoch, const struct barrier *barrier) {
  epoch->latest_finding.owner = ANY_OWNER;
  if (barrier->value == ANY_VALUE)
    return;
  int cancel_state = hold_cancellation();
  frame_list frames = frames_outside_helpers(&barrier->return_address, 1);
  write_late_barrier(&frames, epoch->latest_finding_key);
  free(frames.items);
  restore_cancellation(cancel_state);
}
