/* SPDX-License-Identifier: MIT */
/* A card is logged for any reference into another region, but a pause needs only those that refer
   to young objects. The refiner picks them out beforehand, into the remembered set. */
#include "collector.h"

static pthread_t refiner;
static struct stack remembered_cards;
static bool *is_remembered; /* for each card */

static bool *flag_of(const char *card) {
  return &is_remembered[(size_t)(card - heap.begin) / g1wb_card_size()];
}

static void remember_if_young(void **slot, void *card) {
  struct gc_header *object = load_slot(slot);
  /* Not "is young": this thread may still see a region that a mutator just took as free. */
  if (object && kind_at(object) != OLD && !*flag_of(card)) {
    *flag_of(card) = true;
    push(&remembered_cards, card);
  }
}

/* A store that this misses finds the card clean, and logs it again. */
static void refine_card(void *begin, void *end, void *count) {
  (void)end;
  if (!*flag_of(begin))
    visit_card_slots(begin, remember_if_young, begin);
  ++*(size_t *)count;
}

/* Where the kernel refuses membarrier the thread ends, and the pauses get all the cards. */
static void *run_refiner(void *unused) {
  int error = 0;
  while (!error && g1wb_refine_wait() == 0) {
    gc_enter();
    error = g1wb_refine(refine_card, &counts.cards_refined, NULL);
    gc_leave();
  }
  return unused;
}

void visit_remembered_slots(slot_visitor *visit) {
  g1wb_drain(refine_card, &counts.cards_in_pauses);
  while (remembered_cards.length) {
    char *card = remembered_cards.items[--remembered_cards.length];
    *flag_of(card) = false;
    visit_card_slots(card, visit, NULL);
  }
}

void start_refiner(void) {
  is_remembered = allocate_zeros(heap.region_count, heap.region_size / g1wb_card_size());
  require(pthread_create(&refiner, NULL, run_refiner, NULL));
}

void stop_refiner(void) {
  g1wb_refine_stop();
  require(pthread_join(refiner, NULL));
}
