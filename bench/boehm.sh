#!/bin/bash
# SPDX-License-Identifier: MIT
# Programs on libgc: plain, incremental with barriers, and incremental with mprotect.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

rounds=7
PKG_CONFIG_PATH=$(home_of x86-64)/pkgconfig
export PKG_CONFIG_PATH
cd "$work"
library=(gcc -O2 -Wall -Wextra -Werror -D_GNU_SOURCE -shared -fPIC)
# With barriers, or g1wb-boehm would take it for code that allocates unseen.
pkg-config --cflags g1wb-boehm | xargs "${library[@]}" "$root/bench/boehm-probe.c" -lgc -o probe.so
"${library[@]}" "$root/runtime/boehm/pauses.c" -Wl,-init,g1wb_boehm_shorten_pauses -lgc -o same-limits.so

# build FOLDER PACKAGE: both programs, with the flags of that package.
build() {
  local cflags libs
  cflags="-O2 $(pkg-config --cflags "$2")" libs=$(pkg-config --libs "$2")
  rm -rf "$1"
  cp -r "$("$root/testsuite/support/debian-source" w3m --tar-only)" "$1"
  xargs gcc -Wall -Wextra -Werror "$root/bench/boehm.c" -o "$1/trees" <<<"$cflags $libs"
  (cd "$1" && ./configure CFLAGS="$cflags" LIBS="$libs" --disable-{image,nls,mouse} --without-ssl && make w3m) &>"$1.log"
}
build plain bdw-gc &
build barriers g1wb-boehm
wait $!

awk 'BEGIN {
  for (section = 0; section < 6000; section++) {
    printf "<h2>Section %d</h2><p>Some <b>bold</b> text, and <a href=\"#s%d\">a link</a>.</p><table border=1>\n", section, section
    for (row = 0; row < 8; row++)
      printf "<tr><td>%d<td><i>row %d</i><td><ul><li>one<li>two</ul>\n", section * row, row
    print "</table>"
  }
}' >page.html

# One thread, so that its processor time is all there is.
export GC_MARKERS=1
# Where the kernel has soft-dirty bits, libgc would choose those over mprotect.
export GC_USE_GETWRITEWATCH=0

# measure MECHANISM PROGRAM ARGUMENT...: prints "SECONDS LONGEST-PAUSE HEAP". The time is from a run
# with no probe.
measure() {
  local folder=plain preload='' settings=() pause heap mechanism
  [[ $1 != manual ]] || folder=barriers
  [[ $1 != mprotect ]] || preload=./same-limits.so settings=(GC_ENABLE_INCREMENTAL=1)
  /usr/bin/time -o time -f '%U %S' env "${settings[@]}" LD_PRELOAD="$preload" "$folder/$2" "${@:3}" >"output-$1"
  read -r _ pause heap mechanism < <(env "${settings[@]}" LD_PRELOAD="./probe.so $preload" "$folder/$2" "${@:3}" \
    2>&1 >/dev/null | grep ^probe:)
  if [[ $mechanism != "$1" ]]; then
    echo "boehm.sh: libgc ran $2 in the mode '$mechanism', and not in '$1'" >&2
    exit 1
  fi
  cmp output-none "output-$1" >&2
  echo "$(awk '{ print $1 + $2 }' time) $pause $heap"
}

median() {
  awk "{ print \$$2 }" "runs-$1" | median_and_spread "$3" | cut -d' ' -f1
}

# against_plain MECHANISM COLUMN
against_plain() {
  paste "runs-$1" runs-none | awk -v n="$2" '{ print $n / $(n + 3) }' | median_and_spread %.2f
}

# rows TITLE PROGRAM ARGUMENT...
rows() {
  local mechanism
  rm -f runs-*
  for ((round = 0; round < rounds; round++)); do
    for mechanism in none manual mprotect; do
      measure $mechanism "${@:2}" >>runs-$mechanism
    done
  done
  echo "| $1 | plain | $(median none 1 %.2f) s | $(median none 2 %.0f) ms | $(median none 3 %.0f) MB |"
  for mechanism in manual mprotect; do
    echo "| | ${mechanism/manual/g1wb-boehm} | $(against_plain $mechanism 1) | $(against_plain $mechanism 2) |" \
      "$(against_plain $mechanism 3) |"
  done
}

cat <<END
## Boehm GC

\`bench/boehm.sh\`, on libgc $(pkg-config --modversion bdw-gc) with one marker thread. \`bench/boehm.c\` keeps a million tree nodes alive, and
replaces random trees while it makes short-lived ones. w3m, unedited, formats a page of 6,000 tables. "mprotect" is libgc's own
incremental mode, with the limits that g1wb-boehm sets.

Times are processor time, the kernel's included. A pause is the longest time that 256 allocations took. The incremental modes are
ratios to plain libgc in the same round: the median and the range of $rounds rounds.

| program | mode | time | longest pause | heap |
|---|---|---|---|---|
END
rows 'trees, a third survive' trees 1
rows 'trees, 5% survive' trees 9
rows w3m w3m -dump -T text/html page.html
