/* SPDX-License-Identifier: MIT */
/* Finds the records of all loaded units, compares them, and reads the heap's settings from them. */
#include "settings.h"

#include "lock.h"
#include "table.h"

#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct g1wb_settings g1wb_settings;

/* Under the lock. */
static struct g1wb_unit *loaded_units;

struct survey {
  char first[512]; /* a copy, since its object may be unloaded; a long unit name is cut */
  bool quiet;
  int error;
};

/* What follows "key=" in a record, up to the record's end. */
static const char *value_of(const char *record, const char *key) {
  size_t length = strlen(key);
  for (const char *word = record; word; word = strchr(word, ' ')) {
    word += *word == ' ';
    if (strncmp(word, key, length) == 0 && word[length] == '=')
      return word + length + 1;
  }
  return "";
}

static int word_length(const char *word) {
  return (int)strcspn(word, " ");
}

static bool same_word(const char *left, const char *right) {
  return word_length(left) == word_length(right) &&
         strncmp(left, right, (size_t)word_length(left)) == 0;
}

static void compare_record(struct survey *survey, const char *record) {
  if (survey->error)
    return;
  if (!*survey->first)
    snprintf(survey->first, sizeof survey->first, "%s", record);
  static const char *const keys[] = {G1WB_SHARED_SETTINGS};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
    const char *expected = value_of(survey->first, keys[i]);
    const char *found = value_of(record, keys[i]);
    if (same_word(expected, found))
      continue;
    survey->error = ENOEXEC;
    if (!survey->quiet)
      fprintf(stderr, "g1wb: objects disagree on %s: %s has %.*s, and %s has %.*s\n", keys[i],
              value_of(survey->first, "unit"), word_length(expected), expected,
              value_of(record, "unit"), word_length(found), found);
  }
}

/* mold puts notes of different alignments into one segment, so their sizes do not lead from one to
   the next. Every place where ours could begin is tried instead. */
static void survey_notes(struct survey *survey, const char *notes, size_t size) {
  const size_t header = sizeof(ElfW(Nhdr)) + ((sizeof G1WB_NOTE_OWNER + 3) & ~3U);
  for (size_t place = 0; place + header < size && !survey->error; place += 4) {
    const ElfW(Nhdr) *note = (const void *)(notes + place);
    const char *text = notes + place + header;
    if (note->n_namesz != sizeof G1WB_NOTE_OWNER || note->n_descsz > size - place - header ||
        memcmp(note + 1, G1WB_NOTE_OWNER, sizeof G1WB_NOTE_OWNER) != 0)
      continue;
    if (note->n_type == G1WB_NOTE_FORMAT) {
      compare_record(survey, text);
    } else {
      survey->error = ENOEXEC;
      if (!survey->quiet)
        fprintf(stderr, "g1wb: an object records its settings in format %u; upgrade libg1wb\n",
                (unsigned)note->n_type);
    }
  }
}

static int survey_object(struct dl_phdr_info *object, size_t size, void *survey) {
  (void)size;
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_NOTE)
      survey_notes(survey, (const char *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz);
  }
  return 0;
}

struct code_search {
  uintptr_t code;
  struct survey survey;
};

static int survey_object_with_code(struct dl_phdr_info *object, size_t size, void *data) {
  struct code_search *search = data;
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD &&
        search->code - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
      survey_object(object, size, &search->survey);
      return 1;
    }
  }
  return 0;
}

/* Functions that have been found to be. It is emptied when an object with a record is unloaded. */
enum { KNOWN_FUNCTIONS = 61 };
static _Atomic(const void *) known_functions[KNOWN_FUNCTIONS];

bool g1wb_is_built_with_plugin(const void *code) {
  _Atomic(const void *) *known = &known_functions[(uintptr_t)code % KNOWN_FUNCTIONS];
  if (*known == code)
    return true;
  struct code_search search = {(uintptr_t)code, {.quiet = true}};
  dl_iterate_phdr(survey_object_with_code, &search);
  if (*search.survey.first)
    *known = code;
  return *search.survey.first;
}

static void parse_record(const char *record, struct g1wb_settings *settings) {
  *settings = (struct g1wb_settings){
      .region_size =
          *record ? strtoul(value_of(record, "region-size"), NULL, 10) : G1WB_DEFAULT_REGION_SIZE,
      .card_size =
          *record ? strtoul(value_of(record, "card-size"), NULL, 10) : G1WB_DEFAULT_CARD_SIZE,
      .queueless = same_word(value_of(record, "barrier"), "card"),
      .satb = same_word(value_of(record, "satb"), "on"),
      .are_defaults = !*record};
  if (!same_word(value_of(record, "region-filter"), "off"))
    settings->region_mask = -settings->region_size;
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

void g1wb_check_loaded_settings(void) {
  if (!g1wb_has_heap())
    return;
  struct g1wb_settings now;
  if (survey_program(&now, false))
    abort();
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
  g1wb_lock();
  /* A library has many units, and one check will do for those with the same settings. */
  size_t length = (size_t)(value_of(record, "unit") - record);
  bool is_checked = loaded_units && !g1wb_settings.are_defaults &&
                    strncmp(loaded_units->record, record, length) == 0;
  *unit = (struct g1wb_unit){loaded_units, record};
  loaded_units = unit;
  g1wb_unlock();
  if (!is_checked)
    g1wb_check_loaded_settings();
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
