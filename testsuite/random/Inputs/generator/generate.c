/* SPDX-License-Identifier: MIT */
/* generate COUNT [SEED]: prints COUNT random programs as one C file. They have the seeds SEED,
   SEED + 1 and so on, so `generate 1 SEED` gives any of them again by itself. */
#include "statements.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { STATEMENTS = 14, DEEPEST_NESTING = 2 };

static unsigned nesting, labels;

static void block(void) {
  nesting++;
  for (unsigned count = 1 + below(2); count; count--)
    statement();
  nesting--;
}

static void branch(void) {
  line("if %s {", condition());
  block();
  if (one_in(2)) {
    line("} else {");
    block();
  }
  line("}");
}

static void loop(void) {
  const char *last = number_below(3);
  unsigned own = ++loop_depth;
  line("for (unsigned i%u = 0; i%u <= %s; i%u++) {", own, own, last, own);
  block();
  if (one_in(4))
    line("if %s %s;", condition(), ONE_OF("break", "return"));
  line("}");
  loop_depth--;
}

static void selection(void) {
  line("switch (%s) {", number_below(3));
  for (int i = 0; i < 2; i++) {
    line("case %d:;", i);
    block();
    if (one_in(2))
      line("break;");
  }
  line("}");
}

static void jump(void) {
  unsigned label = labels++;
  line("if %s goto skip%u;", condition(), label);
  block();
  line("skip%u:;", label);
}

static bool control_flow(void) {
  static void (*const forms[])(void) = {branch, branch, loop, loop, selection, jump};
  if (nesting == DEEPEST_NESTING)
    return false;
  forms[below(COUNT(forms))]();
  return true;
}

void statement(void) {
  static bool (*const forms[])(void) = {
      scalar_store,  indirect_store, arithmetic_store, record_store,      record_store,
      call_result,   asm_output,     atomic_write,     compare_and_swap,  block_copy,
      block_rewrite, young_object,   young_object,     overwritten_store, neighbouring_stores,
      known_value,   slot_loop,      slot_loop,        control_flow,      control_flow,
      erased_copy,   erased_copy,    erased_copy,      erased_swap,       redeclared_store,
      plain_store,   mutual_stores,  moved_pointer};
  while (!forms[below(COUNT(forms))]())
    continue;
  /* Often, or a card that one store lost would be logged by another. */
  if (!focus && one_in(2))
    line("collect();");
}

static void program(unsigned seed) {
  restart(seed);
  labels = 0;
  line("/* Seed %u */", seed);
  define_records(seed);
  line("static void program_%u(INPUTS) {", seed);
  declare_roots();
  for (int i = 0; i < STATEMENTS; i++)
    statement();
  line("}");
}

int main(int argc, char **argv) {
  unsigned count = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
  unsigned first = argc > 2 ? strtoul(argv[2], NULL, 10) : (unsigned long)time(NULL);
  if (!count || argc > 3) {
    fputs("usage: generate COUNT [SEED]\n", stderr);
    return EXIT_FAILURE;
  }
  fprintf(stderr, "seed %u\n", first);
  puts("#include \"prelude.h\"");
  for (unsigned i = 0; i < count; i++)
    program(first + i);
  puts("#include \"postlude.h\"");
  puts("const struct program PROGRAMS[] = {");
  for (unsigned i = 0; i < count; i++)
    printf("  {%u, program_%u},\n", first + i, first + i);
  puts("  {0}};");
  return EXIT_SUCCESS;
}
