/* SPDX-License-Identifier: MIT */
/* The text begins as a compiler's message does, so an editor can jump to the store. */
#include "wording.h"

#include "json.h"
#include "log.h"
#include "modules.h"
#include "run.h"
#include "sarif.h"

#include <stdlib.h>
#include <string.h>

/* JSON has whole stacks. */
enum { SHOWN_CALLERS = 12, SHOWN_AT_COLLECTION = 4 };

static void put_place(FILE *message, const struct frame *frame) {
  fprintf(message, "%s ", frame->function ? frame->function : "?");
  if (frame->file)
    fprintf(message, "%s:%u", frame->file, frame->line);
  else
    fprintf(message, "(%s+%#zx)", frame->module, (size_t)frame->offset);
}

static void put_frames(FILE *message, const char *title, const frame_list *frames, size_t most) {
  if (frames->count)
    fprintf(message, "  %s:\n", title);
  for (size_t i = 0; i < MIN(frames->count, most); i++) {
    fprintf(message, "    #%zu ", i + 1);
    put_place(message, &frames->items[i]);
    fputc('\n', message);
  }
}

/* The caller frees it. */
static char *headline(const struct finding *finding) {
  return formatted("the store to %s in %s has %s", finding->obligation->site->member,
                   finding->store.function ? finding->store.function : "?",
                   finding->early_barrier.count ? "its write barrier too early"
                                                : "no write barrier");
}

static void put_text(FILE *message, const struct finding *finding) {
  const struct obligation *obligation = finding->obligation;
  fprintf(message, finding->column ? "%s:%u:%u: " : "%s:%u: ", finding->store.file,
          finding->store.line, finding->column);
  char *line = headline(finding);
  fprintf(message, "g1wb-check: %s\n", line);
  free(line);
  fprintf(message, "  owner: %s %p\n  value: %s %p%s\n", finding->owner->kind,
          (void *)finding->owner->begin, finding->value_kind ? finding->value_kind : "reference",
          (void *)obligation->value,
          obligation->is_given ? ", in a block that this store gives to the owner" : "");
  put_frames(message, "called from", &finding->callers, SHOWN_CALLERS);
  put_frames(message, "after the store, the collector could have run at", &finding->collection,
             SHOWN_AT_COLLECTION);
  if (finding->script)
    fprintf(message, "  the script was then at %s:%d\n", finding->script, finding->script_line);
  put_frames(message, "the barrier came too early, with a chance to collect before the store, at",
             &finding->early_barrier, SHOWN_AT_COLLECTION);
  if (!finding->early_barrier.count)
    fputs("  up to there, the barrier never ran\n", message);
}

static void put_json_frames(FILE *message, const char *key, const frame_list *frames) {
  fprintf(message, ",\"%s\":[", key);
  for (const struct frame *frame = frames->items; frame < frames->items + frames->count; frame++) {
    fprintf(message, "%s{\"line\":%u", frame > frames->items ? "," : "", frame->line);
    put_json_member(message, "file", frame->file);
    put_json_member(message, "function", frame->function);
    put_json_member(message, "module", frame->module);
    fprintf(message, ",\"offset\":%zu}", (size_t)frame->offset);
  }
  fputc(']', message);
}

static void put_json(FILE *message, const struct finding *finding) {
  put_json_member(message, "file", finding->store.file);
  fprintf(message, ",\"line\":%u,\"column\":%u", finding->store.line, finding->column);
  put_json_member(message, "function", finding->store.function);
  put_json_member(message, "member", finding->obligation->site->member);
  put_json_member(message, "owner", finding->owner->kind);
  put_json_member(message, "value", finding->value_kind);
  fprintf(message, ",\"in_given_block\":%s", finding->obligation->is_given ? "true" : "false");
  put_json_member(message, "barrier", finding->early_barrier.count ? "early" : "never");
  put_json_member(message, "script", finding->script);
  fprintf(message, ",\"script_line\":%d", finding->script_line);
  put_json_frames(message, "callers", &finding->callers);
  put_json_frames(message, "collection", &finding->collection);
  put_json_frames(message, "early_barrier", &finding->early_barrier);
}

/* A library's store has no site of its own, and most modules are compiled in one folder. */
static const char *compilers_folder(const site *site) {
  for (const struct module *module = modules; module && !site->folder; module = module->next)
    site = module->sites < module->end_of_sites ? module->sites : site;
  return site->folder ? site->folder : options.folder;
}

static char *as_sarif(const struct finding *finding) {
  char *line = headline(finding);
  char *message = formatted("%s. Its owner is: %s.", line, finding->owner->kind);
  *message = 'T';
  char *result = render_sarif_result(&(struct sarif_result){
      finding->early_barrier.count, message, compilers_folder(finding->obligation->site),
      &finding->store, finding->column, &finding->callers, &finding->collection});
  free(line);
  free(message);
  return result;
}

/* A supervisor prints it later. Says whether no other process has given it the same. */
static bool deliver(struct note *note, struct text *message, const char *sarif) {
  char *text = end_message(message);
  bool is_new = true;
  if (run->is_supervised && !run->has_ended)
    is_new = add_note(note, text, sarif);
  else
    log_message(text, sarif);
  free(text);
  return is_new;
}

bool write_finding(const struct finding *finding, uint64_t key) {
  struct text message;
  (options.format == JSON ? put_json : put_text)(begin_message(&message, "finding"), finding);
  char *sarif = as_sarif(finding);
  bool is_new = deliver(&(struct note){key, .kind = FINDING}, &message, sarif);
  free(sarif);
  return is_new;
}

void write_late_barrier(const frame_list *frames, uint64_t key) {
  struct text message;
  FILE *file = begin_message(&message, "late-barrier");
  if (options.format == JSON)
    put_json_frames(file, "late_barrier", frames);
  else
    put_frames(file, "a barrier for that owner and value did come, but too late, at", frames,
               SHOWN_AT_COLLECTION);
  deliver(&(struct note){key + 1, .kind = REMARK}, &message, "");
}
