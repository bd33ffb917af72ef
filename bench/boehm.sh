#!/bin/bash
# SPDX-License-Identifier: MIT
# One allocation-heavy program on libgc: with barriers, with mprotect, and not incremental.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

rounds=5
read -ra boehm <<<"$(PKG_CONFIG_PATH=$(home_of x86-64)/pkgconfig pkg-config --cflags --libs g1wb-boehm)"
gcc -O2 -Wall -Wextra -Werror "$root/bench/boehm.c" "${boehm[@]}" -o "$work/barriers"
gcc -O2 -Wall -Wextra -Werror "$root/bench/boehm.c" -lgc -o "$work/plain"

# One thread, so that its processor time is all there is.
export GC_MARKERS=1
# Where the kernel has soft-dirty bits, libgc would choose those over mprotect.
export GC_USE_GETWRITEWATCH=0

# The workload names the mechanism that it found in use, and each mode takes only its own lines.
measure() {
  for ((round = 0; round < rounds; round++)); do
    "$work/barriers"
    GC_ENABLE_INCREMENTAL=1 "$work/plain"
    "$work/plain"
  done >"$work/runs"
}

column() {
  awk -v mechanism="$1" -v column="$2" '$5 == mechanism { print $column }' "$work/runs"
}

row() {
  if (($(column "$2" 1 | wc -l) != rounds)); then
    echo "boehm.sh: libgc did not run in the mode '$1'; see $work/runs" >&2
    exit 1
  fi
  echo "| $1 | $(column "$2" 1 | median_and_spread %.2f) |" \
    "$(paste <(column "$2" 1) <(column manual 1) | awk '{ print $1 / $2 }' | median_and_spread %.2f) |" \
    "$(column "$2" 2 | median_and_spread %.0f) | $(column "$2" 3 | median_and_spread %.0f) |" \
    "$(column "$2" 4 | median_and_spread %.0f) |"
}

cat <<EOF
## Boehm GC

bench/boehm.c keeps a million tree nodes alive, and replaces random trees while it makes short-lived
ones. It runs on libgc $(pkg-config --modversion bdw-gc) with one marker thread, and checks its
trees and which dirty-bit mechanism is in use. Times are processor time, the kernel's included. A
pause is the longest time that 64 steps of the program took. Figures are the median and the range of
$rounds rounds, each of which runs every mode; ratios are taken within a round.
EOF

table() {
  measure
  printf '\n%s\n\n' "$1"
  echo '| mode | total time, s | ratio to g1wb-boehm | longest pause, ms | heap, MB | collections |'
  echo '|---|---|---|---|---|---|'
  row g1wb-boehm manual
  row 'incremental, mprotect' mprotect
  row 'not incremental' none
}

table "With libgc's default heap growth:"
GC_FREE_SPACE_DIVISOR=20 table 'With GC_FREE_SPACE_DIVISOR=20, which keeps the heap small and collects more often:'
