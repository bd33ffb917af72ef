#!/bin/bash
# SPDX-License-Identifier: MIT
# mruby with its barriers deleted and inserted again, against stock mruby.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

KEEP_BARRIERS=1 CC=gcc "$root/testsuite/hooks/build-mruby" "$work/stock"
CC="$(home_of x86-64)/bin/g1wb-gcc --insert-barriers=mruby" "$root/testsuite/hooks/build-mruby" "$work/inserted"

# count BUILD ARGUMENT...: writes its instructions to $work/BUILD.count. Cachegrind is several times
# as fast as callgrind. If it chased branches, it would count some that were not taken.
count() {
  valgrind -q --tool=cachegrind --cache-sim=no --vex-guest-chase=no \
    --cachegrind-out-file="$work/$1.out" "$work/$1/bin/mruby" "${@:2}" >/dev/null 2>"$work/$1.log"
  awk '/^summary:/ { print $2 }' "$work/$1.out" >"$work/$1.count"
}

# row TITLE ARGUMENT...
row() {
  count stock "${@:2}" &
  count inserted "${@:2}"
  wait $!
  echo "| $1 | $(($(<"$work/stock.count") / 1000000)) |" \
    "$(ratio "$(<"$work/inserted.count")" "$(<"$work/stock.count")" %.4f) |"
}

cat <<'END'
## mruby with its barriers inserted

`bench/mruby.sh` builds Debian's mruby twice, with its own flags: stock, and with `--insert-barriers=mruby` after its
hand-written barriers are deleted. Instructions are by cachegrind. The `bm_` scripts are mruby's own, at their full size.
The others are in `bench/mruby-workloads.rb`.
With `MRUBY_SOURCE` set to mruby 4.0.0, its own six scripts have ratios from 0.998 to 1.017, and `globals` has 1.086.

| script | stock, in millions of instructions | inserted, as a ratio |
|---|---:|---:|
END
for script in "$work"/stock/benchmark/bm_*.rb; do
  row "$(basename "$script" .rb)" "$script"
done
for workload in containers copies globals; do
  row $workload "$root/bench/mruby-workloads.rb" $workload
done

# text_size BUILD: the code, with the constants and unwinding tables that go with it.
text_size() {
  size "$work/$1/bin/mruby" | awk 'NR == 2 { print $1 }'
}
echo
echo "The text of \`bin/mruby\` has $(text_size stock) bytes in stock, and" \
  "$(ratio "$(text_size inserted)" "$(text_size stock)" %.3f) of that with the barriers inserted."
