#!/bin/bash
# SPDX-License-Identifier: MIT
# The plugin beside hand-written barriers, on store-heavy kernels.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

kernels=(young-tree random-stores relink copy fill search-tree hash-table sort)
counted_size=2048 timed_size=65536 timed_runs=7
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

declare -A added size
for target in "${targets[@]}"; do
  for variant in "${variants[@]}"; do
    read -ra flags <<<"-O2 -fno-pie -no-pie ${flags_of[$variant]}"
    cc_for "$target" "${flags[@]}" -c "$root/bench/kernels.c" -o "$work/$target-$variant.o"
    cc_for "$target" "${flags[@]}" "$work/$target-$variant.o" "$root/bench/kernels-main.c" \
      "${hand_support[@]}" -o "$work/$target-$variant"
    size[$target-$variant]=$(size -A "$work/$target-$variant.o" | awk '/^\.text/ { n += $2 } END { print n }')
  done
  for kernel in "${kernels[@]}"; do
    base=$(instructions "$target" none "$kernel")
    added[$target-none-$kernel]=$base
    for variant in "${variants[@]:1}"; do
      [[ $target == x86-64 || $variant == macro || $variant == plugin ]] || continue
      added[$target-$variant-$kernel]=$(($(instructions "$target" "$variant" "$kernel") - base))
    done
  done
done

share() {
  ratio "${added[$1-plugin-$2]}" "${added[$1-macro-$2]}"
}

cat <<EOF
## Kernels

\`bench/kernels.sh\`, at -O2 -fno-pie. "Macro" is the same barrier as careful inline C, "fenced" is JDK 8's
form, and "card" is an unconditional card mark after a heap check.

![Instructions that each barrier adds, as a share of the macro's](kernels.svg)

Instructions that the plugin adds, as a ratio to those that the macro adds, for $counted_size elements
(callgrind on x86-64, a qemu trace elsewhere):

| kernel |$(printf ' %s |' "${targets[@]}")
|---|$(printf -- '---:|%.0s' "${targets[@]}")
EOF
for kernel in "${kernels[@]}"; do
  echo "| $kernel |$(for target in "${targets[@]}"; do printf ' %s |' "$(share "$target" "$kernel")"; done)"
done | awk -F'|' '{ print; for (i = 3; i < NF; i++) sum[i] += $i }
  END { printf "| **mean** |"; for (i = 3; i < NF; i++) printf " **%.2f** |", sum[i] / NR; print "" }'

cat <<EOF

Instructions on x86-64: all of them with no barrier, and those that each barrier adds.

| kernel | none | macro | fenced | card | plugin |
|---|---:|---:|---:|---:|---:|
EOF
for kernel in "${kernels[@]}"; do
  echo "| $kernel |$(for variant in "${variants[@]}"; do printf ' %s |' "${added[x86-64-$variant-$kernel]}"; done)"
done | tee "$work/instructions"
awk -F'|' -f "$root/bench/chart.awk" "$work/instructions" >"$work/../kernels.svg"

cat <<EOF

Time on x86-64 as a ratio to no barrier, for $timed_size elements: the median of $timed_runs runs, with the lowest
and highest. A run times each variant in turn, and takes its best of 20 rounds.

| kernel | macro | fenced | card | plugin |
|---|---|---|---|---|
EOF
for kernel in "${kernels[@]}"; do
  rm -f "$work"/time-*
  for _ in $(seq $timed_runs); do
    base=$("$work/x86-64-none" "$kernel" $timed_size 20)
    for variant in "${variants[@]:1}"; do
      time=$("$work/x86-64-$variant" "$kernel" $timed_size 20)
      ratio "$time" "$base" >>"$work/time-$variant"
    done
  done
  echo "| $kernel |$(for variant in "${variants[@]:1}"; do printf ' %s |' "$(median_and_spread %.2f <"$work/time-$variant")"; done)"
done

cat <<EOF

Bytes of code for all the kernels:

| target | none | macro | fenced | card | plugin |
|---|---:|---:|---:|---:|---:|
EOF
for target in "${targets[@]}"; do
  echo "| $target |$(for variant in "${variants[@]}"; do printf ' %s |' "${size[$target-$variant]}"; done)"
done
