/* SPDX-License-Identifier: MIT */
/* Each event is written over the file's closing brackets, with new ones. So the file is whole
   however the program ends. It is opened anew each time, since a daemon closes what it finds. */
#include "pause-log.h"

#include "gc/common/environment.h"
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static const char ending[] = "\n]}\n";
static char path[sizeof trace_path + 16];
static struct output output;
static bool is_made;
static _Thread_local bool is_thread_named __attribute__((tls_model("initial-exec")));

static void put_place(const char *name, const char *phase) {
  put(&output, "{\"name\":");
  put_string(&output, text_of(name));
  put(&output, phase);
  put(&output, ",\"pid\":");
  put_number(&output, (uint64_t)getpid(), ',');
  put(&output, "\"tid\":");
  put_number(&output, (uint64_t)gettid(), ',');
}

static void put_name(const char *what, const char *name) {
  put_place(what, ",\"ph\":\"M\"");
  put(&output, "\"args\":{\"name\":");
  put_string(&output, text_of(name));
  put(&output, "}}");
}

static void put_member(const char *key, uint64_t number, char after) {
  put_string(&output, text_of(key));
  put(&output, ":");
  put_number(&output, number, after);
}

static void put_time(const char *key, uint64_t nanoseconds) {
  char fraction[8];
  snprintf(fraction, sizeof fraction, "%03u,", (unsigned)(nanoseconds % 1000));
  put_member(key, nanoseconds / 1000, '.');
  put(&output, fraction);
}

static void begin_writing(void) {
  output.file =
      open(path, O_WRONLY | O_CLOEXEC | O_LARGEFILE | (is_made ? 0 : O_CREAT | O_TRUNC), 0666);
  if (output.file < 0 || (is_made && lseek64(output.file, -(off64_t)strlen(ending), SEEK_END) < 0))
    output.error = errno;
  if (!is_made) {
    put(&output,
        "{\"otherData\":{\"format\":\"g1wb-gc pauses\",\"version\":1},\"traceEvents\":[\n");
    put_name("process_name", program_invocation_short_name);
  }
  is_made = true;
}

static bool end_writing(void) {
  put(&output, ending);
  flush(&output);
  if (output.file >= 0)
    close(output.file);
  if (output.error) {
    say("G1WB_GC_OPTIONS: cannot write trace_events to %s: %s", path,
        strerrordesc_np(output.error));
    *path = '\0';
    output.error = 0;
  }
  return *path;
}

bool open_trace_file(void) {
  is_made = false;
  memcpy(path, trace_path, sizeof trace_path);
  if (!*path)
    return true;
  begin_writing();
  return end_writing();
}

void forget_trace_file(void) {
  if (*path)
    snprintf(path, sizeof path, "%s.%d", trace_path, (int)getpid());
  is_made = is_thread_named = false;
}

static void put_events(const struct pause_record *pause) {
  char name[16] = "";
  if (!is_thread_named && prctl(PR_GET_NAME, name) == 0) {
    put(&output, ",\n");
    put_name("thread_name", name);
  }
  is_thread_named = true;
  put(&output, ",\n");
  put_place(pause->name, ",\"cat\":\"gc\",\"ph\":\"X\"");
  put_time("ts", pause->start);
  put_time("dur", pause->length);
  put(&output, "\"args\":{");
  put_member("used_before", pause->used_before, ',');
  put_member("used_after", pause->used_after, ',');
  put_member("copied", pause->copied_bytes, ',');
  put_member("cards", pause->cards, '}');
  put(&output, "},\n");
  put_place("heap", ",\"ph\":\"C\"");
  put_time("ts", pause->start + pause->length);
  put(&output, "\"args\":{");
  put_member("used", pause->used_after, '}');
  put(&output, "}");
}

void log_pause(const struct pause_record *pause) {
  if (config.debug & G1WB_GC_LOG)
    say("pause (%s): %u.%03u ms, %zu -> %zu KiB used, %zu KiB copied, %zu cards", pause->name,
        (unsigned)(pause->length / 1000000), (unsigned)(pause->length / 1000 % 1000),
        pause->used_before >> 10, pause->used_after >> 10, pause->copied_bytes >> 10, pause->cards);
  if (*path) {
    begin_writing();
    put_events(pause);
    end_writing();
  }
}
