/* SPDX-License-Identifier: MIT */
/* The collector's own threads. The linker's --wrap stands in for a machine with 8 processors, and
   for the files of a cgroup. */
// RUN: %gc-cc -O2 -static -Wl,--wrap=fopen,--wrap=sched_getaffinity %s -o %t && %run %t
// RUN: %gc-cc -O2 -DREAL_MACHINE %s -o %t && { test %family != x86 || %run %t; }
#define TYPED
#include "checks.h"

#include <dirent.h>
#include <sched.h>
#include <signal.h>

enum { MIB = 1 << 20, NODE_BYTES = 32, SLOTS_IN_2K = 2040 / sizeof(void *) };

/* The number after KEY in a file of each helper, added up. With no KEY each counts 1. */
static unsigned long long sum_of_helpers(const char *key, int base) {
  unsigned long long sum = 0;
  DIR *tasks = opendir("/proc/self/task");
  CHECK(tasks);
  for (const struct dirent *task; (task = readdir(tasks));) {
    char path[300], text[4096] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/status", task->d_name);
    FILE *file = fopen(path, "r");
    if (file && fread(text, 1, sizeof text - 1, file) && strstr(text, "Name:\tg1wb-gc\n"))
      sum += key ? strtoull(strstr(text, key) + strlen(key), NULL, base) : 1;
    if (file)
      fclose(file);
  }
  closedir(tasks);
  return sum;
}

static void start_with(const char *options) {
  char all[100];
  snprintf(all, sizeof all, "heap_size=256M,%s", options);
  CHECK(setenv("G1WB_GC_OPTIONS", all, true) == 0 && unsetenv("G1WB_GC_DEBUG") == 0);
}

static void keep(long bytes) {
  for (long i = 0; i < bytes / 2048; i++)
    roots.other = memcpy(g1wb_gc_alloc_slots(SLOTS_IN_2K), &roots.other, sizeof roots.other);
  churn();
}

/* It waits for those that have not named themselves yet. */
static void expect_helpers(unsigned count) {
  for (int i = 0; i < 2 || (sum_of_helpers(NULL, 0) < count && i < 2000); i++)
    CHECK(usleep(10000) == 0);
  CHECK(sum_of_helpers(NULL, 0) == count);
}

#ifndef REAL_MACHINE
static int processor_count = 8;
static const char *const *files; /* pairs of a path and its text, up to a null */

int __wrap_sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
  (void)process;
  CPU_ZERO_S(size, set);
  for (int i = 0; i < processor_count; i++)
    CPU_SET_S(i, size, set);
  return 0;
}

FILE *__real_fopen(const char *path, const char *mode);

FILE *__wrap_fopen(const char *path, const char *mode) {
  for (const char *const *file = files; file && *file; file += 2)
    if (strcmp(*file, path) == 0)
      return fmemopen((void *)file[1], strlen(file[1]), "r");
  return strcmp(path, "/proc/self/cgroup") == 0 ? NULL : __real_fopen(path, mode);
}

SCENARIO(they_come_as_the_heap_grows, PASSES) {
  start_with("nursery_size=512K"); /* a slow pause may make all of its garbage old */
  keep(12 * MIB);
  expect_helpers(0);
  keep(12 * MIB);
  expect_helpers(1);
  keep(32 * MIB);
  expect_helpers(3);
}

static void expect_in_big_heap(const char *options, unsigned count) {
  start_with(options);
  keep(72 * MIB);
  expect_helpers(count);
}

SCENARIO(none_with_threads_0, PASSES) {
  expect_in_big_heap("threads=0", 0);
}

SCENARIO(as_many_as_threads_says, PASSES) {
  processor_count = 1;
  expect_in_big_heap("threads=2", 2);
}

SCENARIO(none_on_one_processor_until_there_are_more, PASSES) {
  processor_count = 1;
  expect_in_big_heap("", 0);
  processor_count = 3;
  CHECK(usleep(1100000) == 0);
  churn();
  expect_helpers(2);
}

SCENARIO(they_follow_an_ancestors_quota, PASSES) {
  files = (const char *const[]){"/proc/self/cgroup",
                                "0::/a/b\n",
                                "/proc/self/mountinfo",
                                "2 1 0:2 / /mock rw - cgroup2 none rw\n",
                                "/mock/a/b/cpu.max",
                                "max 100000\n",
                                "/mock/a/cpu.max",
                                "175000 50000\n",
                                NULL};
  expect_in_big_heap("", 2);
}

