# SPDX-License-Identifier: MIT
# Every release can rebuild a program that was written for an earlier one.
set(PACKAGE_VERSION "${_g1wb_version}")
if(NOT PACKAGE_VERSION VERSION_LESS PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
math(EXPR _g1wb_bits "${_g1wb_bits} / 8")
if(CMAKE_SIZEOF_VOID_P AND NOT CMAKE_SIZEOF_VOID_P EQUAL _g1wb_bits)
  set(PACKAGE_VERSION_UNSUITABLE TRUE)
endif()
