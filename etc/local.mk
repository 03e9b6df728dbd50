EXTRA_DIST += \
	.ci/run .clang-format .clang-tidy .npmrc \
	eslint.config.js package.json package-lock.json tsconfig.json \
	docs/images/dashboard.png \
	docs/images/demo.png \
	etc/debian/atlasd.docs etc/debian/atlasd.install etc/debian/atlasd.links \
	etc/debian/control \
	etc/debian/libatlasd-dev.examples etc/debian/libatlasd-dev.install \
	etc/debian/libatlasd1.install \
	etc/debian/not-installed \
	etc/debian/rules \
	etc/debian/source/format \
	etc/run \
	etc/tasks/bench.sh \
	etc/tasks/build.sh \
	etc/tasks/cross.sh \
	etc/tasks/debian13.sh \
	etc/tasks/demo.sh \
	etc/tasks/editors.sh \
	etc/tasks/fuzz.sh \
	etc/tasks/installs.sh \
	etc/tasks/layers.sh \
	etc/tasks/lint.sh \
	etc/tasks/npm.sh \
	etc/tasks/package.sh \
	etc/tasks/packages.sh \
	etc/tasks/races.supp \
	etc/tasks/release.sh \
	etc/tasks/shipping.sh \
	etc/tasks/sources.sh \
	etc/tasks/tests.sh \
	etc/tasks/tidy.sh \
	etc/tasks/two_files.sh \
	etc/tasks/wine.sh

# Tools for working on atlasd, which a plain `make` leaves out.
EXTRA_PROGRAMS += etc/demo/draw-art etc/demo/draw-picture
CLEANFILES += $(EXTRA_PROGRAMS)
.PHONY: tools
tools: $(EXTRA_PROGRAMS)

AM_CPPFLAGS += $(CAIRO_CFLAGS)
etc_demo_draw_art_LDADD = $(DAEMON_LINK) $(CAIRO_LIBS)
etc_demo_draw_art_SOURCES = \
	etc/demo/draw-art.c \
	etc/demo/hero.c \
	etc/demo/items.c \
	etc/demo/lettering.c \
	etc/demo/paint.c etc/demo/paint.h \
	etc/demo/sprites.h \
	etc/demo/world.c
etc_demo_draw_picture_LDADD = $(DAEMON_LINK) $(CAIRO_LIBS)
etc_demo_draw_picture_SOURCES = etc/demo/draw-picture.c etc/demo/paint.c

# systemd user units: one for a folder of art, and one for a config that names its roots.
if SYSTEMD_UNITS
userunit_DATA = etc/atlasd@.service etc/atlasd-config@.service
endif
EXTRA_DIST += etc/atlasd.service.in
CLEANFILES += $(userunit_DATA)
WRITE_UNIT = $(MKDIR_P) etc && sed -e 's|%bindir%|$(bindir)|' -e 's|%type%|$(SERVICE_TYPE)|' \
	-e 's|%unit%|$(@F)|' <$(srcdir)/etc/atlasd.service.in >$@
etc/atlasd@.service: etc/atlasd.service.in Makefile
	$(AM_V_GEN)$(WRITE_UNIT) -e 's|%arguments%|%f|' -e 's|%example%|~/game/art|'
etc/atlasd-config@.service: etc/atlasd.service.in Makefile
	$(AM_V_GEN)$(WRITE_UNIT) -e 's|%arguments%|--config %f|' -e 's|%example%|~/game/atlasd.json|'

# For clang-tidy and clangd.
CLEANFILES += compile_flags.txt
compile_flags.txt: Makefile
	$(AM_V_GEN)printf '%s\n' $(DEFS) -I. $(AM_CPPFLAGS) $(CPPFLAGS) -idirafter $(srcdir)/client $(CLIENT_CFLAGS) $(AM_CFLAGS) \
		$(EXAMPLE_CPPFLAGS) $(GLES2_CFLAGS) >$@