SCENARIO(and_one_of_version_1, PASSES) {
  files = (const char *const[]){"/proc/self/cgroup",
                                "3:cpu,cpuacct:/a\n",
                                "/proc/self/mountinfo",
                                "2 1 0:2 / /mock rw - cgroup none rw,cpu,cpuacct\n",
                                "/mock/cpu.cfs_quota_us",
                                "-1\n",
                                "/mock/cpu.cfs_period_us",
                                "100000\n",
                                "/mock/a/cpu.cfs_quota_us",
                                "200000\n",
                                "/mock/a/cpu.cfs_period_us",
                                "100000\n",
                                NULL};
  expect_in_big_heap("", 1);
}
#else
SCENARIO(they_follow_the_main_threads_affinity, PASSES) {
  start_with("threads=1");
  keep(24 * MIB);
  expect_helpers(1);
  int processor = sched_getcpu();
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(processor, &one);
  CHECK(sched_setaffinity(0, sizeof one, &one) == 0 && usleep(1100000) == 0);
  churn();
  CHECK(sum_of_helpers("Cpus_allowed_list:", 10) == (unsigned)processor);
  CHECK(processor >= 32 || sum_of_helpers("Cpus_allowed:", 16) <= 1ULL << processor);
}
#endif

static void start_with_a_helper(void) {
  start_with("threads=1,nursery_size=64K");
  for (long i = 0; i < MIB / NODE_BYTES; i++)
    roots.list = new_node(i, roots.list);
  churn();
  expect_helpers(1);
}

OPAQUE static void check_list(void) {
  long count = MIB / NODE_BYTES;
  for (ref node = roots.list; node; node = node->next)
    CHECK(node->value == --count);
  CHECK(count == 0);
}

/* Keeps some of what it allocates, so that markings follow each other. */
static void make_old_garbage(int count) {
  for (int i = 0; i < count; i++) {
    roots.array = i % 500 ? roots.array : NULL;
    roots.array = memcpy(g1wb_gc_alloc_slots(SLOTS_IN_2K), &roots.array, sizeof roots.array);
  }
}

static unsigned long long switches(void) {
  return sum_of_helpers("\nvoluntary_ctxt_switches:", 10) +
         sum_of_helpers("nonvoluntary_ctxt_switches:", 10);
}

SCENARIO(one_works_and_then_sleeps, PASSES) {
  start_with_a_helper();
  unsigned long long before = switches();
  make_old_garbage(10000);
  CHECK(counter(G1WB_GC_MARKINGS) > 1);
  struct timespec earlier, later;
  for (int tries = 0; switches() == before || !tries || later.tv_sec != earlier.tv_sec ||
                      later.tv_nsec - earlier.tv_nsec > 10000000;) {
    CHECK(tries++ < 50 && clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &earlier) == 0);
    CHECK(usleep(200000) == 0 && clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &later) == 0);
  }
  before = switches();
  CHECK(usleep(200000) == 0 && switches() == before);
}

SCENARIO(one_takes_no_signal, PASSES) {
  start_with_a_helper();
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  CHECK(sigprocmask(SIG_BLOCK, &signals, NULL) == 0 && kill(getpid(), SIGTERM) == 0);
  make_old_garbage(5000);
  CHECK(sigtimedwait(&signals, NULL, &(struct timespec){.tv_sec = 10}) == SIGTERM);
}

static void end_well(void) {
  _exit(gettid() == getpid() ? EXIT_SUCCESS : EXIT_FAILURE);
}

SCENARIO(the_process_ends_with_its_last_thread, PASSES) {
  start_with_a_helper();
  CHECK(atexit(end_well) == 0);
  pthread_exit(NULL);
}

/* qemu cannot make a thread in the child of a process that had several. */
#if defined __x86_64__ || defined __i386__
SCENARIO(a_fork_may_come_at_any_point_of_a_cycle, PASSES) {
  start_with_a_helper();
  for (int i = 0; i < 40; i++) {
    make_old_garbage(173);
    int status;
    if (fork() == 0) {
      unsigned long markings = counter(G1WB_GC_MARKINGS);
      while (counter(G1WB_GC_MARKINGS) < markings + 2)
        make_old_garbage(500);
      check_list();
      if (i % 10 == 0)
        expect_helpers(1);
      _exit(counter(G1WB_GC_FULL_COLLECTIONS) != 0);
    }
    CHECK(wait(&status) > 0 && status == 0);
  }
  check_list();
}
#endif
