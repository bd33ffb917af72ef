/* SPDX-License-Identifier: MIT */
/* A package for R with right and wrong stores. cells.R calls each. */
// NOLINT-FILE: R's headers are there only at test time
#include <R.h>
#include <Rinternals.h>

#include <string.h>

#define ELEMENTS(vector) ((SEXP *)DATAPTR_RO(vector))

static SEXP new_string(int number) {
  char text[40];
  snprintf(text, sizeof text, "string %d", number);
  return mkChar(text);
}

/* Each of these loses values in a plain build. */

SEXP new_strings(SEXP count) {
  SEXP result = PROTECT(allocVector(STRSXP, asInteger(count)));
  SEXP *elements = ELEMENTS(result);
  for (int i = 0; i < LENGTH(result); i++)
    elements[i] = new_string(i); // FOUND
  UNPROTECT(1);
  return result;
}

SEXP set_in_place(SEXP list, SEXP value) {
  ELEMENTS(list)[0] = value; // FOUND
  return R_NilValue;
}

SEXP copy_in_place(SEXP to, SEXP from) {
  memcpy(ELEMENTS(to), ELEMENTS(from), LENGTH(from) * sizeof(SEXP)); // FOUND
  return R_NilValue;
}

SEXP copy_of_call(SEXP count, SEXP call) {
  SEXP result = PROTECT(allocVector(STRSXP, asInteger(count)));
  const SEXP *from = ELEMENTS(PROTECT(eval(call, R_GlobalEnv)));
  for (int i = 0; i < LENGTH(result); i++)
    ELEMENTS(result)[i] = from[i]; // FOUND
  UNPROTECT(2);
  return result;
}

static SEXP *kept_elements;

SEXP keep_pointer(SEXP list) {
  kept_elements = ELEMENTS(list);
  return R_NilValue;
}

SEXP set_by_kept_pointer(SEXP value) {
  *kept_elements = value; // FOUND
  return R_NilValue;
}

SEXP new_column(SEXP table, SEXP value) {
  SEXP column = SET_VECTOR_ELT(table, 0, allocVector(VECSXP, 1));
  R_gc();
  /* As a package does that has its own copy of R's structs. */
  *(SEXP *)((char *)column + ((char *)ELEMENTS(table) - (char *)table)) = value; // FOUND
  return R_NilValue;
}

SEXP row_names(SEXP table) {
  SEXP result = PROTECT(allocVector(VECSXP, 1));
  ELEMENTS(result)[0] = getAttrib(table, R_RowNamesSymbol); // FOUND
  UNPROTECT(1);
  return result;
}

/* None of these can. */

SEXP with_setters(SEXP list) {
  SET_VECTOR_ELT(list, 0, ScalarReal(1));
  SEXP result = PROTECT(allocVector(STRSXP, 2));
  SET_STRING_ELT(result, 0, new_string(-1));
  ELEMENTS(result)[1] = STRING_ELT(result, 0);
  UNPROTECT(1);
  return result;
}

/* Public, so that it could be taken for a call from R. */
SEXP new_like(SEXP vector) {
  return allocVector(TYPEOF(vector), XLENGTH(vector));
}

SEXP older_values(SEXP strings, SEXP call) {
  SEXP early = PROTECT(new_string(-2)), result = PROTECT(new_like(strings));
  eval(call, R_GlobalEnv);
  copyMostAttrib(strings, result);
  SEXP copy = PROTECT(duplicate(strings));
  for (int i = 0; i < LENGTH(result); i++)
    ELEMENTS(result)[i] = i ? ELEMENTS(copy)[i] : early;
  UNPROTECT(3);
  return result;
}

/* What an older vector makes late is aged with that. */
SEXP copy_of_deferred(SEXP strings) {
  SEXP result = PROTECT(allocVector(STRSXP, LENGTH(strings)));
  R_gc();
  for (int i = 0; i < LENGTH(result); i++)
    ELEMENTS(result)[i] = i ? ELEMENTS(strings)[i] : STRING_ELT(strings, i);
  UNPROTECT(1);
  return result;
}

SEXP swap_in_place(SEXP list) {
  SEXP *elements = ELEMENTS(list), first = elements[0];
  elements[0] = elements[1];
  elements[1] = first;
  return R_NilValue;
}

SEXP constants_in_place(SEXP list, SEXP strings) {
  ELEMENTS(list)[0] = install("a new symbol");
  ELEMENTS(list)[1] = ScalarLogical(1);
  ELEMENTS(list)[2] = R_NilValue;
  ELEMENTS(strings)[0] = NA_STRING;
  ELEMENTS(strings)[1] = PRINTNAME(install("another"));
  return R_NilValue;
}

/* R gives the memory of dead lists out again. */
SEXP in_scratch_memory(SEXP list) {
  for (int i = 0; i < 2000; i++) {
    SEXP *scratch = (SEXP *)R_alloc(4, sizeof(SEXP));
    scratch[0] = scratch[3] = list;
  }
  return R_NilValue;
}

SEXP fail(SEXP list) {
  error("as it should");
}
