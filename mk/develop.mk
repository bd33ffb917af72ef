# SPDX-License-Identifier: MIT
# demo, check, bench and lint. All of them use an installation under build/, as a user would.

.PHONY: stage demo check check-cc check-long bench bench-docs lint

stage:
	@$(MAKE) --no-print-directory install PREFIX=build/stage DESTDIR= LIBDIR= PLUGINDIR=

RUN_ON_TARGET = $(if $(filter sparc,$(ARCH)),qemu-sparc$(if $(filter 32,$(WORD_BITS)),32plus,64))

demo: stage
	@printf '\nThe code for examples/setter.c:\n\n'
	@CC='$(CC)' build/stage/bin/g1wb-diff examples/setter.c
	@printf '\nlibg1wb-gc, which relies on those barriers:\n\n'
	@for workload in binary-trees splay-tree cache; do \
	  pkg-config --cflags --libs build/stage/lib/pkgconfig/g1wb-gc.pc | \
	    xargs $(CC) -O2 -static examples/workloads/$$workload.c -o $(BUILD)/$$workload && \
	    $(RUN_ON_TARGET) $(BUILD)/$$workload || exit 1; \
	done

check:
	@MAKE='$(MAKE)' testsuite/check-all targets

check-cc:
	@MAKE='$(MAKE)' testsuite/check-all only '$(CC)'

check-long:
	@MAKE='$(MAKE)' testsuite/check-all long

bench:
	@MAKE='$(MAKE)' bench/run $(BENCH)

bench-docs: bench
	cp build/bench/figures.md build/bench/*.svg docs/reference/

lint:
	@mk/lint.sh $(PLUGIN_FLAGS)
