#!/bin/bash
# SPDX-License-Identifier: MIT
# libg1wb-gc beside libgc, on the example workloads and on TinyScheme.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

rounds=5
PKG_CONFIG_PATH=$(home_of x86-64)/pkgconfig
export PKG_CONFIG_PATH
read -ra cflags <<<"$(pkg-config --cflags g1wb-gc)"
read -ra libs <<<"$(pkg-config --libs g1wb-gc)"

# build NAME ARGUMENT...: the same source for each collector.
build() {
  gcc -O2 "${cflags[@]}" "${@:2}" "${libs[@]}" -o "$work/$1.g1wb"
  gcc -O2 -I"$root/bench/libgc" "${@:2}" -lgc -o "$work/$1.libgc"
}

# measure PROGRAM ARGUMENT...: prints "SECONDS RESIDENT-MIB LONGEST-PAUSE-MS".
measure() {
  /usr/bin/time -o "$work/time" -f '%U %S %M' "$work/$1" "${@:2}" >"$work/output"
  echo "$(awk '{ print $1 + $2, $3 / 1024 }' "$work/time") $(awk '{ print /pause/ ? $(NF - 1) : 0 }' "$work/output")"
}

# compare NAME ARGUMENT...: a line for each round in $work/runs, with our columns and then libgc's.
compare() {
  for ((round = 0; round < rounds; round++)); do
    echo "$(measure "$1.g1wb" "${@:2}") $(measure "$1.libgc" "${@:2}")"
  done >"$work/runs"
}

median() {
  awk "{ print \$$1 }" "$work/runs" | median_and_spread "$2" | cut -d' ' -f1
}

equal_heap() {
  printf '%s\n' "$(median 2 %.0f)" "$(median 5 %.0f)" | sort -n | tail -1
}

# cell COLUMN FORMAT: "OURS/LIBGC'S = RATIO (LOWEST to HIGHEST)"
cell() {
  echo "$(median "$1" "$2")/$(median $(($1 + 3)) "$2") =" \
    "$(awk -v n="$1" '{ print $n / $(n + 3) }' "$work/runs" | median_and_spread %.2f)"
}

cat <<EOF
## The collector

\`bench/collector.sh\` builds one source for libg1wb-gc and for libgc $(pkg-config --modversion bdw-gc), on x86-64 at -O2.
Each cell is ours/libgc's, and the median and range of that ratio in $rounds rounds. Time is processor time, with
the kernel's and that of all threads. A pause is wall time, as each collector reports it. The programs have one
thread, so libgc marks with one too.

An equal heap is the larger of the two resident sizes at the defaults. libgc takes all of it at once, which
makes it collect less often. For libg1wb-gc it is only a limit.

| workload | heap | time, s | longest pause, ms | resident, MiB |
|---|---|---|---|---|
EOF
while read -r name size title; do
  build "$name" "$root/examples/workloads/$name.c"
  compare "$name" "$size"
  echo "| $title | defaults | $(cell 1 %.2f) | $(cell 3 %.1f) | $(cell 2 %.0f) |"
  heap=$(equal_heap)
  compare "$name" "$size" "$heap"
  echo "| | $heap MiB | $(cell 1 %.2f) | $(cell 3 %.1f) | $(cell 2 %.0f) |"
done <<'EOF'
binary-trees 20 binary trees, depth 20
cache 100 a cache of 100 MB
splay-tree 300000 a splay tree, 300,000 keys
EOF
read -r _ resident pause < <(measure cache.g1wb 1000)
printf '\nWith a cache of 1 GB, in one run, the longest pause is %.1f ms and %.0f MiB are resident.\n' \
  "$pause" "$resident"

rm -rf "$work/tinyscheme"
cp -r "$("$root/testsuite/support/debian-source" tinyscheme)" "$work/tinyscheme"
cd "$work/tinyscheme"
"$root/examples/tinyscheme/prepare" .
build scheme -w scheme.c -lm
gcc -O2 -w "${cflags[@]}" -fplugin-arg-g1wb-barrier=none scheme.c "$root/bench/no-collections.c" \
  -Wl,--wrap=g1wb_gc_init "${libs[@]}" -lm -o "$work/scheme.none"

cat <<'EOF'

TinyScheme runs `examples/tinyscheme/workloads.scm`, with the same edits for both collectors. The barriers'
share is of the instructions outside the collector, by callgrind, against a build that has none and never
collects. It is counted at the size in brackets, and rests on the `inline` that the edits give to four functions.

| program | heap | time, s | resident, MiB | barriers |
|---|---|---|---|---:|
EOF
while read -r name size small_size; do
  echo "(display ($name $size))" >large.scm
  echo "(display ($name $small_size))" >small.scm
  compare scheme "$root/examples/tinyscheme/workloads.scm" large.scm
  with=$(mutator_instructions "$work/scheme.g1wb" "$root/examples/tinyscheme/workloads.scm" small.scm)
  without=$(mutator_instructions "$work/scheme.none" "$root/examples/tinyscheme/workloads.scm" small.scm)
  echo "| $name $size ($small_size) | defaults | $(cell 1 %.2f) | $(cell 2 %.0f) |" \
    "$(ratio $((100 * (with - without))) "$with" %.1f%%) |"
  heap=$(equal_heap)
  GC_INITIAL_HEAP_SIZE=${heap}M compare scheme "$root/examples/tinyscheme/workloads.scm" large.scm
  echo "| | $heap MiB | $(cell 1 %.2f) | $(cell 2 %.0f) | |"
done <<'EOF'
calls 27 21
trees 16 13
table 40000 5000
sorting 20000 2000
EOF

# scheme_size ARGUMENT: the bytes of its code, with that argument for the plugin.
scheme_size() {
  gcc -O2 -w "${cflags[@]}" "-fplugin-arg-g1wb-$1" -c scheme.c
  code_size scheme.o
}
bare=$(scheme_size barrier=none)
echo
echo "With both barriers, TinyScheme has $(ratio "$(scheme_size tune=fast)" "$bare") times the code, and" \
  "$(ratio "$(scheme_size tune=default)" "$bare") times with \`tune=default\`."
