/* SPDX-License-Identifier: MIT */
/* The memory is a System V segment, which a descendant finds by its creator. So the program gets no
   descriptor and no variable, a helper may clear its environment, and no file is left behind. */
#include "run.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

struct run *run;

/* Only the pages in use take memory. */
enum { NOTES_SIZE = 64 << 20, RUN_SIZE = sizeof *run + NOTES_SIZE };

static const char SIGNATURE[sizeof run->signature] = "g1wb-check " G1WB_RELEASE;

/* 0 if it has none, or /proc does not say. */
static pid_t parent_of(pid_t process) {
  char *path = formatted("/proc/%d/status", process), line[256];
  FILE *file = fopen(path, "re");
  pid_t parent = 0;
  while (file && !parent && fgets(line, sizeof line, file))
    if (strncmp(line, "PPid:", strlen("PPid:")) == 0)
      parent = (pid_t)strtol(line + strlen("PPid:"), NULL, 10);
  if (file)
    fclose(file);
  free(path);
  return parent;
}

static struct run *run_led_by(pid_t process) {
  struct shmid_ds segment;
  struct shm_info limits;
  for (int index = shmctl(0, SHM_INFO, (struct shmid_ds *)&limits); index >= 0; index--) {
    int number = shmctl(index, SHM_STAT, &segment);
    if (number < 0 || segment.shm_cpid != process || segment.shm_segsz != RUN_SIZE ||
        segment.shm_perm.cuid != geteuid())
      continue;
    struct run *found = shmat(number, NULL, 0);
    if (found != MAP_FAILED && strcmp(found->signature, SIGNATURE) == 0 && !found->has_ended)
      return found;
    shmdt(found);
  }
  return NULL;
}

void lead_run(bool is_supervised) {
  if (run)
    run->has_ended |= run->leader == getpid();
  int number = shmget(IPC_PRIVATE, RUN_SIZE, SHM_NORESERVE | 0600);
  if (number < 0 && is_supervised)
    die("cannot share memory with the tests: %s", strerror(errno));
  /* With no segment, only the children of fork belong to the run. */
  run = number < 0 ? mmap(NULL, RUN_SIZE, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                   : shmat(number, NULL, 0);
  shmctl(number, IPC_RMID, NULL); /* Linux keeps it while it is attached */
  run = or_die(run == MAP_FAILED ? NULL : run);
  run->leader = getpid();
  run->is_supervised = is_supervised;
  run->options = options;
  pthread_mutexattr_t shared;
  pthread_mutexattr_init(&shared);
  pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&shared, PTHREAD_MUTEX_ROBUST);
  if (pthread_mutex_init(&run->mutex, &shared)) { /* qemu has no robust ones */
    pthread_mutexattr_setrobust(&shared, PTHREAD_MUTEX_STALLED);
    pthread_mutex_init(&run->mutex, &shared);
  }
  memcpy(run->signature, SIGNATURE, sizeof SIGNATURE);
}

void join_run(void) {
  for (pid_t process = getppid(); process && !run; process = parent_of(process))
    run = run_led_by(process);
  /* A helper may have cleared its environment, or be in a folder where the paths mean other files.
   */
  const char *given = given_options();
  if (run && (run->is_supervised || !*given || run->options.hash == hash_of_text(given)))
    options = run->options;
  else
    read_options();
  if (!run)
    lead_run(false);
}

/* A note counts only when it is whole, so a process that was killed has left nothing to mend. */
static void lock_notes(void) {
  if (pthread_mutex_lock(&run->mutex) == EOWNERDEAD)
    pthread_mutex_consistent(&run->mutex);
}

static struct note *note_at(size_t offset) {
  return (struct note *)(run->notes + offset);
}

bool add_note(struct note *note, const char *text, const char *sarif) {
  note->size = sizeof *note + strlen(text) + 1 + strlen(sarif) + 1;
  note->size += -note->size % _Alignof(struct note);
  lock_notes();
  size_t offset = 0;
  while (offset < run->notes_size && note_at(offset)->key != note->key)
    offset += note_at(offset)->size;
  struct note *place = note_at(offset);
  bool is_new = offset == run->notes_size;
  if (!is_new) {
    place->is_settled |= note->is_settled;
    place->count += note->count;
  } else if (note->size > NOTES_SIZE - offset) {
    run->has_lost_notes = true;
  } else {
    *place = *note;
    stpcpy(stpcpy(place->text, text) + 1, sarif);
    __atomic_store_n(&run->notes_size, offset + note->size, __ATOMIC_RELEASE);
  }
  pthread_mutex_unlock(&run->mutex);
  return is_new;
}

void add_gap(char *text, bool is_settled) {
  add_note(&(struct note){hash_of_text(text), GAP, .is_settled = is_settled}, text, "");
  free(text);
}

const struct note *take_note(size_t *offset, enum note_kind first, enum note_kind last) {
  struct note *found = NULL;
  lock_notes();
  for (; !found && *offset < run->notes_size; *offset += note_at(*offset)->size)
    if (!note_at(*offset)->is_settled && note_at(*offset)->kind >= first &&
        note_at(*offset)->kind <= last)
      (found = note_at(*offset))->is_settled = true;
  pthread_mutex_unlock(&run->mutex);
  return found;
}
