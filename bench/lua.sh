#!/bin/bash
# SPDX-License-Identifier: MIT
# What barriers cost a real interpreter.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

rm -rf "$work/src"
cp -r "$("$root/testsuite/support/debian-source" lua5.4)/src" "$work"
rm "$work/src/luac.c"
echo '#define DEB_HOST_MULTIARCH ""' >"$work/src/lua5.4-deb-multiarch.h" # Debian's build writes this
workloads=(calls trees tables text compiler concatenation)

# build NAME FLAG...: with fixed seeds, and names of one length, so that each variant puts its objects
# at like addresses.
build() {
  local cc=("$(home_of x86-64)/bin/g1wb-gcc" -O2 -w "${@:2}")
  "${cc[@]}" -DLUA_USE_POSIX -include g1wb/annotations.h '-Dluai_makeseed(L)=1' '-Dl_randomizePivot()=1' \
    -r "$work"/src/*.c -o "$work/$1.o"
  "${cc[@]}" -static "$work/$1.o" "$root/testsuite/support/malloc-heap.c" -lm -o "$work/$1"
}

# measure NAME FLAG...: writes the instructions of each workload, their sum, and the bytes of code.
measure() {
  local workload count sum=0
  build "$@"
  for workload in "${workloads[@]}"; do
    count=$(counted_instructions "$work/$1" "$root/bench/lua-workloads.lua" "$workload")
    sum=$((sum + count))
    echo "$count"
  done >"$work/$1.counts"
  printf '%s\n' $sum "$(code_size "$work/$1.o")" >>"$work/$1.counts"
}

argument=-fplugin-arg-g1wb
measure tag $argument-tag=all &
measure fst $argument-tag=all $argument-tune=fast
wait $!
sed -i -Ef "$root/bench/lua-annotate.sed" "$work"/src/{lobject,lstate}.h
measure nil $argument-barrier=none &
measure all
wait $!
measure off $argument-untyped-copies=off

cat <<'END'
## Lua

`bench/lua.sh`: Debian's Lua 5.4, on x86-64 at -O2. "Annotated" has `G1WB_REF` on each member that points to a collected
object, and the last column says how much of that is for untyped copies. All of `malloc`'s memory is one old heap, whose
cards are refined as they come. Instructions are the whole program's, by callgrind.

| workload | with no barrier | `tag=all` adds | with `tune=fast` | annotated | its untyped copies |
|---|---:|---:|---:|---:|---:|
END
printf '%s\n' "${workloads[@]}" '**all instructions**' '**bytes of code**' |
  paste - "$work"/{nil,tag,fst,all,off}.counts | awk -F'\t' '
    function added(with, without) { return 100 * (with - without) / without }
    { printf "| %s | %d | %+.1f%% | %+.1f%% | %+.1f%% | %+.2f%% |\n", $1, $2, added($3, $2), added($4, $2), added($5, $2), added($5, $6) }'
