/* SPDX-License-Identifier: MIT */
/* supervisor SUPPRESSIONS COVERAGE SARIF FOLDER COMMAND...: the part of g1wb-check that leads the
   run. It runs COMMAND in FOLDER, and libg1wb-check prints the summary when it ends. */
#include <g1wb/check.h>

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SUPPRESSIONS = 1, COVERAGE, SARIF, FOLDER, COMMAND };

static volatile sig_atomic_t child;

static void pass_on(int number) {
  if (child > 0)
    kill(child, number);
}

static void wait_for_child(int number) {
  (void)number; /* the terminal has sent it there too */
}

int main(int argc, char **argv) {
  if (argc <= COMMAND)
    return EXIT_FAILURE;
  g1wb_check_supervise_(argv[SUPPRESSIONS], argv[COVERAGE], argv[SARIF], argv[FOLDER]);
  prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that a daemon still descends from us */
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = pass_on, .sa_flags = SA_RESTART}, NULL);
  sigaction(SIGINT, &(struct sigaction){.sa_handler = wait_for_child, .sa_flags = SA_RESTART},
            NULL);
  sigaction(SIGQUIT, &(struct sigaction){.sa_handler = wait_for_child, .sa_flags = SA_RESTART},
            NULL);
  if ((child = fork()) == 0) {
    if (chdir(argv[FOLDER]) == 0)
      execvp(argv[COMMAND], argv + COMMAND);
    fprintf(stderr, "g1wb-check: cannot run '%s': %s\n", argv[COMMAND], strerror(errno));
    _exit(127);
  }
  int status;
  for (pid_t ended; (ended = wait(&status)) != child;)
    if (ended < 0)
      return perror("g1wb-check: cannot wait for the tests"), EXIT_FAILURE;
  if (child < 0)
    return perror("g1wb-check: cannot start the tests"), EXIT_FAILURE;
  status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  if (status)
    fprintf(stderr, "g1wb-check: the tests failed, with status %d\n", status);
  return status;
}
