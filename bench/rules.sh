#!/bin/bash
# SPDX-License-Identifier: MIT
# Each removal rule beside elide=off, in the cases that it likes and in those that it does not.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

cases=('old same' 'old null' 'old other' 'young same' 'young null' 'young other')
for elide in on off; do
  cc_for x86-64 -O2 -falign-loops=64 -static -fplugin-arg-g1wb-elide=$elide \
    "$root/bench/rules.c" -o "$work/$elide"
done

instructions() { counted_instructions '--toggle-collect=rule_*' "$work/$1" "${@:2}" 1; }
best_time() { for _ in 1 2 3; do "$work/$1" "${@:2}" 300; done | sort -g | sed -n 1p; }

cat <<EOF
## Removal rules

\`bench/rules.sh\`, on x86-64 at -O2: all instructions/time of the code that a rule is for, as a ratio to \`elide=off\`. The
objects are old or young. Their values are from the same region, from there with every fourth NULL, or from another.

| |$(printf ' %s |' "${cases[@]/ /, }")
|---|$(printf -- '---:|%.0s' "${cases[@]}")
EOF
for rule in $("$work/on"); do
  printf '| %s |' "$rule"
  for one in "${cases[@]}"; do
    read -ra one <<<"$rule $one"
    printf ' %s/%s |' "$(ratio "$(instructions on "${one[@]}")" "$(instructions off "${one[@]}")")" \
      "$(ratio "$(best_time on "${one[@]}")" "$(best_time off "${one[@]}")")"
  done
  echo
done
