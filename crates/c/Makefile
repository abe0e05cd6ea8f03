# Builds and installs the C libraries, for systems whose shared libraries are ELF.
#
#   make -C crates/c && make -C crates/c install PREFIX=/usr/local [LIBDIR=...] [DESTDIR=...]
#
# Installing builds nothing, so that it can run as another user.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
CARGO ?= cargo
CARGO_TARGET_DIR ?= ../../target

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
BUILT := $(CARGO_TARGET_DIR)/release
# The number would change only with a release that broke a compiled program.
SONAME := libaegret_c.so.0

.PHONY: all install uninstall

all:
	$(CARGO) rustc --locked --release --lib --target-dir "$(CARGO_TARGET_DIR)" -- -C link-arg=-Wl,-soname,$(SONAME)

install:
	install -d "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 644 include/aegret.h "$(DESTDIR)$(PREFIX)/include"
	install -m 644 "$(BUILT)/libaegret_c.a" "$(DESTDIR)$(LIBDIR)"
	install -m 755 "$(BUILT)/libaegret_c.so" "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libaegret_c.so"
	umask 022 && sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
		aegret.pc.in >"$(DESTDIR)$(LIBDIR)/pkgconfig/aegret.pc"

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/include/aegret.h" "$(DESTDIR)$(LIBDIR)/pkgconfig/aegret.pc" \
		"$(DESTDIR)$(LIBDIR)"/libaegret_c.a "$(DESTDIR)$(LIBDIR)"/libaegret_c.so "$(DESTDIR)$(LIBDIR)/$(SONAME)"
