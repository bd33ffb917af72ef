/* SPDX-License-Identifier: MIT */
/* Finds the records of all loaded units, compares them, and reads the heap's settings from them. */
#include "cards/settings.h"

#include "base/lock.h"
#include "base/notes.h"
#include "base/release.h"
#include "cards/table.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct g1wb_settings g1wb_settings;
_Atomic uintptr_t g1wb_unit_traits;

/* Under the lock. */
static struct g1wb_unit *loaded_units;

struct survey {
  char first[512]; /* a copy, since its object may be unloaded; a long unit name is cut */
  bool quiet, has_filters;
  int error;
};

static int word_length(const char *word) {
  return (int)strcspn(word, " ");
}

static bool has(const char *record, const char *key, const char *value) {
  return g1wb_same_word(g1wb_record_value(record, key), value);
}

static void compare_record(struct survey *survey, const char *record) {
  if (survey->error)
    return;
  survey->has_filters |= has(record, "region-filter", "on") && !has(record, "tune", "fast");
  if (!*survey->first)
    snprintf(survey->first, sizeof survey->first, "%s", record);
  static const char *const keys[] = {G1WB_SHARED_SETTINGS};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
    const char *expected = g1wb_record_value(survey->first, keys[i]);
    const char *found = g1wb_record_value(record, keys[i]);
    if (g1wb_same_word(expected, found))
      continue;
    survey->error = ENOEXEC;
    if (!survey->quiet)
      fprintf(stderr, "g1wb: objects disagree on %s: %s has %.*s, and %s has %.*s\n", keys[i],
              g1wb_record_value(survey->first, "unit"), word_length(expected), expected,
              g1wb_record_value(record, "unit"), word_length(found), found);
  }
}

static void survey_note(unsigned format, const char *record, size_t size, void *survey) {
  (void)size;
  if (format == G1WB_NOTE_FORMAT)
    compare_record(survey, record);
}

static int survey_object(struct dl_phdr_info *object, size_t size, void *survey) {
  (void)size;
  g1wb_visit_notes(object, G1WB_NOTE_OWNER, survey_note, survey);
  return 0;
}

static int has_code_and_record(struct dl_phdr_info *object, size_t size, void *code) {
  (void)size;
  return g1wb_object_contains(object, code) &&
         g1wb_visit_notes(object, G1WB_NOTE_OWNER, NULL, NULL);
}

/* Functions that are known to be built with the plugin. Unloading a unit forgets them all. */
enum { KNOWN_FUNCTIONS = 61 };
static _Atomic(const void *) known_functions[KNOWN_FUNCTIONS];

bool g1wb_is_built_with_plugin(const void *code) {
  _Atomic(const void *) *known = &known_functions[(uintptr_t)code % KNOWN_FUNCTIONS];
  if (*known == code)
    return true;
  if (!dl_iterate_phdr(has_code_and_record, (void *)code))
    return false;
  *known = code;
  return true;
}

static void parse_record(const char *record, struct g1wb_settings *settings) {
  *settings = (struct g1wb_settings){
      .region_size = *record ? strtoul(g1wb_record_value(record, "region-size"), NULL, 10)
                             : G1WB_DEFAULT_REGION_SIZE,
      .card_size = *record ? strtoul(g1wb_record_value(record, "card-size"), NULL, 10)
                           : G1WB_DEFAULT_CARD_SIZE,
      .queueless = has(record, "barrier", "card"),
      .satb = has(record, "satb", "on"),
      .are_defaults = !*record};
  if (!has(record, "region-filter", "off"))
    settings->region_mask = -settings->region_size;
}

static unsigned traits_of(const struct survey *survey) {
  const char *record = survey->first;
  bool is_plain = has(record, "gc", "plain"), is_for_gc = is_plain || has(record, "gc", "typed");
  return (is_for_gc || has(record, "satb", "on") ? G1WB_TRAIT_KEEPS_OBJECTS : 0) |
         (is_for_gc && !has(record, "barrier", "g1") ? G1WB_TRAIT_STOPS_ANYWHERE : 0) |
         (is_plain ? G1WB_TRAIT_PLAIN : 0) | (survey->has_filters ? G1WB_TRAIT_FILTERS : 0);
}

static int survey_program(struct g1wb_settings *settings, bool quiet) {
  struct survey survey = {.quiet = quiet};
  dl_iterate_phdr(survey_object, &survey);
  if (g1wb_linked_settings)
    compare_record(&survey, g1wb_linked_settings);
  g1wb_lock();
  for (const struct g1wb_unit *unit = loaded_units; unit; unit = unit->next)
    compare_record(&survey, unit->record);
  g1wb_unlock();
  parse_record(survey.first, settings);
  g1wb_unit_traits |= traits_of(&survey);
  return survey.error;
}

int g1wb_settings_read(struct g1wb_settings *settings) {
  int error = survey_program(settings, false);
  if (!error && settings->are_defaults)
    fputs("g1wb: no loaded object records its settings, so g1wb_init takes the defaults; compile "
          "the file that calls it with the plugin\n",
          stderr);
  return error;
}

static struct g1wb_settings current_settings(void) {
  struct g1wb_settings settings = g1wb_settings;
  if (!g1wb_has_heap())
    survey_program(&settings, true); /* g1wb_init is the one to report a disagreement */
  return settings;
}

size_t g1wb_region_size(void) {
  return current_settings().region_size;
}

size_t g1wb_card_size(void) {
  return current_settings().card_size;
}

/* With no heap yet, g1wb_init will report a disagreement. But libg1wb-gc needs no call of that. */
static void check_loaded_settings(const char *record) {
  struct g1wb_settings now;
  bool has_heap = g1wb_has_heap();
  if ((has_heap || !has(record, "gc", "off")) && survey_program(&now, false))
    abort();
  if (!has_heap)
    return;
  /* The records agree, but there may have been none when the heap was made. */
  const char *changed = now.region_size != g1wb_settings.region_size   ? "region-size"
                        : now.card_size != g1wb_settings.card_size     ? "card-size"
                        : now.region_mask != g1wb_settings.region_mask ? "region-filter"
                        : now.queueless != g1wb_settings.queueless     ? "barrier"
                        : now.satb != g1wb_settings.satb               ? "satb"
                                                                       : NULL;
  if (changed) {
    fprintf(stderr, "g1wb: an object loaded after g1wb_init disagrees with it on %s\n", changed);
    abort();
  }
}

void g1wb_unit_loaded(struct g1wb_unit *unit, const char *record) {
  g1wb_refuse_other_release(record, "a shared object");
  g1wb_lock();
  /* A library has many units, and one check will do for those with the same settings. */
  size_t length = (size_t)(g1wb_record_value(record, "unit") - record);
  bool is_checked = loaded_units && !g1wb_settings.are_defaults &&
                    strncmp(loaded_units->record, record, length) == 0;
  *unit = (struct g1wb_unit){loaded_units, record};
  loaded_units = unit;
  g1wb_unlock();
  if (!is_checked)
    check_loaded_settings(record);
}

void g1wb_unit_unloaded(struct g1wb_unit *unit) {
  for (size_t i = 0; i < KNOWN_FUNCTIONS; i++)
    known_functions[i] = NULL;
  g1wb_lock();
  struct g1wb_unit **link = &loaded_units;
  while (*link && *link != unit)
    link = &(*link)->next;
  if (*link)
    *link = unit->next;
  g1wb_unlock();
}
