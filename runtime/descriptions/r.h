/* SPDX-License-Identifier: MIT */
/* Describes R 4.2 to 4.6 to the checker, for the C code of a package on an unmodified R. Its
   barrier is inside SET_VECTOR_ELT and SET_STRING_ELT, so each store through a pointer to the
   elements of a list or a string vector lacks it. That loses no value which is at least as old as
   the vector, since R's collector ages all survivors together. A later version is tried: a function
   that is not named here is taken to allocate. */
G1WB_AFTER_HEADER("Rinternals.h")
#pragma GCC system_header

#include <R_ext/Memory.h>
#include <Rversion.h>

#if R_VERSION < R_Version(4, 0, 0)
#error "g1wb: the description 'r' does not fit this version: it is for R 4"
#else

G1WB_CHECK_REFERENCE(SEXP);
G1WB_CHECK_CALLED_BY_HOST(SEXP);

/* A vector's elements follow its header. */
static __inline__ size_t g1wb_r_header_size(void) {
  return (size_t)((const char *)DATAPTR_RO(R_BlankScalarString) - (char *)R_BlankScalarString);
}

/* Null unless its elements are references. */
static __inline__ const char *g1wb_r_kind(SEXP vector) {
  int type = TYPEOF(vector);
  return type == STRSXP    ? "string vector"
         : type == VECSXP  ? "list"
         : type == EXPRSXP ? "expression vector"
                           : NULL;
}

static __inline__ int g1wb_r_is_reference(const void *word) {
  return (size_t)word >= 4096 && (size_t)word % sizeof(SEXP) == 0;
}

/* R frees vectors out of our sight, and uses their memory for others. */
static __inline__ int g1wb_r_is_alive(void *address, size_t size, const char *kind) {
  SEXP vector = (SEXP)address;
  return g1wb_r_kind(vector) && !ALTREP(vector) && XLENGTH(vector) > 0 &&
         (size_t)XLENGTH(vector) <= (size - g1wb_r_header_size()) / sizeof(SEXP);
}

static __inline__ int g1wb_r_is_immortal(const void *address) {
  SEXP value = (SEXP)address;
  return value == R_NilValue || value == NA_STRING || value == R_BlankString ||
         value == R_BlankScalarString || value == R_GlobalEnv || value == R_BaseEnv ||
         value == R_EmptyEnv || value == R_BaseNamespace || TYPEOF(value) == SYMSXP;
}

__attribute__((constructor)) static void g1wb_r_start(void) {
  static const struct g1wb_check_runtime r = {.is_reference = g1wb_r_is_reference,
                                              .is_alive = g1wb_r_is_alive,
                                              .is_immortal = g1wb_r_is_immortal,
                                              .has_barriers_inside = 1};
  g1wb_check_start(&r);
}

/* Where the collector could run, and what R has made there. Its accessors are in capitals. */

#define G1WB_R_HEADERS "R.h Rinternals.h Altrep.h Error.h Memory.h Parse.h Print.h Utils.h"

/* These allocate nothing that matters, and any result was there before; but see getAttrib below. */
#define G1WB_R_READERS                                                                             \
  " !Rf_protect !Rf_unprotect* !R_ProtectWithIndex !R_Reprotect !Rf_is* !Rf_length !Rf_xlength"    \
  " !Rf_nrows !Rf_ncols !Rf_inherits !Rf_getCharCE !Rf_charIs* !Rf_type2* !R_CHAR !R_finite"       \
  " !R_Is* !Rf_getAttrib !R_do_slot !R_ExternalPtr* !R_altrep_* !Rf_elt !Rf_nthcdr !R_WeakRef*"    \
  " !Rf_ScalarLogical"

G1WB_BEFORE_ANY(G1WB_R_HEADERS, "Rf_* R_* S_* Rprintf REprintf" G1WB_R_READERS)(void) {
  g1wb_check_may_collect();
}

/* Of those left out, the first give back an argument, and the others have their own code below. */
G1WB_AFTER_ANY(
    G1WB_R_HEADERS,
    "Rf_* R_* !void !Rf_setAttrib !Rf_*namesgets !Rf_dimgets !Rf_classgets !R_do_slot_assign"
    " !Rf_listAppend !Rf_as[CS][h4]* !Rf_coerceVector !Rf_*duplicate" G1WB_R_READERS)
(SEXP result) {
  g1wb_check_made(result);
}

G1WB_CHECK_INLINE void g1wb_r_note_new(SEXP vector, SEXP contents) {
  int type = TYPEOF(vector);
  size_t size = type == RAWSXP                     ? 1
                : type == LGLSXP || type == INTSXP ? sizeof(int)
                : type == REALSXP                  ? sizeof(double)
                : type == CPLXSXP                  ? sizeof(Rcomplex)
                                                   : 0;
  g1wb_check_allocated(vector, contents);
  if (ALTREP(vector))
    return;
  if (size)
    g1wb_check_reused(vector, g1wb_r_header_size() + (size_t)XLENGTH(vector) * size);
  else if (g1wb_r_kind(vector)) /* some packages find the elements with a macro of their own */
    g1wb_check_filled_object(vector, (char *)vector + g1wb_r_header_size(), (size_t)XLENGTH(vector),
                             g1wb_r_kind(vector));
}

