EXTRA_PROGRAMS += tests/bench/bench
tests_bench_bench_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_bench_bench_LDFLAGS = -static
tests_bench_bench_LDADD = tests/support/libaseprite.la tests/support/libpsd.la client/libatlasd.la $(CLIENT_LIBS) $(DAEMON_LINK)
tests_bench_bench_SOURCES = \
	tests/bench/art.c tests/bench/art.h \
	tests/bench/atlasctl.c \
	tests/bench/bench.h \
	tests/bench/builds.c \
	tests/bench/calls.c \
	tests/bench/company.c \
	tests/bench/compress.c tests/bench/compress.h \
	tests/bench/corner.c \
	tests/bench/documents.c tests/bench/documents.h \
	tests/bench/downloads.c \
	tests/bench/first.c \
	tests/bench/generated.c tests/bench/generated.h \
	tests/bench/http.c \
	tests/bench/idle.c tests/bench/idle.h \
	tests/bench/interfaces.c tests/bench/interfaces.h \
	tests/bench/library.c \
	tests/bench/main.c \
	tests/bench/measure.c tests/bench/measure.h \
	tests/bench/memory.c \
	tests/bench/meshes.c \
	tests/bench/pages.c tests/bench/pages.h \
	tests/bench/polling.c \
	tests/bench/psd.c \
	tests/bench/repaint.c \
	tests/bench/routes.c \
	tests/bench/saves.c tests/bench/saves.h \
	tests/bench/scale.c \
	tests/bench/screens.c \
	tests/bench/table.c tests/bench/table.h \
	tests/bench/texts.c \
	tests/bench/textures.c \
	tests/bench/tools.c tests/bench/tools.h \
	tests/bench/tree.c tests/bench/tree.h \
	tests/bench/viewer.c tests/bench/viewer.h \
	tests/bench/wear.c \
	tests/bench/web.c \
	tests/bench/wide.c tests/bench/wide.h \
	tests/bench/wide_sources.c \
	tests/bench/wine.c

EXTRA_DIST += \
	docs/maintainers/benchmark.md \
	tests/bench/peers/assetpack.js \
	tests/bench/peers/driver.js \
	tests/bench/peers/free-tex-packer.js \
	tests/bench/peers/package.json tests/bench/peers/package-lock.json \
	tests/bench/peers/peers.d.ts \
	tests/bench/peers/web.js tests/bench/peers/web-page.js tests/bench/peers/web-setups.js
