/* SPDX-License-Identifier: MIT */
/* host FILE...: embeds TinyScheme, with a foreign function that calls back into it, and loads the
   files. It has nothing for the collector, and builds with stock TinyScheme too. Compile it and
   scheme.c with -DSTANDALONE=0. NOLINT-FILE: it needs TinyScheme's headers. */
#include "scheme-private.h"

#include <stdlib.h>

/* (c-map function list). Only C locals hold the list and the results while the function runs. */
static pointer c_map(scheme *sc, pointer arguments) {
  pointer function = pair_car(arguments);
  pointer head = cons(sc, sc->NIL, sc->NIL);
  pointer last = head;
  for (pointer rest = pair_car(pair_cdr(arguments)); is_pair(rest); rest = pair_cdr(rest)) {
    pointer result = scheme_call(sc, function, cons(sc, pair_car(rest), sc->NIL));
    last = set_cdr(last, cons(sc, result, sc->NIL));
  }
  return pair_cdr(head);
}

int main(int argc, char **argv) {
  scheme interpreter = {0}, *sc = &interpreter;
  if (!scheme_init(sc))
    return EXIT_FAILURE;
  scheme_set_input_port_file(sc, stdin);
  scheme_set_output_port_file(sc, stdout);
  scheme_define(sc, sc->global_env, mk_symbol(sc, "c-map"), mk_foreign_func(sc, c_map));
  for (int i = 1; i < argc && !sc->retcode; i++) {
    FILE *file = fopen(argv[i], "r");
    if (!file) {
      perror(argv[i]);
      return EXIT_FAILURE;
    }
    scheme_load_named_file(sc, file, argv[i]);
    fclose(file);
  }
  int status = sc->retcode ? EXIT_FAILURE : EXIT_SUCCESS;
  scheme_deinit(sc);
  return status;
}