G1WB_AFTER_ANY("Rinternals.h", "Rf_alloc* R_alloc* Rf_mkNamed Rf_ScalarString")(SEXP vector) {
  g1wb_r_note_new(vector, NULL);
}

/* Strings are never copied. */
G1WB_AFTER_ANY("Rinternals.h", "Rf_duplicate Rf_asChar* Rf_coerceVector")
(SEXP copy, SEXP original) {
  if (TYPEOF(copy) == CHARSXP && TYPEOF(original) == STRSXP)
    g1wb_check_taken(copy, original);
  else if (copy != original)
    g1wb_r_note_new(copy, TYPEOF(original) == STRSXP && TYPEOF(copy) == STRSXP ? original : copy);
}

G1WB_AFTER_ANY("Rinternals.h", "Rf_shallow_duplicate Rf_*lengthgets R_duplicateAsResizable")
(SEXP copy, SEXP original) {
  if (copy != original)
    g1wb_r_note_new(copy, original);
}

G1WB_AFTER(R_alloc)(char *memory, size_t count, int size) {
  g1wb_check_reused(memory, count * (size_t)size);
}

/* getAttrib makes two things anew: row names that are just 1 to N, and the names of a pairlist. */
G1WB_AFTER_ANY("Rinternals.h", "Rf_getAttrib R_do_slot")(SEXP value, SEXP from, SEXP name) {
  int type = TYPEOF(from);
  if (name == R_RowNamesSymbol ? TYPEOF(value) == INTSXP && (ALTREP(value) || XLENGTH(value) < 2)
                               : name == R_NamesSymbol && value != R_NilValue &&
                                     (type == LISTSXP || type == LANGSXP || type == DOTSXP)) {
    g1wb_check_may_collect();
    g1wb_r_note_new(value, NULL);
  }
}

G1WB_AFTER_ANY("Rinternals.h", "STRING_ELT VECTOR_ELT C[AD]*R TAG ATTRIB Rf_getAttrib R_do_slot"
                               " Rf_elt Rf_nthcdr R_ExternalPtr* R_WeakRef*")
(SEXP value, SEXP from) {
  g1wb_check_taken(value, from);
}

/* The vectors whose elements the package can write. */

#define G1WB_R_POINTERS "DATAPTR* STDVEC_DATAPTR STRING_PTR* VECTOR_PTR*"

/* The elements of an ALTREP vector are another vector's, whose age is not known. */
G1WB_CHECK_INLINE void g1wb_r_note_elements(const void *elements, SEXP vector) {
  const char *kind = elements ? g1wb_r_kind(vector) : NULL;
  SEXP holder = (SEXP)((size_t)elements - g1wb_r_header_size());
  if (!kind || !XLENGTH(vector))
    return;
  if (holder != vector)
    g1wb_check_taken(holder, vector);
  g1wb_check_filled_object(holder, elements, (size_t)XLENGTH(vector), kind);
}

G1WB_AFTER_ANY("Rinternals.h", G1WB_R_POINTERS)(void *elements, SEXP vector) {
  g1wb_r_note_elements(elements, vector);
}

G1WB_AFTER_ANY("Rinternals.h", G1WB_R_POINTERS)(SEXP *elements, SEXP vector) {
  g1wb_r_note_elements(elements, vector);
}

/* The barrier. What an old object gets is as old as that after the next collection. */

G1WB_BEFORE_ANY("Rinternals.h", "SET_VECTOR_ELT SET_STRING_ELT")
(SEXP vector, R_xlen_t i, SEXP value) {
  g1wb_check_barrier(vector, value);
  g1wb_check_attached(value, vector);
}

G1WB_AFTER(Rf_setAttrib)(SEXP result, SEXP owner, SEXP name, SEXP value) {
  g1wb_check_attached(value, owner);
}

G1WB_AFTER(Rf_defineVar)(SEXP name, SEXP value, SEXP environment) {
  g1wb_check_attached(value, environment);
}

G1WB_BEFORE_ANY("Rinternals.h", "SETC[AD]*R R_SetExternalPtr[PT]*")(SEXP owner, SEXP value) {
  g1wb_check_attached(value, owner);
}

/* What is never collected. */

G1WB_AFTER_ANY("Rinternals.h", "PRINTNAME Rf_ScalarLogical Rf_type2str*")(SEXP value) {
  g1wb_check_immortal(value);
}

G1WB_AFTER(R_PreserveObject)(SEXP value) {
  g1wb_check_attached(value, R_NilValue);
}

#endif
