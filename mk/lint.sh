#!/bin/bash
# SPDX-License-Identifier: MIT
# lint.sh PLUGIN-FLAGS...: formatting, the order of includes, static analysis and warnings as errors.
# Test inputs that are wrong on purpose, or that use what only GCC has, say "NOLINT-FILE".
set -euo pipefail

folders=(.ci arch bench examples mk plugin runtime testsuite tools)
c_flags=(-std=gnu11 -D_GNU_SOURCE -Iruntime/include -iquote runtime -Itestsuite/support
  -isystem testsuite/stores/Inputs/system -Wall -Wextra)
for flag; do
  [[ $flag != -DG1WB_RELEASE* ]] || c_flags+=("$flag")
done

sources() {
  find "${folders[@]}" -type f -name "$1" | sort
}

in_parallel() {
  xargs -d '\n' -P "$(nproc)" -I{} "$@"
}

# clang-tidy counts the warnings in system headers even when it shows none.
without_counts() {
  grep -vE '^[0-9]+ warnings? generated' || true
}

echo "lint: clang-format"
{ sources '*.[ch]' && sources '*.cc'; } | xargs -d '\n' clang-format --dry-run --Werror

echo "lint: shellcheck"
grep -rlE '^#!/bin/(ba)?sh|^# shellcheck shell' "${folders[@]}" | xargs -d '\n' shellcheck -x

echo "lint: licence lines"
if { grep -rL --exclude=\*.json SPDX-License-Identifier "${folders[@]}" || true; } | grep .; then
  exit 1
fi

echo "lint: layout"
mk/check-layout.sh

# GCC's headers take most of the time, so each folder of C++ is checked as one unit. Clang's analyser
# goes into included files only if the unit's name has "UnifiedSource" in it.
units=build/lint
rm -rf $units && mkdir -p $units
sources '*.cc' | grep -v '^testsuite/' | while read -r file; do
  echo "#include \"$PWD/$file\" // NOLINT" >>"$units/UnifiedSource-$(dirname "$file" | tr / -).cc"
done

echo "lint: warnings as errors"
find $units -type f | in_parallel "${HOSTCXX:-g++}" "$@" -Werror -fsyntax-only {}
sources '*.c' | grep -E '^(arch|runtime|examples)/' | xargs -d '\n' grep -L NOLINT-FILE |
  in_parallel gcc "${c_flags[@]}" -std=c11 -DG1WB_WITHOUT_PLUGIN=1 -Werror -O2 -S -o /dev/null {}

echo "lint: clang-tidy"
# Of GCC's own headers Clang needs only this one, and cannot read some others.
mkdir -p build/lint-include && cp "$(gcc -print-file-name=include)/backtrace.h" build/lint-include
c_flags+=(-isystem build/lint-include)
sources '*.c' | xargs -d '\n' grep -L NOLINT-FILE |
  in_parallel clang-tidy --quiet {} -- "${c_flags[@]}" -Wno-unknown-attributes 2>&1 | without_counts
find $units -type f | in_parallel clang-tidy --quiet {} -- "$@" 2>&1 | without_counts
