# SPDX-License-Identifier: MIT
project('program', 'c')
executable('program', 'program.c', dependencies: dependency('g1wb'),
           c_args: '-fplugin-arg-g1wb-region-size=64K')
