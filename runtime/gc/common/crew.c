/* SPDX-License-Identifier: MIT */
/* A thread counts itself among the hands before it reads the job, and a pause takes the job away
   before it counts them. So none can begin a job that has been withdrawn. */
#include "crew.h"

#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>

/* In nanoseconds. Waking a thread takes about a tenth of this. */
enum { STANDING_TIME = 500000 };

enum { TURNS_PER_YIELD = 256 };

atomic_uint crew_size = 1, helper_calls;
unsigned helper_count;

static void (*_Atomic offered)(void);
static atomic_uint offer_count, hands, sleepers;
static atomic_int bystanders; /* about: a signal handler may leave stand_by by longjmp */

void wait_while(atomic_uint *place, unsigned value, long time) {
  long timeout[2] = {0, time}; /* SYS_futex has two longs, whatever a time_t is */
  own_syscall(SYS_futex, place, FUTEX_WAIT_PRIVATE, value, time ? timeout : NULL);
}

void wake(atomic_uint *place, unsigned count) {
  own_syscall(SYS_futex, place, FUTEX_WAKE_PRIVATE, count);
}

void relax(unsigned turn) {
#if defined __x86_64__ || defined __i386__
  __builtin_ia32_pause();
#endif
  if (turn % TURNS_PER_YIELD == TURNS_PER_YIELD - 1)
    sched_yield();
}

void call_helpers(unsigned count) {
  helper_calls++;
  if (count && sleepers)
    wake(&helper_calls, count);
}

void await_call(unsigned seen) {
  sleepers++;
  wait_while(&helper_calls, seen, 0);
  sleepers--;
}

void offer_job(void (*job)(void)) {
  offer_count++;
  offered = job;
  int missing = (int)crew_size - 1 - MAX(bystanders, 0);
  if (missing > 0)
    call_helpers((unsigned)missing);
}

void withdraw_job(void) {
  offered = NULL;
  for (unsigned turn = 0; hands; turn++)
    relax(turn);
}

void share_job(void (*job)(void)) {
  if (crew_size > 1)
    offer_job(job);
  job();
  withdraw_job();
}

/* A handler of the program's would wait for the pause's end, and the pause for this job. Returns
   the offer's number. */
static unsigned take_job(void) {
  sigset_t all, before;
  memset(&all, 0xff, sizeof all); /* sigfillset leaves out the one that cancels a thread */
  own_syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, &before, NSIG / 8);
  bool has_place = ++hands < crew_size;
  void (*job)(void) = offered;
  unsigned number = job ? offer_count : 0;
  if (job && has_place)
    job();
  hands--;
  own_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, NSIG / 8);
  return number;
}

void stand_by(const atomic_uint *word, unsigned mask) {
  if (++bystanders < (int)crew_size) {
    uint64_t since = nanoseconds();
    for (unsigned turn = 0, taken = 0; *word & mask && nanoseconds() - since < STANDING_TIME;
         turn++)
      if (offered && offer_count != taken) {
        taken = take_job();
        since = nanoseconds();
      } else {
        relax(turn);
      }
  }
  bystanders--;
}

void reset_crew(bool is_child) {
  bystanders = 0;
  if (is_child)
    hands = sleepers = 0;
}
