#!/bin/bash
# SPDX-License-Identifier: MIT
# libg1wb-gc at its three levels beside libgc, on four workloads and on TinyScheme.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-5}
ways=(libgc plain typed traced)
scheme_programs=$root/examples/tinyscheme/workloads.scm

# build NAME WAY ARGUMENT...
build() {
  local cc=("$(home_of x86-64)/bin/g1wb-gcc" --gc=typed) libraries=()
  [[ $2 != plain ]] || cc[1]=--gc
  [[ $2 != libgc ]] || cc=(gcc -I"$root/bench/collector/libgc") libraries=(-lgc)
  "${cc[@]}" -O2 -pthread "-D${2^^}" "${@:3}" "${libraries[@]}" -o "$work/$1.$2"
}

# measure NAME ARGUMENT...: a line "WAY SECONDS MIB STALL" in $work/runs for each way and round.
measure() {
  local way round
  for ((round = 0; round < rounds; round++)); do
    for way in "${ways[@]}"; do
      /usr/bin/time -o "$work/time" -f '%e %M' "$work/$1.$way" "${@:2}" >"$work/output.$way"
      cmp <(cut -d' ' -f1 "$work/output.libgc") <(cut -d' ' -f1 "$work/output.$way") >&2
      echo "$way $(awk '{ print $1, $2 / 1024 }' "$work/time") $(awk '{ print $2 + 0 }' "$work/output.$way")"
    done
  done >"$work/runs"
}

# row TITLE WHAT COLUMN FORMAT: the median of each way, and its ratio to libgc's.
row() {
  local way median base
  printf '| %s | %s |' "$1" "$2"
  for way in "${ways[@]}"; do
    median=$(awk -v way="$way" -v n="$3" '$1 == way { print $n }' "$work/runs" | median_and_spread "$4")
    median=${median%% *}
    [[ $way != libgc ]] || { base=$median && printf ' %s |' "$median" && continue; }
    printf ' %s (%s) |' "$median" "$(ratio "$median" "$base")"
  done
  echo
}

cat <<EOF
## The collector

\`bench/collector.sh\` builds one source for libgc $(pkg-config --modversion bdw-gc) and for each level of libg1wb-gc, on x86-64 at -O2, with default
settings. Each cell is the median of $rounds rounds, and its ratio to libgc's. Time is wall time. A stall is the longest time that
the program sees between two readings of the clock. \`bench/collector/\` describes the workloads.

| workload | | libgc | plain | typed | traced |
|---|---|---:|---:|---:|---:|
EOF
while read -r name threads title; do
  for way in "${ways[@]}"; do
    build "$name" "$way" "$root/bench/collector/$name.c"
  done
  measure "$name" "$threads" 1
  row "$title" 'time, s' 2 %.2f
  row '' 'resident, MiB' 3 %.0f
  row '' 'stall, ms' 4 %.1f
done <<'EOF'
trees 1 trees
trees 2 trees, two threads
splay 1 a splay tree
cache 1 a cache
EOF

for way in "${ways[@]}"; do
  rm -rf "${work:?}/$way"
  cp -r "$("$root/testsuite/support/debian-source" tinyscheme)" "$work/$way"
  level=("--${way/libgc/plain}")
  [[ $way != traced ]] || level=()
  "$root/examples/tinyscheme/prepare" "${level[@]}" "$work/$way"
  build scheme "$way" -w "$work/$way/scheme.c" -lm
done
cd "$work/traced"
build bare traced -w -fplugin-arg-g1wb-barrier=none scheme.c "$root/bench/no-collections.c" -Wl,--wrap=g1wb_gc_init -lm

while read -r name size small_size; do
  echo "(display ($name $size))" >large.scm
  echo "(display ($name $small_size))" >small.scm
  measure scheme "$scheme_programs" large.scm
  row "TinyScheme, $name $size" 'time, s' 2 %.2f
  row '' 'resident, MiB' 3 %.0f
  with=$(mutator_instructions "$work/scheme.traced" "$scheme_programs" small.scm)
  without=$(mutator_instructions "$work/bare.traced" "$scheme_programs" small.scm)
  ratio $((100 * (with - without))) "$with" >&3
done 3>"$work/shares" <<'EOF'
calls 27 21
trees 16 13
table 40000 5000
sorting 20000 2000
EOF

cat <<EOF

TinyScheme runs \`examples/tinyscheme/workloads.scm\`, with the same edits for libgc as for plain C. When traced, its barriers
are $(median_and_spread %.1f%% <"$work/shares") of its instructions outside the collector, by callgrind on smaller runs of the four programs.
EOF

echo
build services typed "$root/bench/collector/services.c"
"$work/services.typed" "$work/heap.heapsnapshot"
rm "$work/heap.heapsnapshot"
