# SPDX-License-Identifier: MIT
# find_package(g1wb) gives the targets g1wb::g1wb, g1wb::gc and g1wb::gc-plain. "make install" puts
# the paths above this line.
if(NOT TARGET g1wb::g1wb)
  add_library(g1wb::g1wb SHARED IMPORTED)
  set_target_properties(g1wb::g1wb PROPERTIES
    IMPORTED_LOCATION "${_g1wb_home}/libg1wb.${_g1wb_so}"
    IMPORTED_SONAME libg1wb.${_g1wb_so}
    INTERFACE_INCLUDE_DIRECTORIES "${_g1wb_include}"
    INTERFACE_COMPILE_OPTIONS "-fplugin=${_g1wb_plugin};${_g1wb_build_flag}"
    # LTO lowers the barriers at link time.
    INTERFACE_LINK_OPTIONS "-fplugin=${_g1wb_plugin}")
  # CMake's own run path is removed when a program is installed.
  if(_g1wb_rpath)
    set_property(TARGET g1wb::g1wb APPEND PROPERTY INTERFACE_LINK_OPTIONS "-Wl,-rpath,${_g1wb_rpath}")
  endif()

  foreach(_g1wb_target gc gc-plain)
    add_library(g1wb::${_g1wb_target} SHARED IMPORTED)
    set_target_properties(g1wb::${_g1wb_target} PROPERTIES
      IMPORTED_LOCATION "${_g1wb_home}/libg1wb-gc.${_g1wb_so}"
      IMPORTED_SONAME libg1wb-gc.${_g1wb_so}
      INTERFACE_LINK_LIBRARIES g1wb::g1wb
      INTERFACE_COMPILE_OPTIONS "-fplugin=${_g1wb_plugin}")
  endforeach()
  set_property(TARGET g1wb::gc APPEND PROPERTY INTERFACE_COMPILE_OPTIONS -fplugin-arg-g1wb-gc=typed)
  set_property(TARGET g1wb::gc-plain APPEND PROPERTY INTERFACE_COMPILE_OPTIONS -fplugin-arg-g1wb-gc=plain)
endif()

# Sets plugin arguments for a target and those that use it: g1wb_arguments(vm region-size=4M).
# GCC wants them after -fplugin, and CMake puts a target's own options before inherited ones.
function(g1wb_arguments target)
  get_target_property(load g1wb::g1wb INTERFACE_COMPILE_OPTIONS)
  list(TRANSFORM ARGN PREPEND -fplugin-arg-g1wb-)
  get_target_property(type ${target} TYPE)
  set(scope PUBLIC)
  if(type STREQUAL INTERFACE_LIBRARY)
    set(scope INTERFACE)
  endif()
  target_compile_options(${target} ${scope} "${load}" ${ARGN})
  target_link_options(${target} ${scope} "${load}" ${ARGN})
endfunction()
