# GNUmakefile builds these, with clang.
EXTRA_DIST += \
	tests/fuzz/GNUmakefile \
	tests/fuzz/bytes.c \
	tests/fuzz/common.dict \
	tests/fuzz/content.c \
	tests/fuzz/findings \
	tests/fuzz/fuzz.h \
	tests/fuzz/game.c tests/fuzz/game.h \
	tests/fuzz/main.c \
	tests/fuzz/mutate.c \
	tests/fuzz/page_seeds.c \
	tests/fuzz/pictures.c \
	tests/fuzz/paintings.c \
	tests/fuzz/pixels.c \
	tests/fuzz/planning.c \
	tests/fuzz/png_draft.c \
	tests/fuzz/psd.c \
	tests/fuzz/replies.c \
	tests/fuzz/seeds tests/fuzz/seeds.c \
	tests/fuzz/settings.c \
	tests/fuzz/sources.c \
	tests/fuzz/stand_ins.c

FUZZ_SECONDS = 300
.PHONY: fuzz
fuzz:
	BUILD_DIR='$(abs_builddir)' $(srcdir)/etc/run fuzz $(FUZZ_SECONDS)

# The folder is not a program, though make's built-in rules would link it from seeds.c.
tests/fuzz/seeds: ;
EXTRA_DIST += tests/fuzz/http.c
