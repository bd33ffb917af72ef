#!/bin/bash
# SPDX-License-Identifier: MIT
# What one barrier costs, path by path.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

declare -A count

# measure NAME TARGET FLAG...: fills count[NAME-FUNCTION].
measure() {
  local function instructions
  cc_for "$2" -O2 -fno-pie -static "${@:3}" "$root/bench/barrier.c" -o "$work/program"
  traced_instructions "$2" "$work/program" >"$work/counts"
  while read -r function instructions; do
    count[$1-$function]=$instructions
  done <"$work/counts"
}

added() {
  printf ' %d |' $((count[$1-$2] - count[none-$2]))
}

cat <<'EOF'
## One barrier

`bench/barrier.sh`: instructions that the barrier adds to a function that is only `n->next = v`, at
-O2 -fno-pie, from a qemu trace. "First" and "second" say which member of its struct `next` is.

| target | member | same region | NULL | dirty card, `heap-check=off` | dirty card | clean card, enqueued | same region, `satb=on` |
|---|---|---:|---:|---:|---:|---:|---:|
EOF
members=(first second)
for target in "${targets[@]}"; do
  for offset in 0 1; do
    measure none "$target" -DOFFSET=$offset -fplugin-arg-g1wb-barrier=none
    measure on "$target" -DOFFSET=$offset
    measure off "$target" -DOFFSET=$offset -fplugin-arg-g1wb-heap-check=off
    measure satb "$target" -DOFFSET=$offset -fplugin-arg-g1wb-satb=on
    echo "| $target | ${members[offset]} |$(added on same_region)$(added on null_value)$(added off dirty_card)$(
      added on dirty_card)$(added on clean_card)$(added satb same_region)"
  done
done
