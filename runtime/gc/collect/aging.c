/* SPDX-License-Identifier: MIT */
/* A sample of the survivors shows how many of them survive the next pause too. They stay young
   until tracing those again has cost as much as promoting the others would. */
#include "aging.h"

enum {
  SAMPLE_COUNT = 32,

  /* Fewer survivors than this part of a nursery are not worth the holes that they would make. */
  NURSERY_BYTES_PER_SURVIVOR = 50,

  /* For each byte that becomes old, marking scans about this many. */
  MARKED_PER_OLD_BYTE = 2,

  /* After a trial in vain, so many pauses promote at once; twice as many each time. */
  MOST_PAUSES_BETWEEN_TRIALS = 64
};

static size_t samples[SAMPLE_COUNT], sample_count; /* granules */
static size_t kept_bytes, wasted_bytes, saved_bytes;
static unsigned pauses_until_trial, pauses_between_trials;
static bool will_keep;

void reset_aging(void) {
  sample_count = kept_bytes = wasted_bytes = saved_bytes = 0;
  will_keep = false;
}

bool should_keep_young(void) {
  return will_keep;
}

static void take_samples(void) {
  size_t spacing = kept_bytes / GRANULE / SAMPLE_COUNT + 1, passed = spacing / 2;
  sample_count = 0;
  for (const struct region *region = heap.nursery; region; region = region->next)
    FOR_EACH_BLOCK (block, region) {
      if (!block->young)
        continue;
      passed += region->head ? region->large_size / GRANULE : count_bits(block->young);
      for (; passed >= spacing && sample_count < SAMPLE_COUNT; passed -= spacing)
        samples[sample_count++] =
            (size_t)(block - heap.blocks) * WORD_BITS + lowest_bit(block->young);
    }
}

/* No new object can have taken a sample's place yet, but a copy may; that only misleads a little.
 */
static size_t bytes_that_survived_again(void) {
  size_t count = 0;
  for (size_t i = 0; i < sample_count; i++) {
    size_t granule = samples[i];
    count += *flags_of(region_of(granule)) && !(free_bits(block_of(granule)) & bit_of(granule));
  }
  return sample_count ? kept_bytes / sample_count * count : 0;
}

static void end_trial(void) {
  bool was_in_vain = saved_bytes <= wasted_bytes;
  pauses_between_trials =
      was_in_vain ? MIN(2 * pauses_between_trials + 2, MOST_PAUSES_BETWEEN_TRIALS) : 0;
  pauses_until_trial = pauses_between_trials;
  reset_aging();
}

void judge_survivors(struct young_outcome outcome, size_t allocated) {
  size_t surviving = outcome.surviving_bytes, again = MIN(bytes_that_survived_again(), surviving);
  size_t for_cards = outcome.cards * card_cost();
  /* Bytes cost little to trace, however many they are. */
  size_t for_objects = outcome.scanned_bytes - MIN(for_cards, outcome.scanned_bytes);
  size_t for_again = (size_t)((double)for_objects * (double)again / (double)MAX(surviving, 1));
  if (kept_bytes) {
    wasted_bytes += for_again + (outcome.is_complete ? for_cards / 2 : allocated);
    saved_bytes =
        MIN(saved_bytes + (kept_bytes - MIN(again, kept_bytes)) * MARKED_PER_OLD_BYTE, heap.size);
  }
  bool are_many = surviving >= allocated / NURSERY_BYTES_PER_SURVIVOR && surviving > for_cards;
  if (outcome.are_young) {
    kept_bytes = surviving;
    take_samples();
    will_keep = wasted_bytes <= (surviving - again) * MARKED_PER_OLD_BYTE && again <= allocated / 4;
    return;
  }
  if (kept_bytes)
    end_trial();
  will_keep = outcome.is_complete && are_many && for_objects < allocated && !pauses_until_trial;
  pauses_until_trial -= pauses_until_trial > 0;
}
