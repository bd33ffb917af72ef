# SPDX-License-Identifier: MIT
# Builds the plugin and the runtime for CC.

TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
ifeq ($(TARGET),)
$(error cannot run $(CC); `make deps` installs the compiler)
endif
GCC_VERSION := $(shell $(CC) -dumpfullversion 2>/dev/null)
ifeq ($(GCC_VERSION),)
$(error $(CC) is not GCC, and cannot load the plugin; set CC to GCC 11 or later)
endif
GCC_PLUGIN_HEADERS := $(shell $(CC) -print-file-name=plugin)/include
WORD_BITS := $(shell echo $$(($$(echo __SIZEOF_POINTER__ | $(CC) $(CFLAGS) -E -P -) * 8)))
CPU := $(firstword $(subst -, ,$(TARGET)))
ARCH := $(if $(filter x86_64 i%86,$(CPU)),x86,$(if $(filter sparc%,$(CPU)),sparc,generic))

# One plugin serves both word sizes of a compiler.
PLUGIN_BUILD := build/$(TARGET)-$(GCC_VERSION)
BUILD := $(PLUGIN_BUILD)/$(WORD_BITS)$(VARIANT)

WARNINGS := -Wall -Wextra
# Releases share no binary interface, unless they differ only in the last of their three numbers.
RELEASE := $(basename $(VERSION))
RELEASE_FLAGS := -DG1WB_RELEASE='"$(RELEASE)"' \
  -DG1WB_RELEASE_SYMBOL='"g1wb_runtime_of_release_$(subst .,_,$(RELEASE))"'
SONAME := libg1wb.so.$(RELEASE)
GC_SONAME := libg1wb-gc.so.$(RELEASE)
# A plain `make` uses every core; with -j, the user's choice stands.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: all products
all:
	@mk/deps.sh check '$(CC)'
	@$(MAKE) --no-print-directory $(JOBS) products

PLUGIN := $(PLUGIN_BUILD)/g1wb.so
LIBRARIES := $(addprefix $(BUILD)/,libg1wb.a $(SONAME) libg1wb-gc.a $(GC_SONAME))
HAVE_LIBGC := $(shell echo 'int main(void) { return 0; }' | \
  $(CC) -include gc/gc.h -xc - -lgc -o /dev/null 2>/dev/null && echo yes)
ifdef HAVE_LIBGC
LIBRARIES += $(BUILD)/libg1wb-boehm.a
endif
CHECK_SONAME := libg1wb-check.so.$(RELEASE)
# conda-forge's GCC has no libbacktrace, and the machine's own serves as well.
BACKTRACE := $(firstword $(wildcard $(foreach compiler,CC HOSTCXX,\
  $(shell $($(compiler)) $(CFLAGS) -print-file-name=libbacktrace.a))))
BACKTRACE_FLAGS := -idirafter '$(shell $(HOSTCXX) -print-file-name=include)'
CHECK_LIBS := $(BACKTRACE) -ldl
HAVE_LIBBACKTRACE := $(shell echo 'int main(void) { return !backtrace_create_state(0, 0, 0, 0); }' | \
  $(CC) $(CFLAGS) $(BACKTRACE_FLAGS) -include backtrace.h -xc - -xnone $(CHECK_LIBS) -o /dev/null 2>/dev/null && echo yes)
ifdef HAVE_LIBBACKTRACE
LIBRARIES += $(BUILD)/$(CHECK_SONAME) $(BUILD)/supervisor
endif
products: $(PLUGIN) $(LIBRARIES)
	@:

# The plugin: host code.

PLUGIN_SOURCES := $(wildcard plugin/*.cc plugin/*/*.cc) $(sort arch/generic/asm-recipes.cc arch/$(ARCH)/asm-recipes.cc)
PLUGIN_OBJECTS := $(PLUGIN_SOURCES:%.cc=$(PLUGIN_BUILD)/%.o)
PLUGIN_FLAGS = -std=gnu++14 -fPIC -fno-rtti -fno-exceptions -fvisibility=hidden $(WARNINGS) \
  -iquote plugin -isystem '$(GCC_PLUGIN_HEADERS)' $(RELEASE_FLAGS) \
  -DG1WB_VERSION='"$(VERSION)"' -DG1WB_TARGET='"$(TARGET)"' \
  -DG1WB_GCC_VERSION='"$(GCC_VERSION)"' -DG1WB_GCC_MAJOR=$(firstword $(subst ., ,$(GCC_VERSION)))

# Parsing GCC's headers takes longer than compiling most files, so it is done once.
GCC_API := $(PLUGIN_BUILD)/gcc-api.h
$(GCC_API).gch: plugin/base/gcc-api.h VERSION
	@mkdir -p $(@D)
	@echo "  CXX   $@"
	@echo '#include "base/gcc-api.h"' >$(GCC_API)
	@$(HOSTCXX) $(PLUGIN_FLAGS) $(HOSTCXXFLAGS) -c $(GCC_API) -o $@

$(PLUGIN_BUILD)/%.o: %.cc $(GCC_API).gch
	@mkdir -p $(@D)
	@echo "  CXX   $@"
	@$(HOSTCXX) $(PLUGIN_FLAGS) $(HOSTCXXFLAGS) -include $(GCC_API) -MMD -MP -c $< -o $@

