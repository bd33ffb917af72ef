# SPDX-License-Identifier: MIT
# `make help` lists the targets. The parts are in mk/.

# The compiler that will load the plugin. It also builds the runtime.
ifeq ($(origin CC),default)
CC = gcc
endif
# Builds the plugin, for the machine that CC runs on.
HOSTCXX ?= g++
CFLAGS ?= -O2 -g
HOSTCXXFLAGS ?= -O2
PREFIX ?= /usr/local

VERSION := $(file <VERSION)
GOALS := $(or $(MAKECMDGOALS),all)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: help clean deps

help:
	@echo 'make [CC=gcc] [HOSTCXX=g++] TARGET...'
	@echo '  deps        install the Debian packages that the other targets named need'
	@echo '  all         build the plugin and the runtime for CC'
	@echo '  demo        show the code of a setter, and run three programs on the collector'
	@echo '  check       run the tests on every target whose tools are there'
	@echo '  check-cc    run the tests for CC only'
	@echo '  check-long  other compilers, large programs, build systems and packages'
	@echo '  bench       measure, and write the figures under build/bench'
	@echo '  lint        clang-format, clang-tidy, shellcheck, the order of includes, and warnings'
	@echo '  install, uninstall  [PREFIX=/usr/local] [DESTDIR=] [LIBDIR=] [PLUGINDIR=]'
	@echo '  dist        write g1wb-$(VERSION).tar.gz'
	@echo '  clean'

clean:
	rm -rf build

ifneq ($(filter deps,$(GOALS)),)
# The compiler may not be there yet, so the other targets get a fresh make once it is.
LATER := $(filter-out deps help clean,$(GOALS))
.PHONY: $(LATER)
deps:
	@mk/deps.sh install '$(CC)' $(LATER)
	$(if $(LATER),@$(MAKE) --no-print-directory $(LATER))
$(LATER): deps
	@:
else ifneq ($(filter-out help clean,$(GOALS)),)
include mk/build.mk mk/install.mk mk/develop.mk
endif
