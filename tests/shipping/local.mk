TESTS += tests/shipping/astc.sh tests/shipping/lacking.sh
TESTS += tests/shipping/completion.sh tests/shipping/exports.sh tests/shipping/manual.sh
# `etc/run shipping` and `etc/run installs` build the game.
EXTRA_DIST += \
	tests/shipping/CMakeLists.txt \
	tests/shipping/astc.sh \
	tests/shipping/completion.sh \
	tests/shipping/exports.sh \
	tests/shipping/game.c \
	tests/shipping/installed.sh \
	tests/shipping/lacking.sh \
	tests/shipping/manual.sh \
	tests/shipping/readline.bash

# `etc/run release` uses these.
EXTRA_DIST += \
	etc/release/README.txt \
	etc/release/libraries \
	etc/release/npm/pack.js etc/release/npm/programs.md etc/release/npm/tsconfig.json \
	etc/release/relink.txt \
	etc/release/static_glibc.c \
	tests/shipping/released.sh

# `etc/run release client` and `etc/run two-files` use these.
EXTRA_DIST += \
	etc/release/client/CMakeLists.txt \
	etc/release/client/atlasd.c.in \
	etc/release/client/c-text.js \
	etc/release/client/generate.js \
	etc/release/client/libraries.js \
	tests/engines/emscripten.js \
	tests/shipping/browser/game.c \
	tests/shipping/neighbours.cpp \
	tests/shipping/pictures.sh \
	tests/shipping/pixels.c
