#!/bin/bash
# SPDX-License-Identifier: MIT
# Refinement, the barrier beside one with a fence, drains, and the race that membarrier closes.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

runs=5
race_rounds=200000
race_cards=8
without_membarrier=(-DWITHOUT_MEMBARRIER '-Wl,--wrap=syscall')

# build PROGRAM SOURCE FLAG...
build() {
  cc_for x86-64 -O2 -static "$root/bench/threads-$2.c" "${@:3}" -o "$work/$1"
}
build cards cards
build ours stores
build fenced stores -DFENCED "${without_membarrier[@]}"
build race race
build race-control race "${without_membarrier[@]}"

cat <<'END'
## Threads

On x86-64, with each thread kept to a processor of its own. Times and rates are medians, with the
lowest and the highest in brackets.

### Refinement

One `g1wb_refine` call takes this many cards, scattered over a 64 MiB heap, 101 times. Its visitor
only counts them. Another thread is running, so each `membarrier` has a processor to interrupt.

| cards waiting | million cards refined a second |
|---:|---:|
END
for cards in 256 8192 65536; do
  echo "| $cards | $("$work/cards" refine 64 $cards | awk -v n=$cards '{ print n / $1 }' | median_and_spread %.0f) |"
done

cat <<END

### Beside a barrier with a fence

Million stores a second, of a random old address into a random old slot, over $runs alternating runs.
The fenced barrier is written by hand with JDK 8's steps: region filter, NULL check, young test,
StoreLoad fence, card check and inline enqueue. It has no heap check; ours has. With refinement, a
mutator refines whenever more than 4,096 cards wait: ours then pays for \`membarrier\`, and the fenced
one only for an ordinary fence. Without it, the cards soon stay dirty.

| heap | refinement | mutators | g1wb | fenced | ratio |
|---:|---|---:|---:|---:|---:|
END
for mib in 4 64; do
  for refinement in no yes; do
    for mutators in 1 2; do
      rm -f "$work"/{ours,fenced}.rates
      for ((run = 0; run < runs; run++)); do
        for barrier in ours fenced; do
          "$work/$barrier" $mutators $mib $refinement >>"$work/$barrier.rates"
        done
      done
      ours=$(median_and_spread %.1f <"$work/ours.rates")
      fenced=$(median_and_spread %.1f <"$work/fenced.rates")
      echo "| $mib MiB | $refinement | $mutators | $ours | $fenced | $(ratio "${ours%% *}" "${fenced%% *}") |"
    done
  done
done

cat <<'END'

### Drain time and heap size

Microseconds for one `g1wb_drain` of cards scattered over the whole heap, 101 times. The larger heap
has 256 times the cards, and a table of 32 MiB, which costs cache and TLB misses.

| cards logged | 64 MiB heap | 16 GiB heap |
|---:|---:|---:|
END
for cards in 100 1000 10000; do
  small=$("$work/cards" drain 64 $cards | median_and_spread %.1f)
  large=$("$work/cards" drain 16384 $cards | median_and_spread %.1f)
  echo "| $cards | $small | $large |"
done

cat <<END

### A store against the cleaning of its card

In each of $race_rounds rounds one thread stores to $race_cards dirty cards while another refines them. A delay
steers the stores to the moment at which the cards turn clean. A store is lost if neither that
refinement nor the following drain sees it. The control links the same runtime with \`membarrier\`
replaced by an ordinary fence; how many it loses depends on luck, and on having two processors.

| the refiner uses | result |
|---|---|
END
with=$("$work/race" $race_rounds $race_cards)
without=$("$work/race-control" $race_rounds $race_cards) || (($? == 1))
echo "| \`membarrier\` | $with |"
echo "| an ordinary fence | $without |"
