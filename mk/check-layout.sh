#!/bin/bash
# SPDX-License-Identifier: MIT
# Checks that each folder of plugin/ and of runtime/ includes only those before it, and that no two
# modules include each other. Run it at the top of the tree.
set -euo pipefail
export LC_ALL=C

status=0
complain() {
  echo "$*" >&2
  status=1
}

# The plugin's includes of the runtime are left out. Within its own folder a name may have no path.
# The folders of runtime/gc/ count as runtime/'s.
includes_of() {
  sed -E -e '\|^#include "\.\./\.\./runtime/abi/|d; /^#include "/!d; s|^#include "(gc/)?(.*)".*|\2|' \
    -e "\|/|! s|^|$2/|" "$1"
}

# check_tree TOP LIST ORDER FILE...: ORDER has the folders of TOP, as the file LIST gives them.
check_tree() {
  local top=$1 list=$2 order=" $3 " file folder header name second
  for file in "${@:4}"; do
    folder=${file%/*} name=${file##*/}
    folder=${folder##*/}
    [[ $file != arch/* ]] || folder=base
    [[ $order == *" $folder "* ]] || complain "$file: $list does not list $folder/"
    { read -r && IFS= read -r second; } <"$file" || second=
    [[ $second == '/* '* ]] || complain "$file: does not open by saying what it is for"
    for header in $(includes_of "$file" "$folder"); do
      [[ "${order%% "$folder" *} $folder " == *" ${header%%/*} "* ]] ||
        complain "$file: includes $header, which is not of an earlier folder"
      echo "$folder/${name%.*} ${header%.*}" >&3
    done
  done 3>"$edges"
  tsort "$edges" >/dev/null || complain "$top: those modules include each other"
}

edges=$(mktemp)
trap 'rm "$edges"' EXIT
check_tree plugin plugin.cc "$(sed -nE 's|^ +([a-z]+)/  .*|\1|p' plugin/plugin.cc | xargs)" \
  plugin/*/*.{h,cc} arch/*/*.cc

page=docs/internals/architecture.md
mapfile -t sources < <(find runtime -type f ! -path 'runtime/include/*' ! -path 'runtime/descriptions/*')
check_tree runtime $page "$(sed -nE 's/^\| .(gc\/)?([a-z-]+)\/. \|.*/\2/p' $page | xargs)" "${sources[@]}"
exit "$status"
