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

# stores COUNT [LOOP]: the instructions for one function with so many stores between calls. The plugin
# gets any $argument.
stores() {
  awk -v stores="$1" -v loop="${2:-}" 'BEGIN {
    print "#include <g1wb.h>\ntypedef void *G1WB_REF ref;\nint work(void);"
    print "void f(ref *a, ref *b, ref v) { " loop " {"
    for (s = 0; s < stores; s++) printf "  %s[%d] = v; work();\n", s % 2 ? "a" : "b", s * 3
    print "} }"
  }' >"$work/stores.c"
  compiler_instructions "$work/stores.c" "-fplugin=$plugin" ${argument:+"-fplugin-arg-g1wb-$argument"}
}

copy_of_array() {
  echo "#include <g1wb.h>
    struct big { void *G1WB_REF slots[$1]; };
    void copy(struct big *to, struct big *from) { *to = *from; }" >"$work/array.c"
  compiler_instructions "$work/array.c" "-fplugin=$plugin"
}

cat "$root"/runtime/barrier/{drain,post}.c >"$work/plain.c"
plain=("$work/plain.c" "-I$root/runtime")
straight=$(argument=barrier=none stores 1000)

cat <<EOF
## Compile time

\`bench/compile-time.sh\`, at -O2 on x86-64. Instructions are cc1's, by cachegrind.

| ratio of instructions | value |
|---|---:|
| code with no annotation (two files of the runtime), with and without the plugin | $(
  ratio "$(compiler_instructions "${plain[@]}" "-fplugin=$plugin")" "$(compiler_instructions "${plain[@]}")" %.3f) |
| the kernels, annotated and with the expert's barriers | $(
  ratio "$(compiler_instructions "$root/bench/kernels.c" "-fplugin=$plugin")" \
    "$(compiler_instructions "$root/bench/kernels.c" -DHAND_G1 "-I$root/runtime" -DG1WB_WITHOUT_PLUGIN)") |
| copying a struct of a million references and of a hundred | $(
  ratio "$(copy_of_array 1000000)" "$(copy_of_array 100)") |
| a function with 1,000 stores between calls, and the same with \`barrier=none\` | $(ratio "$(stores 1000)" "$straight" %.1f) |
| that with \`satb=on\` | $(ratio "$(argument=satb=on stores 1000)" "$straight" %.1f) |
| that with all the stores in one loop, where they stay inline | $(
  ratio "$(stores 1000 'while (work())')" "$(argument=barrier=none stores 1000 'while (work())')" %.1f) |
EOF
