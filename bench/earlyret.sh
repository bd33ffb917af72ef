#!/bin/bash
# SPDX-License-Identifier: MIT
# What checks for a forced return cost while they do not fire.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

# build TARGET annotated|off FLAG...
build() {
  cc_for "$1" -O2 -static "-fplugin-arg-g1wb-earlyret=$2" "${@:3}" "$root/bench/earlyret.c" -o "$work/$2"
}

declare -A count
cat <<'EOF'
## Forced early return

`bench/earlyret.sh`: instructions that checks add at -O2 while no thread has a request, from a qemu trace.

| target | code | a function's first check | each further check |
|---|---|---:|---:|
EOF
for target in "${targets[@]}"; do
  for model in -fno-pie -fPIC; do
    for mode in annotated off; do
      build "$target" $mode $model
      while read -r function instructions; do
        count[$mode-$function]=$instructions
      done < <(traced_instructions "$target" "$work/$mode")
    done
    first=$((count[annotated-one_check] - count[off-one_check]))
    echo "| $target | $model | $first | $((count[annotated-two_checks] - count[off-two_checks] - first)) |"
  done
done

# Such a small loop is at the mercy of its alignment, so each run lays the code out anew.
for padding in 0 4 8 12 16 20 24 28 32 40 48; do
  for mode in annotated off; do
    build x86-64 $mode -falign-functions=64 -fno-align-loops -fpatchable-function-entry=$padding,$padding
  done
  for _ in 1 2 3; do
    "$work/annotated" 50000000 >>"$work/with-$padding"
    "$work/off" 50000000 >>"$work/without-$padding"
  done
  ratio "$(sort -g "$work/with-$padding" | sed -n 1p)" "$(sort -g "$work/without-$padding" | sed -n 1p)" %.3f
  rm "$work"/with{,out}-$padding
done >"$work/ratios"

cat <<EOF

An interpreter loop on x86-64 that makes one indirect call of a few instructions in each step executes
$(ratio "$(counted_instructions --toggle-collect=interpret "$work/annotated" 80000)" \
  "$(counted_instructions --toggle-collect=interpret "$work/off" 80000)") times the instructions with checks, and takes $(median_and_spread %.3f <"$work/ratios") times
as long (the median and range over 11 code layouts, each the best of 3 runs).
EOF

ruby=$("$root/testsuite/support/debian-source" ruby3.1/bookworm)
(cd "$ruby" && ruby tool/gen_dummy_probes.rb probes.d) >"$work/probes.h"

# ruby_size all|off
ruby_size() {
  "$(home_of x86-64)/bin/g1wb-gcc" -O2 -w "-fplugin-arg-g1wb-earlyret=$1" -DRUBY_EXPORT "-I$work" \
    "-I$(ruby -e 'print RbConfig::CONFIG["rubyarchhdrdir"]')" "-I$ruby"{/include,,/enc/unicode/13.0.0} \
    -r "$ruby"/{array,hash,numeric,re,string}.c -o "$work/ruby-$1.o"
  code_size "$work/ruby-$1.o"
}
ruby_size off >"$work/ruby-off" &
with_checks=$(ruby_size all)
wait $!

cat <<EOF

With \`earlyret=all\`, five of CRuby's files (array, hash, numeric, re and string) have $(ratio "$with_checks" "$(<"$work/ruby-off")") times
the code, on x86-64 at -O2.
EOF
