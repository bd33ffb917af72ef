#!/bin/bash
# SPDX-License-Identifier: MIT
# install.sh install|uninstall VERSION COMPILER BITS PLUGIN BUILD; install.mk sets the environment.
#
# What depends on the compiler goes to its own home, LIBDIR/g1wb/COMPILER/BITS. The usual names in
# bin/ and LIBDIR are links into the home that was installed last.
set -euo pipefail
umask 022

action=$1 version=$2 compiler=$3 bits=$4 built_plugin=$5 build=$6
so=so.${version%.*}
read -ra cc <<<"$G1WB_CC"

# Not every shell expands the ~ in PREFIX=~/.local.
absolute() {
  realpath -ms -- "${1/#\~\//"${HOME:-}"/}"
}

root=${G1WB_DESTDIR:+$(absolute "$G1WB_DESTDIR")}
prefix=$(absolute "$G1WB_PREFIX/")
libdir=$(absolute "${G1WB_LIBDIR:-$prefix/lib}")
plugin=$(absolute "${G1WB_PLUGINDIR:-$libdir/g1wb/$compiler}")/g1wb.so
home=$libdir/g1wb/$compiler/$bits
include=$prefix/include
descriptions=$prefix/share/g1wb
# sccache does not look into the plugin, so a flag changes with it.
checksum=$([[ $action != install ]] || cksum <"$built_plugin" | cut -d' ' -f1)
build_flag=-fplugin-arg-g1wb-build=$checksum
boehm_arguments=(barrier=hook tag=bytes keep-alive=on)
boehm_wraps=(realloc debug_realloc debug_realloc_replacement)
# A library that is loaded later uses the program's copy of these.
boehm_exports=(review start expose begin_move dirty_range filter_roots)

# The dynamic linker searches /usr already.
rpath=$home
[[ $prefix != /usr ]] || rpath=

if [[ $plugin$home$include == *[$'\n:,$']* ]]; then
  echo "g1wb: GCC and the linker cannot be given a path with a newline, ':', ',' or '\$'" >&2
  exit 1
fi

# Lists "FILE-IN-A-HOME PUBLIC-PATH", one pair a line.
links() {
  local name
  for name in libg1wb{,-gc}.{a,so,"$so"} libg1wb-check.{so,"$so"} libg1wb-boehm.a pkgconfig/g1wb{,-gc,-gc-plain,-boehm}.pc \
    cmake/g1wb/g1wb-config{,-version}.cmake; do
    echo "$name $libdir/$name"
  done
  for name in g1wb-gcc g1wb-diff g1wb-check; do
    echo "bin/$name $prefix/bin/$name"
  done
}

link_to_home() {
  local name public
  while read -r name public; do
    rm -f -- "$root$public"
    if [[ -e $root$1/$name ]]; then
      mkdir -p -- "$root${public%/*}"
      ln -s -- "$(realpath --relative-to="$root${public%/*}" -- "$root$1/$name")" "$root$public"
    fi
  done < <(links)
}

put() {
  command install -D -m "$1" -- "$2" "$root$3"
}

pc_escape() {
  local text=${1//\\/\\\\} special
  for special in ' ' $'\t' '"' "'" '#'; do
    text=${text//"$special"/\\$special}
  done
  printf %s "$text"
}

# GCC wants -fplugin ahead of the plugin's arguments, but pkgconf moves it behind those of another
# package. This file puts it first whatever the order of the flags.
write_specs() {
  local path=${plugin//\\/\\\\} special
  for special in ' ' $'\t' '%' '|' '#'; do
    path=${path//"$special"/\\$special}
  done
  printf '*cc1:\n+ -fplugin=%s\n\n' "$path" | put 644 /dev/stdin "$home/load-first.specs"
}

# write_pc NAME DESCRIPTION CFLAGS LIBS. -fplugin is in Libs too, since LTO needs it at link time.
write_pc() {
  put 644 /dev/stdin "$home/pkgconfig/$1.pc" <<EOF
prefix=$(pc_escape "$prefix")
includedir=$(pc_escape "$include")
libdir=$(pc_escape "$home")
plugin=$(pc_escape "$plugin")

Name: $1
Description: $2
Version: $version
Cflags: -fplugin=\${plugin} -specs=\${libdir}/load-first.specs $build_flag -I\${includedir}$3
Libs: -fplugin=\${plugin} -L\${libdir} $4
Libs.private: -pthread
EOF
}

# write_script NAME: the script from tools/, with its settings in place of the line that asks for them.
write_script() {
  local line
  while IFS= read -r line; do
    if [[ $line == *'# Set by "make install".' ]]; then
      printf 'compiler=(%s) plugin=%s include=%s home=%s rpath=%s build_flag=%s descriptions=%s\n' \
        "${cc[*]@Q}" "${plugin@Q}" "${include@Q}" "${home@Q}" "${rpath@Q}" "$build_flag" "${descriptions@Q}"
    else
      printf '%s\n' "$line"
    fi
  done <"tools/$1" | put 755 /dev/stdin "$home/bin/$1"
}

write_cmake() {
  {
    printf 'set(_g1wb_%s [==[%s]==])\n' plugin "$plugin" include "$include" home "$home" \
      version "$version" so "$so" bits "$bits" rpath "$rpath" build_flag "$build_flag"
    cat "tools/$1"
    printf 'unset(_g1wb_%s)\n' plugin include home version so bits rpath build_flag
  } | put 644 /dev/stdin "$home/cmake/g1wb/$1"
}

shared_files() {
  local file
  for file in runtime/include/*.h runtime/include/g1wb/*.h; do
    echo "644 $file $include/${file#runtime/include/}"
  done
  for file in runtime/descriptions/*; do
    echo "644 $file $descriptions/${file#runtime/descriptions/}"
  done
  echo "755 tools/g1wb-audit $prefix/bin/g1wb-audit"
  for file in g1wb{,-gcc,-diff,-audit,-check}.1; do
    echo "644 docs/g1wb.1 $prefix/share/man/man1/$file"
  done
  echo "755 examples/tinyscheme/prepare $prefix/share/doc/g1wb/examples/tinyscheme/prepare"
  for file in README.md CHANGELOG.md docs/*/* examples/*.c examples/*/*.{c,h,scm}; do
    echo "644 $file $prefix/share/doc/g1wb/$file"
  done
  for file in LICENSES/*; do
    echo "644 $file $prefix/share/doc/g1wb/${file##*/}"
  done
}

