/* SPDX-License-Identifier: MIT */
/* The text begins as a compiler's message does, so an editor can jump to the store. */
#include "wording.h"

#include "log.h"
#include "options.h"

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

static void put_text(FILE *message, const struct finding *finding) {
  const struct obligation *obligation = finding->obligation;
  fprintf(message, finding->column ? "%s:%u:%u: " : "%s:%u: ", finding->store.file,
          finding->store.line, finding->column);
  fprintf(message, "g1wb-check: the store to %s in %s has %s\n", obligation->site->member,
          finding->store.function ? finding->store.function : "?",
          finding->early_barrier.count ? "its write barrier too early" : "no write barrier");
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

void write_finding(const struct finding *finding) {
  FILE *message = begin_message("finding");
  (options.json ? put_json : put_text)(message, finding);
  end_message(message);
}

void write_late_barrier(const frame_list *frames) {
  FILE *message = begin_message("late-barrier");
  if (options.json)
    put_json_frames(message, "late_barrier", frames);
  else
    put_frames(message, "a barrier for that owner and value did come, but too late, at", frames,
               SHOWN_AT_COLLECTION);
  end_message(message);
}
