# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# Sourced by each benchmark. One prints its section of figures.md, and works in $work.
set -euo pipefail
export LC_ALL=C

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
prefix=${G1WB_PREFIX:-$root/build/stage}
work=$root/build/bench/$(basename "$0" .sh)
mkdir -p "$work"

# shellcheck disable=SC2034 # for the benchmarks
targets=(x86-64 i386 sparc64 sparc32)
declare -A compiler_of=([x86-64]=gcc [i386]=i686-linux-gnu-gcc [sparc64]=sparc64-linux-gnu-gcc
  [sparc32]='sparc64-linux-gnu-gcc -m32')
declare -A emulator_of=([x86-64]=qemu-x86_64 [i386]=qemu-i386 [sparc64]=qemu-sparc64
  [sparc32]=qemu-sparc32plus)

# home_of TARGET: the folder with its wrapper, libraries and .pc files.
home_of() {
  local cc=${compiler_of[$1]} bits=32
  [[ $1 != *64 ]] || bits=64
  echo "$prefix/lib/g1wb/$($cc -dumpmachine)-$($cc -dumpfullversion)/$bits"
}

# cc_for TARGET ARGUMENT...: its compiler with the plugin.
cc_for() {
  "$(home_of "$1")/bin/g1wb-gcc" -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -pthread -iquote "$root/runtime" "${@:2}"
}

# traced_instructions TARGET PROGRAM ARGUMENT...: "FUNCTION COUNT" for each function that it executes.
traced_instructions() {
  "${emulator_of[$1]}" -singlestep -d exec,nochain -D /dev/fd/3 "${@:2}" 3>&1 >/dev/null |
    awk '/^Trace/ { count[$5]++ } END { for (name in count) print name, count[name] }'
}

# counted_instructions [CALLGRIND-OPTION...] PROGRAM ARGUMENT...: how many it executes natively.
counted_instructions() {
  valgrind -q --tool=callgrind --callgrind-out-file="$work/callgrind.$BASHPID" "$@" >/dev/null
  awk '/^(summary|totals):/ { print $2; exit }' "$work/callgrind.$BASHPID"
  rm "$work/callgrind.$BASHPID"
}

# mutator_instructions PROGRAM ARGUMENT...: the same, without those of libg1wb-gc.
mutator_instructions() {
  counted_instructions --toggle-collect=g1wb_gc_{alloc_slowly_,collect,init} --collect-atstart=yes "$@"
}

# code_size OBJECT: the bytes of all its sections of code.
code_size() {
  size -A "$1" | awk '/^\.text/ { n += $2 } END { print n }'
}

# Reads numbers, and prints "MEDIAN (LOWEST to HIGHEST)" with the printf format $1.
median_and_spread() {
  sort -g | awk -v f="$1" '{ v[NR] = $1 } END { printf f " (" f " to " f ")\n", v[int((NR + 1) / 2)], v[1], v[NR] }'
}

ratio() {
  awk -v a="$1" -v b="$2" -v f="${3:-%.2f}" 'BEGIN { printf f "\n", a / b }'
}

# The barriers that are compared, and the flags that choose each.
# shellcheck disable=SC2034 # for the benchmarks
variants=(none expert fenced card plugin fast)
# shellcheck disable=SC2034
declare -A flags_of=([none]='-DNO_BARRIER -fplugin-arg-g1wb-barrier=none' [expert]=-DHAND_G1
  [fenced]=-DHAND_FENCED [card]=-DHAND_CARD [plugin]=-DPLUGIN [fast]=-fplugin-arg-g1wb-tune=fast)
# shellcheck disable=SC2034
hand_support=(-static "$root/bench/hand-barriers.c" '-Wl,--wrap=g1wb_init,--wrap=g1wb_set_young,--wrap=g1wb_drain')
