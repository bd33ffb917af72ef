/* SPDX-License-Identifier: MIT */
/* g1wb-boehm turns libgc's incremental mode on, but only after the program has configured it. */
// REQUIRES: main, libgc, ld.gold, ld.lld, ld.mold
// RUN: %each(-DCALLS_INIT "-DCALLS_INIT -flto" "-DCALLS_INIT -static -w" "") pkg-config --static --cflags --libs g1wb-boehm | xargs %plain-cc -O2 $flag %s -o %t && %run %t 2>&1 | FileCheck %s --implicit-check-not=g1wb
// RUN: %each(gold lld mold) for init in -DCALLS_INIT ""; do pkg-config --cflags --libs g1wb-boehm | xargs %plain-cc -O2 -fuse-ld=$flag $init %s -o %t && %run %t 2>&1 | FileCheck %s --implicit-check-not=g1wb || exit 1; done
// CHECK: incremental 1, fault handler 0, lost 0
// A configure script looks for the library with a declaration of its own.
// RUN: echo 'char GC_init(); int main(void) { return GC_init(); }' >%t.probe.c && pkg-config --cflags --libs g1wb-boehm | xargs %plain-cc -Wno-strict-prototypes %t.probe.c -o %t.probe
// RUN: env GC_DISABLE_INCREMENTAL=1 %run %t 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: g1wb-boehm: libgc refused incremental mode
// REFUSED: incremental 0, fault handler 0, lost 0
// RUN: { pkg-config --cflags --libs g1wb-boehm; echo %arg-barrier=none; } | xargs %plain-cc -O2 %s -o %t && %run %t | FileCheck %s --check-prefix=CONTROL
// CONTROL: lost {{[1-9]}}
#include <gc/gc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { TABLES = 64, SLOTS = 2000 };
static long **tables[TABLES];

/* Young objects reach old tables, which span pages, only through a store or a copy. */
static void fill_tables(void) {
  for (long t = 0; t < TABLES; t++) {
    long *row[SLOTS];
    for (long i = 0; i < SLOTS; i++)
      *(row[i] = GC_MALLOC(64)) = t * SLOTS + i;
    if (t % 2)
      memcpy(tables[t], row, sizeof row);
    else
      for (long i = 0; i < SLOTS; i++)
        tables[t][i] = row[i];
  }
}

int main(void) {
#ifdef CALLS_INIT
  GC_set_all_interior_pointers(0);
  GC_INIT();
  if (GC_size(GC_MALLOC(16)) != 16)
    return 1;
#endif
  GC_set_full_freq(1000);
  for (int t = 0; t < TABLES; t++)
    tables[t] = GC_MALLOC(SLOTS * sizeof(long *));
  GC_gcollect();
  fill_tables();

  long lost = 0;
  for (long n = 0; n < TABLES * SLOTS; n++)
    lost += *tables[n / SLOTS][n % SLOTS] != n;
  struct sigaction action;
  sigaction(SIGSEGV, NULL, &action);
  printf("incremental %d, fault handler %d, lost %ld\n", GC_is_incremental_mode(),
         action.sa_handler != SIG_DFL, lost);
  return 0;
}
