#!/bin/bash
# SPDX-License-Identifier: MIT
# libg1wb-gc beside Go, OpenJDK's G1, libgc and mimalloc. Go and OpenJDK come from conda-forge.
#
# PEERS='NAME=FOLDER ...' adds others, such as Whippet. Each folder has the programs trees, splay and
# cache, built from bench/collector with that allocator; memory.h gives their arguments and output.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-5} large_rounds=${LARGE_ROUNDS:-3}
sources=$root/bench/collector
workloads=('trees 1' 'splay 1' 'cache 1' 'trees 2')
declare -A title=(['trees 1']=trees ['splay 1']=splay ['cache 1']=cache ['trees 2']='trees, two threads')
declare -A folder=([g1wb]=$work/g1wb [libgc]=$work/libgc [mimalloc]=$work/mimalloc)
collectors=(Go G1 libgc)
for peer in ${PEERS:-}; do
  collectors+=("${peer%%=*}") && folder[${peer%%=*}]=${peer#*=}
done
peers=(g1wb "${collectors[@]}" mimalloc)

tools=$root/build/conda-peers
[[ -d $tools/bin ]] || micromamba create -q -y -p "$tools" --override-channels -c conda-forge go-nocgo openjdk >&2
mkdir -p "$work"/{g1wb,libgc,mimalloc}
for name in trees splay cache; do
  "$(home_of x86-64)/bin/g1wb-gcc" --gc=typed -O2 -pthread -DTYPED "$sources/$name.c" -o "$work/g1wb/$name"
  gcc -O2 -pthread -DLIBGC "$sources/$name.c" -lgc -o "$work/libgc/$name"
  gcc -O2 -pthread -DMIMALLOC "$sources/$name.c" -lmimalloc -o "$work/mimalloc/$name"
done
GOCACHE=$work/go-cache GOTOOLCHAIN=local "$tools/bin/go" build -o "$work/go" "$sources"/go/*.go
"$tools/bin/javac" -Xlint:all -Werror -d "$work/classes" "$sources"/java/*.java

# measure PEER WORKLOAD SCALE: adds "PEER|WORKLOAD|SCALE|SECONDS|MIB|STALL|NANOSECONDS|CPU" to $work/runs.
measure() {
  local name=${2% *} command checksum stall operations
  case $1 in
  Go) command=("$work/go" "$name") ;;
  G1) command=("$tools/bin/java" -XX:+UseG1GC -cp "$work/classes" Peer "$name") ;;
  threads=0) command=(env G1WB_GC_OPTIONS=threads=0 "$work/g1wb/$name") ;;
  *) command=("${folder[$1]}/$name") ;;
  esac
  /usr/bin/time -o "$work/time" -f '%e %M %U %S' "${command[@]}" "${2#* }" "$3" >"$work/output"
  read -r checksum stall operations <"$work/output"
  [[ $checksum == "${checksums[$2 $3]:=$checksum}" ]] || { echo "$1 has another checksum on $2" >&2 && exit 1; }
  awk -v OFS='|' -v key="$1|$2|$3" -v stall="$stall" -v count="$operations" \
    '{ print key, $1, $2 / 1024, stall, $1 * 1e9 / count, $3 + $4 }' "$work/time" >>"$work/runs"
}

declare -A checksums
: >"$work/runs"
for ((round = 0; round < rounds; round++)); do
  for workload in "${workloads[@]}"; do
    for peer in "${peers[@]}" threads=0; do measure "$peer" "$workload" 1; done
  done
done
for ((round = 0; round < large_rounds; round++)); do
  for workload in "${workloads[@]}"; do
    measure g1wb "$workload" 10
    ((round)) || measure mimalloc "$workload" 10
  done
done

declare -A column=([seconds]=4 [memory]=5 [stall]=6 [each]=7 [processor]=8)
declare -A format=([seconds]=%.2f [memory]=%.0f [stall]=%.1f [each]=%.2f [processor]=%.2f)

# median WHAT PEER WORKLOAD [SCALE]
median() {
  awk -F'|' -v key="$2|$3|${4:-1}|" -v n="${column[$1]}" 'index($0, key) == 1 { print $n }' "$work/runs" |
    median_and_spread "${format[$1]}" | cut -d' ' -f1
}

# row TITLE COMMAND ARGUMENT...: a cell for each workload, which the command gets last.
row() {
  printf '| %s |' "$1"
  for workload in "${workloads[@]}"; do printf ' %s |' "$("${@:2}" "$workload")"; done
  echo
}

heading() {
  printf '| %s |' "$1"
  for workload in "${workloads[@]}"; do printf ' %s |' "${title[$workload]}"; done
  printf '\n|---|---:|---:|---:|---:|\n'
}

all_three() { echo "$(median seconds "$@") / $(median memory "$@") / $(median stall "$@")"; }
against() { ratio "$(median "$1" g1wb "$3")" "$(median "$1" "$2" "$3")"; }
when_large() { ratio "$(median "$1" "$2" "$3" 10)" "$(median "$1" "$2" "$3")"; }
against_best() {
  ratio "$(median seconds g1wb "$1")" "$(for peer in "${collectors[@]}"; do median seconds "$peer" "$1"; done | sort -g | sed -n 1p)"
}
against_one_thread() {
  [[ $2 != *2 ]] || ratio "$(median seconds "$1" "$2")" "$(median seconds "$1" "${2% *} 1")"
}

cat <<EOF
## The collector beside its peers

\`bench/peers.sh\` runs the workloads of \`bench/collector/\` as typed C, and on $("$tools/bin/go" version | awk '{ print $3 }' | sed 's/^go/Go /'), the G1 of OpenJDK $("$tools/bin/java" -version 2>&1 | grep -om1 '[0-9]\+' | sed -n 1p), libgc $(pkg-config --modversion bdw-gc) and
mimalloc with \`free\`, all with default settings on $(nproc) cores. ${PEERS_NOTE:-}
Each cell is wall seconds / resident MiB / longest stall in ms, as medians of $rounds rounds that take the peers in turn. A stall is
the time that the program sees between two readings of the clock, a few hundred operations apart.

$(heading peer)
EOF
for peer in "${peers[@]}"; do row "$peer" all_three "$peer"; done
row "g1wb with \`threads=0\`" all_three threads=0

for workload in "${workloads[@]}"; do
  for peer in "${peers[@]}"; do echo "${title[$workload]}|$peer|$(median stall "$peer" "$workload")"; done
done | awk -F'|' -f "$root/bench/stall-chart.awk" >"$work/../stalls.svg"

cat <<EOF

![The longest stall of each peer](stalls.svg)

The large heaps keep ten times as much, and have $large_rounds rounds, or one for mimalloc.

$(heading 'g1wb, as a ratio')
EOF
row 'wall time, to the best other collector' against_best
row 'wall time, to mimalloc' against seconds mimalloc
row 'processor time, to that with no threads of its own' against processor threads=0
row 'memory, to Go' against memory Go
row 'memory, to mimalloc' against memory mimalloc
row 'longest stall, to Go' against stall Go
row 'wall time, to one thread' against_one_thread g1wb
row 'the same for mimalloc' against_one_thread mimalloc
row 'longest stall with a large heap, to the small' when_large stall g1wb
row 'time for each operation there, to the small' when_large each g1wb
row 'the same for mimalloc' when_large each mimalloc
