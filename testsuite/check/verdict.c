/* SPDX-License-Identifier: MIT */
/* A run passes only if it has checked something, and to its end. It names what it left out. Each
   argument is a step, and a helper process takes those after `helper`. */
// REQUIRES: checker, native
// RUN: rm -rf %t && mkdir %t && cd %t && %check-cc -O2 %s -o program
// RUN: ends() { status=0; ./program "${@:2}" 2>err || status=$?; cat err; test $status = $1; }
// RUN: quiet() { ends 0 "$@" && test ! -s err; }

// A probe or a tool never meets the runtime. A helper's part counts for the run.
// RUN: quiet && quiet careful && quiet careful helper && quiet helper careful
// RUN: quiet careful helper safepoint && quiet safepoint helper careful

// RUN: ends 66 safepoint | grep 'saw no object, so nothing was checked'
// RUN: ends 66 safepoint helper safepoint | grep -c 'nothing was checked' | grep -x 1
// RUN: ends 66 unseen | grep 'saw no store of a reference into an object, so nothing was checked'
// RUN: ends 66 careful stop | grep 'checking stopped early: it is late'
// RUN: ends 66 careful helper stop | grep 'checking stopped early: it is late'
// RUN: ends 66 careful helper careless | grep '1 finding, with 1 in other processes'
// RUN: G1WB_CHECK_OPTIONS=exitcode=0 ends 0 safepoint | grep 'nothing was checked'

// RUN: printf '%%s\n' careless 'gone.c:1' > known
// RUN: G1WB_CHECK_OPTIONS=suppressions=known ends 0 careful helper careless | FileCheck %s --check-prefix=UNUSED --implicit-check-not=g1wb
// UNUSED: g1wb-check: {{.*}}known:2: the suppression 'gone.c:1' was not used

// RUN: ends 66 shared | grep 'link.item in share has no write barrier'
// RUN: ends 0 crowded | grep '1 store to link.item .* owners'

// Options as people type them.
// RUN: %each("exitcode=7,halt_on_error=no" " EXITCODE=7 coverage=off " "coverage=False, exitcode=7:") G1WB_CHECK_OPTIONS=$flag ends 7 careless | not grep 'never ran with'
// RUN: mkdir 'my, logs' && G1WB_CHECK_OPTIONS='log_path=my, logs/a exitcode=7' ends 7 careless && grep 'no write barrier' 'my, logs'/a.*
// RUN: test ! -e off

// A name that one unit of the program has is no mistake.
// RUN: { cat %S/Inputs/toy-description.h; printf '%%s\n' 'G1WB_BEFORE(safepiont)(void) {}' 'G1WB_BEFORE(elsewhere)(void) {}' 'G1WB_CHECK_IGNORE_FILE("gone.c");'; } > d.h
// RUN: printf '%%s\n' '#include "toy.h"' 'void elsewhere(void) {}' > other.c
// RUN: g1wb-gcc --check-barriers=./d.h -I %S/Inputs %s other.c -o program
// RUN: ends 0 careful | FileCheck %s --check-prefix=NAMES --implicit-check-not=g1wb
// NAMES: g1wb-check: {{.*}}d.h:{{[0-9]+}}: the description names the function 'safepiont', which no checked unit has
// NAMES: g1wb-check: {{.*}}d.h:{{[0-9]+}}: the description names the file 'gone.c'
// NOLINT-FILE: it leaks, and calls what only --check-barriers declares
#include "Inputs/toy.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void careful(void) {
  ref owner = new_object(), value = new_object();
  barrier(owner, owner->left = value);
}

TOY_FUNCTION void careless(void) {
  ref owner = new_object();
  owner->left = new_object();
}

/* As if the stores were in a unit that was built without the checker. */
static void unseen(void) {
  ref owner = new_object();
  barrier(owner, new_object());
}

/* COUNT objects have one block, and all but the one at CARELESS get the barrier. */
static void share(int count, int careless) {
  struct link *link = calloc(1, sizeof *link);
  ref *owners = calloc(count, sizeof *owners);
  for (int i = 0; i < count; i++)
    (owners[i] = new_object())->links = link;
  ref value = link->item = new_object();
  for (int i = 0; i < count; i++)
    if (i != careless)
      barrier(owners[i], value);
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    if (strcmp(argv[i], "helper") == 0) {
      argv[i] = argv[0];
      if (fork() == 0)
        execve(argv[i], argv + i, (char *[]){NULL});
      wait(NULL); /* a suite may well ignore its status */
      break;
    }
    if (strcmp(argv[i], "careful") == 0)
      careful();
    else if (strcmp(argv[i], "careless") == 0)
      careless();
    else if (strcmp(argv[i], "unseen") == 0)
      unseen();
    else if (strcmp(argv[i], "shared") == 0)
      share(100, 30);
    else if (strcmp(argv[i], "crowded") == 0)
      share(2000, -1);
    else if (strcmp(argv[i], "stop") == 0)
      g1wb_check_stop("it is late");
    else
      safepoint();
  }
  return 0;
}
