# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.13)
project(program C)
find_package(g1wb 0.1 REQUIRED)
add_executable(program program.c)
target_link_libraries(program PRIVATE g1wb::g1wb)
g1wb_arguments(program region-size=64K)
install(TARGETS program)
