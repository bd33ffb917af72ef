/* SPDX-License-Identifier: MIT */
/* g1wb-boehm sets libgc's limits for short pauses, but the program and the environment win. */
// REQUIRES: main, libgc
// RUN: build() { pkg-config --cflags --libs g1wb-boehm | xargs %plain-cc -O2 "$@" %s -o %t; }
// RUN: %each("" -DCALLS_INIT) build $flag && %t | grep -x '3 3 30 3 32' && GC_PAUSE_TIME_TARGET=40 GC_FULL_FREQUENCY=19 %t | grep -x '40 19 30 3 32'
// RUN: build -DCALLS_INIT -DHAS_SETTINGS && %t | grep -x '999999 19 10 1 32'
// RUN: build -lgc && %t | grep -x '3 3 30 3 32'
// RUN: build -fPIC -shared && mv %t %t.so && build -DCALLS_INIT -DHAS_SETTINGS && %t %t.so | grep -x '999999 19 10 1 32'
// RUN: build -fPIC -shared -Dmain=unused && mv %t %t.so && build -Wl,--no-as-needed %t.so && %t | grep -x '3 3 30 3 32'
// A program may define or wrap GC_malloc itself.
// RUN: %each(GC_malloc "__wrap_GC_malloc -Wl,--wrap=GC_malloc") printf '#include <gc/gc.h>\nvoid *OWN(size_t n) { return GC_malloc_uncollectable(n + 40); }' >%t.own.c && build -DOWN=$flag %t.own.c && %t | grep -x '3 3 30 3 64'
// RUN: %plain-cc -DCALLS_INIT %s -lgc -o %t && %t | grep -x '999999 19 10 1 32'
#include <dlfcn.h>
#include <gc/gc.h>
#include <stdio.h>

int main(int count, char **arguments) {
#ifdef HAS_SETTINGS /* they are libgc's defaults, which it may ask for too */
  GC_set_time_limit(GC_TIME_UNLIMITED);
  GC_set_rate(10);
#endif
#ifdef CALLS_INIT
  GC_INIT();
#endif
#ifdef HAS_SETTINGS
  GC_set_full_freq(19);
  GC_set_max_prior_attempts(1);
#endif
  if (count > 1 && !dlopen(arguments[1], RTLD_NOW))
    return 1;
  /* Past the first few, libgc's own way would make these larger in this mode. */
  size_t size = 0;
  for (int i = 0; i < 10000; i++)
    size = GC_size(GC_MALLOC(24));
  printf("%lu %d %d %d %zu\n", GC_get_time_limit(), GC_get_full_freq(), GC_get_rate(),
         GC_get_max_prior_attempts(), size);
  return 0;
}
