/* SPDX-License-Identifier: MIT */
/* A pause shares a walk with threads that come when they like: common/crew.c and trace/walk.c. Two
   pauses follow each other. Scanning an object may find more, and a walk may be given up.

   -DNO_SECOND_LOOK: a hand reads the job before it counts itself.
   -DNO_PILE_CHECK: a worker stops being busy without looking at the pile after it has added to it. */

#define HELPERS 2
#define OBJECTS 4

bool offered, in_pause, must_stop;
byte hands, busy, pile;
byte unfound, scanned;
byte held; /* on all the workers' stacks */

/* Until it finds no more. */
inline work() {
  do
  :: must_stop -> break
  :: atomic { !must_stop && stack > 0 ->
       assert(in_pause);
       stack--; held--; scanned++;
       do
       :: unfound > 0 -> unfound--; stack++; held++
       :: break
       od }
  :: atomic { stack > 1 && pile == 0 -> stack--; held--; pile++ }
  :: atomic { stack == 0 && pile > 0 -> pile--; stack++; held++ }
#ifdef NO_PILE_CHECK
  :: stack == 0 -> break
#else
  :: stack == 0 && pile == 0 -> break
#endif
  od
}

inline work_until_over() {
  do
  :: work();
     busy--;
     if
     :: busy == 0 || must_stop -> break
     :: busy > 0 && pile > 0 -> busy++
     fi
  od;
  atomic { pile = pile + stack; held = held - stack; stack = 0 }
}

active [HELPERS] proctype helper() {
  byte stack;
  bool has_job;
end:
  do
  :: offered ->
#ifdef NO_SECOND_LOOK
     has_job = true; hands++;
#else
     hands++; has_job = offered;
#endif
     if
     :: has_job -> assert(in_pause); busy++; work_until_over()
     :: else
     fi;
     atomic { has_job = false; hands-- }
  od
}

active proctype pause() {
  byte stack, count;
  for (count : 1 .. 2) {
    atomic { in_pause = true; stack = 2; held = 2; unfound = OBJECTS - 2; scanned = 0; busy = 1 }
    offered = true;
    if
    :: work_until_over()
    :: must_stop = true; work_until_over()
    fi;
    offered = false;
    hands == 0;
    atomic {
      assert(held == 0 && scanned + pile + unfound == OBJECTS); /* none is lost or scanned twice */
      assert(must_stop || pile == 0);
      in_pause = false; must_stop = false; pile = 0
    }
  }
}
