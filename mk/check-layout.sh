#!/bin/bash
# SPDX-License-Identifier: MIT
# Checks that the tree is as docs/architecture.md says. Run it at the top of the tree.
set -euo pipefail
export LC_ALL=C

status=0
complain() {
  echo "$*" >&2
  status=1
}

# The stages, in the order of the list that plugin.cc opens with. The host side of arch/ is in base.
mapfile -t stages < <(sed -nE 's|^ +([a-z]+)/  .*|\1|p' plugin/plugin.cc)
declare -A rank_of
for rank in "${!stages[@]}"; do
  rank_of[${stages[rank]}]=$rank
done

includes_of() {
  sed -nE 's|^#include "(.*)".*|\1|p' "$1"
}

check_stage() {
  local file=$1 stage=$2 header
  [[ -v rank_of[$stage] ]] || { complain "$file: plugin.cc does not list $stage/" && return; }
  for header in $(includes_of "$file"); do
    [[ $header == ../../runtime/* ]] || ((${rank_of[${header%%/*}]:-${#stages[@]}} <= ${rank_of[$stage]})) ||
      complain "$file: includes $header, which is not of an earlier stage"
  done
}

# A module is a source file with its header. tsort names the modules of a circle.
check_no_circle() {
  local folder=$1 file header
  for file in "${@:2}"; do
    for header in $(includes_of "$file"); do
      echo "${file%.*} $folder/${header%.*}"
    done
  done | tsort >/dev/null || complain "$folder: those modules include each other"
}

for file in plugin/*/*.{h,cc}; do
  check_stage "$file" "$(basename "$(dirname "$file")")"
done
for file in arch/*/*.cc; do
  check_stage "$file" base
done
check_no_circle plugin plugin/*/*.{h,cc}
check_no_circle runtime runtime/*.[ch]
check_no_circle runtime/gc runtime/gc/*.[ch]
check_no_circle runtime/check runtime/check/*.[ch]

for file in plugin/*.cc plugin/*/*.{h,cc} runtime/*.{c,h,def} runtime/{gc,check,boehm}/*.[ch] arch/*.inc arch/*/*; do
  name=$(basename "$file")
  grep -qF -e "\`$name\`" -e "\`${name%.*}\`" docs/architecture.md ||
    complain "$file: docs/architecture.md does not name it"
  [[ $(sed -n 2p "$file") == '/* '* ]] || complain "$file: does not open by saying what it is for"
done
exit "$status"
