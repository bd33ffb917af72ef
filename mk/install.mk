# SPDX-License-Identifier: MIT
# install, uninstall and dist.

.PHONY: install uninstall dist

# Paths reach the script through the environment, so no character in them needs quoting.
install uninstall: export G1WB_PREFIX = $(PREFIX)
install uninstall: export G1WB_DESTDIR = $(DESTDIR)
install uninstall: export G1WB_LIBDIR = $(LIBDIR)
install uninstall: export G1WB_PLUGINDIR = $(PLUGINDIR)
install uninstall: export G1WB_CC = $(CC)
INSTALL_ARGUMENTS = $(VERSION) $(TARGET)-$(GCC_VERSION) $(WORD_BITS) $(PLUGIN) $(BUILD)

install: all
	@mk/install.sh install $(INSTALL_ARGUMENTS)

uninstall:
	@mk/install.sh uninstall $(INSTALL_ARGUMENTS)

DIST_FILES := .ci .clang-format .clang-tidy .gitignore CHANGELOG.md LICENSES Makefile README.md VERSION \
  arch bench docs examples mk plugin runtime testsuite tools \
  $(addprefix debian/,changelog control copyright rules source)

DISTDIR ?= .

dist:
	tar --create --gzip --file '$(DISTDIR)/g1wb-$(VERSION).tar.gz' --sort=name --owner=0 --group=0 \
	  --transform 'flags=r;s,^,g1wb-$(VERSION)/,' $(DIST_FILES)
