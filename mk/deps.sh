#!/bin/bash
# SPDX-License-Identifier: MIT
# deps.sh install CC [MAKE-TARGET...]   installs the Debian packages that are missing
# deps.sh check CC                      fails, naming the package, if CC cannot build the plugin
set -euo pipefail

read -ra cc <<<"$2"

# The package with the plugin headers of CC, if CC is one of Debian's compilers.
plugin_headers_package() {
  local target cross=
  target=$("${cc[@]}" -dumpmachine)
  [[ $("${cc[@]}" --version) == *Debian* ]] || return 0
  [[ $target == "$(gcc -dumpmachine)" ]] || cross=-$target
  echo "gcc-$("${cc[@]}" -dumpversion)-plugin-dev$cross"
}

missing() {
  echo "g1wb: $1 is missing: install $2, or run 'make deps'" >&2
  exit 1
}

check() {
  local host package
  read -ra host <<<"${HOSTCXX:-g++} ${HOSTCXXFLAGS:-}"
  command -v "${host[0]}" >/dev/null || missing "the C++ compiler ${host[0]}" g++
  if [[ ! -f $("${cc[@]}" -print-file-name=plugin)/include/gcc-plugin.h ]]; then
    package=$(plugin_headers_package)
    missing "gcc-plugin.h for ${cc[*]}" "${package:-the plugin headers of that compiler}"
  fi
  "${host[@]}" -E -include gmp.h -xc++ /dev/null &>/dev/null || missing gmp.h libgmp-dev
  "${host[@]}" -E -include mpc.h -xc++ /dev/null &>/dev/null || missing mpc.h libmpc-dev
}

apt_get() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q "$@"
}

updated=false
install_missing() {
  local package wanted=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      wanted+=("$package")
  done
  ((${#wanted[@]})) || return 0
  echo "g1wb: installing ${wanted[*]}"
  $updated || apt_get update || true # one unreachable source must not block the others
  updated=true
  apt_get install -y --no-install-recommends "${wanted[@]}" ||
    { echo "g1wb: could not install ${wanted[*]}" >&2 && return 1; }
}

# Never gcc-multilib: installing it removes the cross compilers.
install_cross() {
  local version
  version=$(gcc -dumpversion)
  case $1 in
  i686) set -- "$1" libc6-dev-i386-cross ;;
  aarch64) set -- "$1" libc6-dev-arm64-cross qemu-user ;;
  sparc64)
    set -- "$1" libc6-dev-sparc64-cross libc6-dev-sparc-sparc64-cross qemu-user \
      "gcc-$version-multilib-sparc64-linux-gnu"
    ;;
  *) return 0 ;;
  esac
  install_missing "gcc-$1-linux-gnu" "gcc-$version-plugin-dev-$1-linux-gnu" "${@:2}"
}

# What only some tests need is optional here; `make check` lists what it then leaves out.
install_for() {
  case $1 in
  check | check-cc | check-long)
    install_missing libcunit1-dev llvm-14-tools python3 jq dpkg-dev
    install_missing libgc-dev gdb-multiarch valgrind spin csmith libcsmith-dev clang-14 \
      clang-tidy man-db lld mold libjemalloc-dev python3-jsonschema || true
    ;;&
  check | check-long | bench)
    install_cross i686 || true
    install_cross sparc64 || true
    ;;&
  check-long)
    install_cross aarch64 || true
    install_missing gcc-11 gcc-11-plugin-dev cmake meson ninja-build ccache distcc debhelper git \
      sccache pkgconf ruby ruby-dev rake bison libatomic-ops-dev libffi-dev libmruby-dev \
      libncurses-dev r-base-dev || true
    ;;
  bench) install_missing valgrind libgc-dev libmimalloc-dev dpkg-dev time jq ruby ruby-dev rake bison libncurses-dev ;;
  lint) install_missing clang-format clang-tidy shellcheck libcunit1-dev libgc-dev libmruby-dev ;;
  esac
}

install() {
  local goal package
  if ! command -v apt-get >/dev/null; then
    echo "g1wb: 'make deps' needs apt; the README lists what to install by hand" >&2
    exit 1
  fi
  install_missing gcc g++ binutils libc6-dev libgmp-dev libmpc-dev pkg-config
  case ${cc[0]} in
  gcc-[0-9]*) install_missing "${cc[0]}" ;;
  *) install_cross "${cc[0]%%-*}" ;;
  esac
  package=$(plugin_headers_package)
  install_missing ${package:+"$package"}
  for goal; do
    install_for "$goal"
  done
}

"$1" "${@:3}"
