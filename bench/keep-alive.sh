#!/bin/bash
# SPDX-License-Identifier: MIT
# What it costs to keep objects visible on the stack.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

PKG_CONFIG_PATH=$(home_of x86-64)/pkgconfig
export PKG_CONFIG_PATH
read -ra cflags <<<"$(pkg-config --cflags g1wb-gc)"
read -ra libs <<<"$(pkg-config --libs g1wb-gc)"

# build NAME ARGUMENT...: the same source with each setting.
build() {
  local setting
  for setting in off calls on; do
    gcc -O2 "${cflags[@]}" -fplugin-arg-g1wb-keep-alive=$setting "${@:2}" "${libs[@]}" -o "$work/$1.$setting"
  done
}

# added COUNTER SETTING NAME ARGUMENT...
added() {
  local without
  without=$($1 "$work/$3.off" "${@:4}")
  ratio $((100 * ($($1 "$work/$3.$2" "${@:4}") - without))) "$without" %+.1f%%
}

# row TITLE NAME ARGUMENT...
row() {
  echo "| $1 | $(added mutator_instructions calls "${@:2}") | $(added mutator_instructions on "${@:2}") |" \
    "$(added counted_instructions on "${@:2}") |"
}

cat <<'END'
## Keeping objects alive

`bench/keep-alive.sh`, on libg1wb-gc, x86-64 and -O2. Each cell is what a setting adds to the instructions of
`keep-alive=off`, by callgrind. The mutator's are those outside the collector. `satb=on` brings `calls`; `gc=` and g1wb-boehm have `on`.

| program | `calls`, the mutator's | `on`, the mutator's | `on`, all instructions |
|---|---:|---:|---:|
END
while read -r name size; do
  build "$name" "$root/examples/workloads/$name.c"
  row "$name $size" "$name" "$size"
done <<'END'
binary-trees 15
cache 10
splay-tree 20000
END

rm -rf "$work/tinyscheme"
cp -r "$("$root/testsuite/support/debian-source" tinyscheme)" "$work/tinyscheme"
cd "$work/tinyscheme"
"$root/examples/tinyscheme/prepare" .
build scheme -w scheme.c -lm
for call in 'calls 21' 'trees 13' 'table 5000' 'sorting 2000'; do
  echo "(display ($call))" >call.scm
  row "TinyScheme, $call" scheme "$root/examples/tinyscheme/workloads.scm" call.scm
done
