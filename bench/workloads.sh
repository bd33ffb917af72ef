#!/bin/bash
# SPDX-License-Identifier: MIT
# What barriers cost the collector's workloads.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

variants=(none expert card plugin fast) # not "fenced", which needs a mark for young cards
declare -A size_of=([binary-trees]=15 [splay-tree]=20000)
timed_keys=100000 timed_runs=9
workloads=$root/examples/workloads
collector=(-fplugin-arg-g1wb-satb=on -lg1wb-gc)

instructions() {
  mutator_instructions "$work/$1-$2" "${size_of[$1]}" 256
}

splay_seconds() {
  local start=$EPOCHREALTIME
  "$work/splay-tree-$1" $timed_keys 256 >/dev/null
  awk -v a="$start" -v b="$EPOCHREALTIME" 'BEGIN { print b - a }'
}

cat <<'EOF'
## Barriers in the collector's workloads

`bench/workloads.sh`, on x86-64 at -O2, with regions of 1 MiB and the pre-write barrier. "Macro" is a whole barrier
in inline C at every store but a constructor's; an expert could drop some of its checks. Instructions are those outside the
collector, by callgrind.

| workload | barrier | mutator instructions | bytes of code |
|---|---|---:|---:|
EOF
for workload in binary-trees splay-tree; do
  for variant in "${variants[@]}"; do
    read -ra flags <<<"-O2 -fno-pie ${flags_of[$variant]} -fplugin-arg-g1wb-satb=on"
    [[ ${flags_of[$variant]} != -DHAND* ]] ||
      flags+=(-fplugin-arg-g1wb-barrier=hook -DAS_HOOKS -include "$root/bench/hand-barriers.h")
    cc_for x86-64 "${flags[@]}" -c "$workloads/$workload.c" -o "$work/$workload-$variant.o"
    [[ $variant != none ]] || flags+=("$root/bench/no-collections.c" '-Wl,--wrap=g1wb_gc_init')
    cc_for x86-64 "${flags[@]}" "$work/$workload-$variant.o" "${hand_support[@]}" "${collector[@]}" \
      -o "$work/$workload-$variant"
  done
  base=$(instructions $workload none)
  for variant in "${variants[@]}"; do
    shown=$base
    if [[ $variant != none ]]; then
      count=$(instructions $workload "$variant")
      shown=$(ratio $((100 * (count - base))) "$base" %+.1f%%)
    fi
    echo "| $workload | ${variant/expert/macro} | $shown | $(code_size "$work/$workload-$variant.o") |"
  done
done

for _ in $(seq $timed_runs); do
  echo "$(splay_seconds expert) $(splay_seconds plugin) $(splay_seconds fast)"
done >"$work/times"
cat <<EOF

With $timed_keys keys, the whole splay tree program takes $(awk '{ print $2 / $1 }' "$work/times" | median_and_spread %.2f) of the macro's time by
default. With \`tune=fast\` it takes $(awk '{ print $3 / $2 }' "$work/times" | median_and_spread %.2f) of the default's. Those are the median and range of $timed_runs runs.
EOF

# Under step-lines=on, cachegrind takes each step of the barrier for a source file.
cc_for x86-64 -O2 -g -fno-pie -static -fplugin-arg-g1wb-step-lines=on "$workloads/splay-tree.c" "${collector[@]}" \
  -o "$work/steps"
valgrind -q --tool=cachegrind --cache-sim=no --cachegrind-out-file="$work/steps.out" "$work/steps" \
  "${size_of[splay-tree]}" >/dev/null 2>&1
cat <<'EOF'

Where the splay tree's share goes by default. Its inner loop does little but rotate old nodes.

| step | share of the instructions with no barrier |
|---|---:|
EOF
awk -v base="$base" -v rest=$(($(instructions splay-tree plugin) - base)) '/^f[lie]=/ { step = match($0, /<g1wb: [^>]*>/) ? substr($0, RSTART + 7, RLENGTH - 8) : "" }
  /^[0-9]/ && step != "" { count[step] += $2; rest -= $2 }
  END { count["computing addresses, and moving registers"] = rest
        for (step in count) printf "| %s | %.1f%% |\n", step, 100 * count[step] / base }' "$work/steps.out" | sort
