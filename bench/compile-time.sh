#!/bin/bash
# SPDX-License-Identifier: MIT
# What the plugin costs the compiler.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

plugin=$(dirname "$(home_of x86-64)")/g1wb.so

# compiler_instructions FILE FLAG...: those of cc1 alone.
compiler_instructions() {
  gcc -O2 -S -o /dev/null -D_GNU_SOURCE "-I$prefix/include" "$@" -wrapper \
    "valgrind,-q,--tool=cachegrind,--cache-sim=no,--cachegrind-out-file=$work/cc1" 2>"$work/errors" ||
    { cat "$work/errors" >&2 && kill $$; }
  awk '/^summary:/ { print $2 }' "$work/cc1"
}

# stores FUNCTIONS STORES: a file with so many stores in each function, to slots of several objects.
stores() {
  awk -v functions="$1" -v stores="$2" 'BEGIN {
    print "#include <g1wb.h>\ntypedef void *G1WB_REF ref;\nvoid work(void);"
    for (f = 0; f < functions; f++) {
      printf "void f%d(ref *a, ref *b, ref v) {\n", f
      for (s = 0; s < stores; s++) printf "  %s[%d] = v;%s\n", s % 2 ? "a" : "b", s * 3, s % 50 == 49 ? " work();" : ""
      print "}"
    }
  }' >"$work/stores.c"
}

# Prints the seconds in the plugin's passes, and in the whole compiler.
seconds() {
  gcc "$1" -S -o /dev/null "-I$prefix/include" "-fplugin=$plugin" -ftime-report "$work/stores.c" 2>&1 |
    sed 's/([ 0-9]*%)//g' | awk '/^ plugin execution/ { own = $4 + $5 } /^ TOTAL/ { print own, $3 + $4 }'
}

copy_of_array() {
  echo "#include <g1wb.h>
    struct big { void *G1WB_REF slots[$1]; };
    void copy(struct big *to, struct big *from) { *to = *from; }" >"$work/array.c"
  compiler_instructions "$work/array.c" "-fplugin=$plugin"
}

cat "$root"/runtime/{drain,post}.c >"$work/plain.c"
plain=("$work/plain.c" "-I$root/runtime")
stores 10 1000
read -r small_own small_all < <(seconds -O2)
stores 1 10000
read -r large_own large_all < <(seconds -O2)

cat <<EOF
## Compile time

\`bench/compile-time.sh\`, at -O2 on x86-64. Instructions are cc1's, by cachegrind. Times are from
-ftime-report, for 10,000 stores in functions of either size.

| ratio | of | value |
|---|---|---:|
| code with no annotation (two files of the runtime), with and without the plugin | instructions | $(
  ratio "$(compiler_instructions "${plain[@]}" "-fplugin=$plugin")" "$(compiler_instructions "${plain[@]}")" %.3f) |
| the kernels, annotated and with the macro | instructions | $(
  ratio "$(compiler_instructions "$root/bench/kernels.c" "-fplugin=$plugin")" \
    "$(compiler_instructions "$root/bench/kernels.c" -DHAND_G1 -DG1WB_WITHOUT_PLUGIN)") |
| copying a struct of a million references and of a hundred | instructions | $(
  ratio "$(copy_of_array 1000000)" "$(copy_of_array 100)") |
| a function with 10,000 stores and one with 1,000 | the plugin's time | $(ratio "$large_own" "$(ratio "$small_own" 10 %f)" %.1f) |
| the same | the whole compiler's time | $(ratio "$large_all" "$(ratio "$small_all" 10 %f)" %.1f) |
EOF
