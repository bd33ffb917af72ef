#!/bin/bash
# SPDX-License-Identifier: MIT
# The plugin beside hand-written barriers, on store-heavy kernels.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

kernels=(young-tree random-stores relink copy fill search-tree hash-table sort)
counted_size=2048 timed_size=65536 timed_runs=7
# The others take a few microseconds, or wait for memory, and their times are noise.
timed_kernels=(relink sort)
read -ra targets <<<"${TARGETS:-${targets[*]}}"

# instructions TARGET VARIANT KERNEL: those of one round, with all that the kernel calls.
instructions() {
  local program=$work/$1-$2
  if [[ $1 == x86-64 ]]; then
    counted_instructions '--toggle-collect=kernel_*' "$program" "$3" $counted_size 1
  else
    "${emulator_of[$1]}" -singlestep -d exec,nochain -D /dev/fd/3 "$program" "$3" $counted_size 1 \
      3>&1 >/dev/null | awk '$5 == "measure_begin" { n = -1 } $5 == "measure_end" && !end { end = n }
                             { n++ } END { print end }'
  fi
}

# build TARGET VARIANT PROGRAM FLAG...
build() {
  read -ra flags <<<"-O2 -fno-pie -no-pie ${flags_of[$2]} ${*:4}"
  cc_for "$1" "${flags[@]}" -c "$root/bench/kernels.c" -o "$3.o"
  cc_for "$1" "${flags[@]}" "$3.o" "$root/bench/kernels-main.c" "${hand_support[@]}" -o "$3"
}

declare -A count size
for target in "${targets[@]}"; do
  for variant in "${variants[@]}"; do
    [[ $target == x86-64 || ($variant != fenced && $variant != card) ]] || continue
    build "$target" "$variant" "$work/$target-$variant"
    size[$target-$variant]=$(code_size "$work/$target-$variant.o")
    total=0
    for kernel in "${kernels[@]}"; do
      "${emulator_of[$target]}" "$work/$target-$variant" "$kernel" $counted_size 1 >/dev/null # it checks itself
      count[$target-$variant-$kernel]=$(instructions "$target" "$variant" "$kernel")
      total=$((total + count[$target-$variant-$kernel]))
    done
    count[$target-$variant-all]=$total
  done
done

# added TARGET VARIANT KERNEL
added() {
  echo $((count[$1-$2-$3] - count[$1-none-$3]))
}

# cells COMMAND ARGUMENT...: the cells of a row, from COMMAND with each argument in turn.
cells() {
  local argument
  for argument in "${@:2}"; do printf ' %s |' "$($1 "$argument")"; done
}

cat <<EOF
## Kernels

\`bench/kernels.sh\`, at -O2 -fno-pie, for $counted_size elements, counted by callgrind on x86-64 and by qemu elsewhere.

"Expert" is the same barrier in inline C, with the same table, queue and stub. It has no heap check, no NULL check, and no
barrier in a constructor. Two nodes that are linked share one filter, and a copy, a fill or a sorted run has one range barrier.
"Fenced" adds JDK 8's fence to that, and "card" only marks the card. "Fast" is the plugin with \`tune=fast\`.

![Instructions with each barrier, as a ratio to the expert's](kernels.svg)

Instructions on x86-64: all of them with no barrier, and those that each barrier adds.

| kernel | none | expert | fenced | card | plugin | fast |
|---|---:|---:|---:|---:|---:|---:|
EOF
added_here() { added x86-64 "$1" "$kernel"; }
for kernel in "${kernels[@]}" all; do
  echo "| $kernel | ${count[x86-64-none-$kernel]} |$(cells added_here "${variants[@]:1}")"
done >"$work/instructions"
cat "$work/instructions"
awk -F'|' -f "$root/bench/chart.awk" "$work/instructions" >"$work/../kernels.svg"

cat <<EOF

The plugin's count divided by the expert's, by default/with \`tune=fast\`. A kernel's row compares all its instructions.

| |$(cells echo "${targets[@]}")
|---|$(printf -- '---:|%.0s' "${targets[@]}")
EOF
of_whole() { ratio "${count[$1-$2-$kernel]}" "${count[$1-expert-$kernel]}"; }
of_added() { ratio "$(added "$1" "$2" all)" "$(added "$1" expert all)"; }
of_size() { ratio "${size[$1-$2]}" "${size[$1-expert]}"; }

# both_tunings MEASURE: the cells of a row, for each target.
both_tunings() {
  local target
  for target in "${targets[@]}"; do printf ' %s/%s |' "$($1 "$target" plugin)" "$($1 "$target" fast)"; done
}
for kernel in "${kernels[@]}"; do
  echo "| $kernel |$(both_tunings of_whole)"
done
echo "| **added instructions, in all** |$(both_tunings of_added)"
echo "| **bytes of code** |$(both_tunings of_size)"

cat <<EOF

On x86-64 the kernels have ${size[x86-64-none]} bytes of code with no barrier, and ${size[x86-64-expert]} with the expert's.

Time there as a ratio to no barrier, for $timed_size elements and with -falign-loops=64: the best of $timed_runs runs of 20 rounds,
which take the variants in turn.

| kernel | expert | fenced | card | plugin | fast |
|---|---:|---:|---:|---:|---:|
EOF
for variant in "${variants[@]}"; do
  build x86-64 "$variant" "$work/timed-$variant" -falign-loops=64
done
best_time() { sort -g "$work/time-$1" | sed -n 1p; }
of_time() { ratio "$(best_time "$1")" "$(best_time none)"; }
for kernel in "${timed_kernels[@]}"; do
  rm -f "$work"/time-*
  for _ in $(seq $timed_runs); do
    for variant in "${variants[@]}"; do
      "$work/timed-$variant" "$kernel" $timed_size 20 >>"$work/time-$variant"
    done
  done
  echo "| $kernel |$(cells of_time "${variants[@]:1}")"
done
