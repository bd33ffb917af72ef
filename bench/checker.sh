#!/bin/bash
# SPDX-License-Identifier: MIT
# What the checker finds when barriers are deleted, and what it costs. These deletions give no finding:
#
#   Lua 5.4.4    lparser.c:750, 1955          each covers for the other; in a nested function the owner is new
#                lparser.c:1934               the value is _ENV, which is never collected
#   Lua 5.3.6    lparser.c:547, 1620, 1639, lundump.c:281          the owner is new, or the value is _ENV
#   mruby 3.1.0  class.c:388, 1378, 2250, vm.c:2893                the owner is new, or another barrier follows
#                array.c:161, 652, proc.c:382                      not reached with a value that is new to the owner
#                vm.c:1133, fiber.c:120, 170                       needed: a fiber's stack is taken for a root
#   ext/monitor  monitor.c:39, 109, 134                            the value is nil
#   ext/date     date_core.c:331, 355, 358, 388, 420               not compiled
#                405, 431, 4836, 4845, 4846, 4871, 4872            the owner is new
#                408, 8893, 1142, 1238                             the value is a fixnum, or the one that the slot held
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
finding with a frame in the barrier's file.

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

Three that it misses are needed: those for a fiber's stack in mruby. Each other miss guards a store to a new object, or of a value that is
never collected or was held already; or is covered by another barrier, is not compiled, or in three cases in mruby is not reached.

In unedited programs it has found missing barriers in mruby 3.1.0's `Hash#replace`, and its `Hash#[]=` for the 17th entry if a key's `hash`
raises; in `JSON::State#configure` before json's pull request 826; and in Ruby 3.1.2's `Date#initialize_copy`, for a year beyond a fixnum.
Scripts in `testsuite/check/Inputs` lose a value through those of mruby and Ruby. By hand, Lua 5.3.6, 5.4.4 and 5.4.8, json 2.21.1 and
msgpack 1.8.3 had no finding under their own tests, and Lua 5.4.4's suite took 2.6 times the processor time and 2.1 times the memory.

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
