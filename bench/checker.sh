#!/bin/bash
# SPDX-License-Identifier: MIT
# What the checker finds when barriers are deleted, and what it costs. These deletions give no finding:
#
#   Lua 5.4.4    lparser.c:750, 1955          each covers for the other; in a nested function the owner is new
#                lparser.c:1934               the value is _ENV, which is never collected
#   Lua 5.3.6    lparser.c:547, 1620, 1639, lundump.c:281          the owner is new, or the value is _ENV
#   mruby 3.1.0  class.c:388, 1378, 2250, vm.c:2893                the owner is new, or another barrier follows
#                array.c:161, 652, proc.c:382                      not reached with a value that is new to the owner
#                vm.c:1133                                         needed, but not reached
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

One that it misses is needed: mruby's for a fiber that `mrb_vm_run` leaves, which the script does not reach. Each other miss guards a store to a
new object, or of a value that is never collected or was held already; or is covered by another barrier, is not compiled, or is not reached.
The same scripts find 35 of 39 in Lua 5.5.0, 36 of 40 in mruby 3.4.0, and 40 of 53 in mruby 4.0.0, where half the misses are in `Set`.

These were run by hand, unedited and with their own tests. Each finding has lost a value in a plain build, or has been mended since, but for the two in brackets.

| program | findings |
|---|---|
| Lua 5.3.6, 5.4.0, 5.4.2, 5.4.6, 5.4.8 and 5.5.0 | none |
| mruby 3.1.0 | `Hash#replace`, and `Hash#[]=` for the 17th entry if a key's `hash` raises |
| mruby 4.0.0 | `Hash#replace`; with a script of ours, `Binding#local_variable_set` for an outer variable; (`SystemCallError#initialize`; a merge of hashes that raises) |
| json 2.21.1, and the heads of stringio and strscan, on Ruby 3.1 to 4.0 | none |
| json 2.9.1 | `JSON::State#configure`, which its pull request 826 mended |
| Ruby 3.1.2's date | with a script of ours, `Date#initialize_copy` for a year beyond a fixnum |
| data.table 1.17.0, xts 0.14.1 and jsonlite 1.8.4 on R 4.2; rlang 1.3.0 and vctrs 0.7.3 on R 4.6 | none |
| collapse 2.1.0 on R 4.2 | 16 stores: 13 of new columns into a list, which lose under `gctorture`, and 3 of strings in place |

Lua's own suite takes 2.0 times the processor time on 5.4.8 and 2.2 times on 5.5.0, and as much more memory: medians of five runs at -O2.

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
