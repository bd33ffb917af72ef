#!/bin/bash
# SPDX-License-Identifier: MIT
# What the checker finds when barriers are deleted, and what it costs.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

tools=$root/testsuite/check
inputs=$tools/Inputs
cc=$(home_of x86-64)/bin/g1wb-gcc

# deletions TITLE FOLDER COMMAND...
deletions() {
  "$tools/delete-each" "$2/places" "${@:3}" >"$2/results" 2>/dev/null
  echo "| $1 | $(wc -l <"$2/results") | $(grep -c found "$2/results") |"
}

cat <<'END'
## The checker

`bench/checker.sh` deletes each call of a barrier in turn, in Debian's sources. A deletion counts if it gives a new
finding with a frame in the barrier's file. [Checking](checking.md#what-it-finds) explains each miss.

| program, and what runs | barriers | found |
|---|---:|---:|
END
for version in 5.4 5.3; do
  DELETABLE=1 "$tools/build-lua" lua$version "$work/lua" "$cc" --check-barriers=lua
  deletions "Lua $version, a script of ours" "$work/lua" "$work/lua/lua" "$inputs/barriers.lua"
done
DELETABLE=1 "$tools/build-mruby" "$work/mruby" "$cc" --check-barriers=mruby
deletions 'mruby, a script of ours' "$work/mruby" "$work/mruby/bin/mruby" "$inputs/barriers.rb"
for name in monitor date; do
  DELETABLE=1 "$tools/build-extension" $name "$work/$name" "$cc" --check-barriers=ruby
  deletions "ext/$name, its own tests" "$work/$name" "$work/$name/test"
done
deletions 'ext/date, a script of ours' "$work/date" ruby -I"$work/date"{,/lib} "$inputs/extensions.rb"

"$tools/build-lua" lua5.4 "$work/checked" "$cc" --check-barriers=lua
"$tools/build-lua" lua5.4 "$work/plain" gcc

# measure BUILD ARGUMENT...: "INSTRUCTIONS RESIDENT-KIB". In valgrind's usual low heap, numbers would
# look like addresses, which costs the checker more.
measure() {
  /usr/bin/time -o "$work/time" -f %M "$work/$1/lua" "${@:2}" >/dev/null
  echo "$(counted_instructions --aspace-minaddr=0x200000000 "$work/$1/lua" "${@:2}") $(<"$work/time")"
}

cat <<'END'

The cost on Lua 5.4 at -O2, as a ratio to a plain build. Instructions are by callgrind. `container` fills one table with
that many new keys and values.

| workload | instructions, in millions | ratio | resident, ratio |
|---|---:|---:|---:|
END
for workload in trees tables text compiler concatenation 'container 10000' 'container 100000'; do
  read -ra words <<<"$workload"
  read -r plain plain_size < <(measure plain "$root/bench/lua-workloads.lua" "${words[@]}")
  read -r checked checked_size < <(measure checked "$root/bench/lua-workloads.lua" "${words[@]}")
  echo "| $workload | $((checked / 1000000)) | $(ratio "$checked" "$plain" %.1f) |" \
    "$(ratio "$checked_size" "$plain_size" %.1f) |"
done