install() {
  local mode file path
  shopt -s nullglob
  LC_ALL=C # so that quoting leaves every byte as it is
  while read -r mode file path; do
    put "$mode" "$file" "$path"
  done < <(shared_files)
  put 755 "$built_plugin" "$plugin"
  for file in "$build"/libg1wb*.a; do
    put 644 "$file" "$home/${file##*/}"
  done
  for file in "$build"/libg1wb*."$so"; do
    file=${file##*/}
    put 755 "$build/$file" "$home/$file"
    ln -sf "$file" "$root$home/${file%"$so"}so"
  done
  write_specs
  write_pc g1wb 'GC write barriers that the compiler inserts' '' \
    "${rpath:+-Wl,-rpath,\${libdir\} }-lg1wb"
  write_pc g1wb-gc 'A generational collector on those barriers, for typed and traced programs' \
    ' -fplugin-arg-g1wb-gc=typed' "${rpath:+-Wl,-rpath,\${libdir\} }-lg1wb-gc -lg1wb"
  write_pc g1wb-gc-plain 'The same collector, for C with no annotation' \
    ' -fplugin-arg-g1wb-gc=plain' "${rpath:+-Wl,-rpath,\${libdir\} }-lg1wb-gc -lg1wb"
  if [[ -e $build/libg1wb-boehm.a ]]; then
    write_pc g1wb-boehm "libgc's generational mode, with barriers instead of mprotect" \
      "$(printf -- ' -fplugin-arg-g1wb-%s' "${boehm_arguments[@]}") -include\${includedir}/g1wb-boehm.h" \
      "-Wl,$(printf -- --wrap=GC_%s, "${boehm_wraps[@]}")$(printf -- --export-dynamic-symbol=g1wb_boehm_%s, "${boehm_exports[@]}")-u,g1wb_boehm_review,-u,__wrap_GC_realloc,-u,g1wb_boehm_allocate -lg1wb-boehm -lgc"
  fi
  write_script g1wb-gcc
  write_script g1wb-diff
  if [[ -e $build/supervisor ]]; then
    put 755 "$build/supervisor" "$home/supervisor"
    write_script g1wb-check
  fi
  write_cmake g1wb-config.cmake
  write_cmake g1wb-config-version.cmake
  link_to_home "$home"
}

uninstall() {
  local file path others
  shopt -s nullglob
  rm -rf -- "$root$home"
  others=("$root$libdir/g1wb/$compiler"/*/bin)
  ((${#others[@]})) || rm -f -- "$root$plugin"
  others=("$root$libdir"/g1wb/*/*/bin)
  if ((${#others[@]})); then
    path=${others[-1]%/bin}
    [[ -e $root$libdir/libg1wb.a ]] || link_to_home "${path#"$root"}"
  else
    link_to_home "$home"
    while read -r _ file path; do
      rm -f -- "$root$path"
    done < <(shared_files)
  fi
  for path in "$libdir"/{g1wb/"$compiler",g1wb,cmake/g1wb} "$include/g1wb" "$descriptions" \
    "$prefix"/share/doc/g1wb{/docs{/guides,/reference,/internals,},/examples{/workloads,/tinyscheme,/checking,/mruby,/from-libgc,},}; do
    [[ ! -d $root$path ]] || rmdir --ignore-fail-on-non-empty -- "$root$path"
  done
}

"$action"