# GCC's symbols are made weak. The plugin then loads into the wrong compiler too, where it can say
# what is wrong; the dynamic linker would only name a missing symbol.
$(PLUGIN): $(PLUGIN_OBJECTS)
	@echo "  LINK  $@"
	@$(HOSTCXX) -r -nostdlib $^ -o $@.o
	@nm --undefined-only --format=posix $@.o | cut -d' ' -f1 | grep -v -e g1wb -e '^__' >$@.weak
	@objcopy --weaken-symbols=$@.weak $@.o
	@$(HOSTCXX) -shared -Wl,--no-as-needed $(HOSTLDFLAGS) $@.o -o $@

# The runtime: target code. It is never LTO code, whose symbols would be gone by the time that
# lowered barriers ask for them.

RUNTIME_SOURCES := $(wildcard $(patsubst %,runtime/%/*.c,base cards queues barrier earlyret) \
  arch/$(ARCH)/*.c arch/$(ARCH)/*.S)
RUNTIME_OBJECTS := $(addprefix $(BUILD)/,$(addsuffix .o,$(basename $(RUNTIME_SOURCES))))
BOEHM_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard runtime/boehm/*.c))
GC_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard runtime/gc/*/*.c))
CHECK_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard runtime/check/*.c))
RELEASE_OBJECTS := $(addprefix $(BUILD)/runtime/base/,notes.o release.o)
RUNTIME_FLAGS := -std=c11 -D_GNU_SOURCE -fPIC -fvisibility=hidden -pthread $(WARNINGS) \
  -Iruntime/include -iquote runtime
ARCH_FLAGS_x86 := -fcf-protection
ARCH_FLAGS_sparc := -mcpu=ultrasparc

OBJCOPY = "$$($(CC) -print-prog-name=objcopy)"

# Each unit is renamed, so that g1wb-audit knows the runtime in a linked program.
define compile_runtime
@mkdir -p $(@D)
@echo "  CC    $@"
@$(CC) $(RUNTIME_FLAGS) $(ARCH_FLAGS_$(ARCH)) $(CPPFLAGS) $(CFLAGS) -fno-lto $(OWN_FLAGS) \
  -MMD -MP -c $< -o $@
@$(OBJCOPY) --redefine-sym $(<F)=libg1wb $@
endef
$(BUILD)/%.o: %.c mk/build.mk
	$(compile_runtime)
$(BUILD)/%.o: %.S mk/build.mk
	$(compile_runtime)
$(BUILD)/runtime/base/release.o: OWN_FLAGS = $(RELEASE_FLAGS)
$(BUILD)/runtime/base/release.o: VERSION
# A finding's stack is followed through the checker's own frames.
$(CHECK_OBJECTS): OWN_FLAGS = $(RELEASE_FLAGS) $(BACKTRACE_FLAGS) \
  -fno-omit-frame-pointer -fasynchronous-unwind-tables -fno-plt -fvect-cost-model=dynamic
$(CHECK_OBJECTS): VERSION
# These run with the vector registers unsaved.
$(BUILD)/arch/x86/state-size.o $(BUILD)/runtime/gc/inspect/store-log.o: OWN_FLAGS = -fno-sanitize=all

# A cancelled thread must leave its wait.
$(BUILD)/runtime/gc/stand-ins/waits.o: OWN_FLAGS = -fexceptions

# In the archive the collector's modules become one object, so that their short names are not seen
# outside it.
$(BUILD)/g1wb-gc.o: $(filter-out %/interposing.o,$(GC_OBJECTS))
	@echo "  LINK  $@"
	@$(CC) $(filter -m%,$(CFLAGS)) -r -nostdlib $^ -o $@
	@$(OBJCOPY) --wildcard --keep-global-symbol='g1wb_gc_*' --keep-global-symbol='__*' \
	  --keep-global-symbol='DW.*' $@

$(BUILD)/libg1wb.a: $(RUNTIME_OBJECTS)
$(BUILD)/libg1wb-gc.a: $(BUILD)/g1wb-gc.o
$(BUILD)/libg1wb-boehm.a: $(BOEHM_OBJECTS) $(RELEASE_OBJECTS)
$(BUILD)/%.a:
	@echo "  AR    $@"
	@rm -f $@ && "$$($(CC) -print-prog-name=ar)" rcs $@ $^

# nodelete: threads that outlive a dlclose still run the library's exit handler.
$(BUILD)/$(SONAME): $(RUNTIME_OBJECTS)
$(BUILD)/$(GC_SONAME): $(GC_OBJECTS) $(BUILD)/$(SONAME)
$(BUILD)/$(GC_SONAME): private OWN_FLAGS = -Wl,-rpath,'$$ORIGIN'
$(BUILD)/$(CHECK_SONAME): $(CHECK_OBJECTS) $(RELEASE_OBJECTS)
$(BUILD)/$(CHECK_SONAME): private OWN_LIBS = -Wl,--exclude-libs,ALL $(CHECK_LIBS)
$(BUILD)/%.so.$(RELEASE):
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread -Wl,-soname,$(@F),-z,nodelete,-z,now $(OWN_FLAGS) \
	  $^ $(OWN_LIBS) -o $@

$(BUILD)/supervisor: $(BUILD)/runtime/supervisor/main.o $(BUILD)/$(CHECK_SONAME)
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -Wl,-rpath,'$$ORIGIN' $^ -o $@

-include $(patsubst %.o,%.d,$(PLUGIN_OBJECTS) $(RUNTIME_OBJECTS) $(BOEHM_OBJECTS) $(GC_OBJECTS) \
  $(CHECK_OBJECTS))
