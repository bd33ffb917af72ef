#!/bin/bash
# SPDX-License-Identifier: MIT
# What the barriers of untyped copies cost a real interpreter.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

rm -rf "$work/src"
cp -r "$("$root/testsuite/support/debian-source" lua5.4)/src" "$work"
rm "$work/src/luac.c"
echo '#define DEB_HOST_MULTIARCH ""' >"$work/src/lua5.4-deb-multiarch.h" # Debian's build writes this
sed -i -Ef "$root/bench/lua-annotate.sed" "$work"/src/{lobject,lstate}.h

# Fixed seeds, and names of one length, so that each variant puts its objects at like addresses.
build() {
  "$(home_of x86-64)/bin/g1wb-gcc" -O2 -w -static -DLUA_USE_POSIX -include g1wb/annotations.h '-Dluai_makeseed(L)=1' \
    '-Dl_randomizePivot()=1' "${@:2}" "$work"/src/*.c "$root/testsuite/support/malloc-heap.c" -lm -o "$work/$1"
}
build nil -fplugin-arg-g1wb-barrier=none &
build off -fplugin-arg-g1wb-untyped-copies=off
build all
wait $!

cat <<'END'
## Lua

`bench/lua.sh`: Debian's Lua 5.4 with each member that points to a collected object annotated, on
x86-64 at -O2. All of `malloc`'s memory is one old heap, whose cards are refined as they come.
Instructions are the whole program's, by callgrind.

| workload | with no barrier | barriers add, `untyped-copies=off` | untyped copies add to that |
|---|---:|---:|---:|
END
declare -A count sum
row() {
  echo "| $1 | $2 | $(ratio $((100 * ($3 - $2))) "$2" %+.1f%%) | $(ratio $((100 * ($4 - $3))) "$3" %+.2f%%) |"
}
for workload in trees tables text compiler concatenation; do
  for variant in nil off all; do
    count[$variant]=$(counted_instructions "$work/$variant" "$root/bench/lua-workloads.lua" $workload)
    sum[$variant]=$((${sum[$variant]:-0} + count[$variant]))
  done
  row $workload "${count[nil]}" "${count[off]}" "${count[all]}"
done
row '**all**' "${sum[nil]}" "${sum[off]}" "${sum[all]}"
