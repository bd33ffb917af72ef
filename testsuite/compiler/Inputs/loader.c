/* SPDX-License-Identifier: MIT */
/* Makes a heap, after loading the libraries named before "init" and before loading those after it.
 */
#include <g1wb.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  static _Alignas(1 << 20) char heap[1 << 20];
  for (int i = 1; i < argc; i++)
    if (strcmp(argv[i], "init") == 0)
      printf("init: %s\n",
             strerror(g1wb_init(&(struct g1wb_config){.heap = heap, .heap_size = sizeof heap})));
    else if (!dlopen(argv[i], RTLD_NOW))
      return EXIT_FAILURE;
  return EXIT_SUCCESS;
}
