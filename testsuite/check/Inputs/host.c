/* SPDX-License-Identifier: MIT */
/* host LIBRARY: calls the library's `run`, and unloads it. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
  int (*run)(void) = library ? (int (*)(void))dlsym(library, "run") : NULL;
  if (!run) {
    puts(dlerror());
    return 1;
  }
  int status = run();
  return status || dlclose(library);
}
