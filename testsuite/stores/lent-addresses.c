/* SPDX-License-Identifier: MIT */
/* A function of a system header that is given a slot's address gets both barriers. If it may keep
   the address, every drain visits the slot. None of this draws a warning. */
// REQUIRES: cunit
// RUN: %plain-cc -c %S/Inputs/keeper.c -o %t.o
// RUN: %each(-O0 -O2 "-O2 -flto" "-O2 -D_FORTIFY_SOURCE=2" "-O2 %arg-barrier=card" "-O2 %arg-tune=fast" "-O2 %arg-tag=all") %execute $flag %arg-satb=on -isystem %S/Inputs/system %t.o
// RUN: %control %arg-satb=on -isystem %S/Inputs/system %t.o
#include "harness.h"

#include <keeper.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

typedef char *G1WB_REF text;
struct parser {
  long number;
  text at;
  union {
    text rest;
    char name[16];
  } as;
};

static void note_value(void *value, void *found) {
  *(void **)found = value;
}

static void *overwritten_value(void) {
  void *found = NULL;
  g1wb_marking_drain(note_value, &found);
  return found;
}

static void *give_back(void *argument) {
  return argument;
}

static pthread_t started(void *result) {
  pthread_t thread;
  CU_ASSERT_FATAL(pthread_create(&thread, NULL, give_back, result) == 0);
  return thread;
}

/* The call overwrites parser->at, which is far_value(), and logs nothing in the drains after. */
#define AT_ONCE(name, call)                                                                        \
  OPAQUE static void call_##name(struct parser *parser, text *slot, char *words) {                 \
    (void)parser, (void)slot;                                                                      \
    call;                                                                                          \
  }                                                                                                \
  TEST(name) {                                                                                     \
    struct parser *parser = at(1, 0);                                                              \
    char *words = at(2, 0);                                                                        \
    snprintf(words, 40, "%p and more", at(3, 0));                                                  \
    G1WB_RAW_STORE(parser->at, far_value());                                                       \
    CU_ASSERT_FATAL(g1wb_marking_start() == 0);                                                    \
    call_##name(parser, &parser->at, words);                                                       \
    CU_ASSERT(parser->at != far_value() && overwritten_value() == far_value());                    \
    EXPECT_LOGGED(&parser->at);                                                                    \
    EXPECT_NOTHING_LOGGED();                                                                       \
  }

AT_ONCE(with_strtol, parser->number = strtol(words, &parser->at, 16))
AT_ONCE(through_a_pointer, parser->number = strtol(words, slot, 16) + strtol(words, NULL, 16))
AT_ONCE(with_strtok_r, strtok_r(words, " ", &parser->at))
AT_ONCE(with_sscanf, CU_ASSERT(sscanf(words, "%p", (void **)&parser->at) == 1))
AT_ONCE(with_pthread_join, pthread_join(started(words), (void **)&parser->at))

OPAQUE static long parse(const char *words, text *end) {
  return strtol(words, end, 10);
}

TEST(the_address_may_be_null) {
  CU_ASSERT(parse("12", NULL) == 12);
  CU_ASSERT(parse(strcpy(at(2, 0), "12"), at(1, 0)) == 12);
  EXPECT_LOGGED(at(1, 0));
}

OPAQUE static void name(struct parser *parser, int number) {
  snprintf(parser->as.name, sizeof parser->as.name, "number %d", number);
}

TEST(text_overwrites_a_slot_of_its_union) {
  struct parser *parser = at(1, 0);
  G1WB_RAW_STORE(parser->as.rest, far_value());
  CU_ASSERT_FATAL(g1wb_marking_start() == 0);
  name(parser, 1);
  CU_ASSERT(overwritten_value() == far_value());
}

OPAQUE static void lend(struct parser *parser) {
  keeper_remember((void **)&parser->at);
}

TEST(a_kept_address_is_visited_until_its_region_is_freed) {
  struct parser *parser = at(1, 0), *other = at(2, 0);
  lend(parser);
  keeper_look((void *const *)&other->at);
  for (int i = 0; i < 3; i++) {
    keeper_write(G1WB_UNCHECKED(far_value()));
    CU_ASSERT(g1wb_verify(at(0, 0), heap_size(), NULL) == 0);
    EXPECT_LOGGED(&parser->at);
  }
  g1wb_set_young(parser, g1wb_region_size());
  g1wb_set_old(parser, g1wb_region_size());
  EXPECT_NOTHING_LOGGED();
}

TEST(also_if_the_object_was_young_then) {
  struct parser *parser = at(1, 0);
  g1wb_set_young(parser, g1wb_region_size());
  lend(parser);
  EXPECT_NOTHING_LOGGED();
  g1wb_set_old(parser, g1wb_region_size());
  EXPECT_LOGGED(&parser->at);
}

TEST(also_if_it_is_put_into_a_struct_of_the_library_with_no_type) {
  static struct iovec part;
  void *bytes = at(1, 0);
  part.iov_base = bytes;
  EXPECT_LOGGED(part.iov_base);
}

static void *exposed;

static void note_exposure(void *begin, size_t size) {
  exposed = size == sizeof(text) ? begin : NULL;
}

TEST(a_handler_takes_the_place_of_the_cards) {
  struct parser *parser = at(1, 0), local;
  g1wb_set_exposure_handler(note_exposure);
  lend(parser);
  lend(&local);
  CU_ASSERT(exposed == &parser->at);
  g1wb_drain(NULL, NULL);
  EXPECT_NOTHING_LOGGED();
}
