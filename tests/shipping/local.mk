TESTS += tests/shipping/astc.sh
TESTS += tests/shipping/completion.sh tests/shipping/exports.sh tests/shipping/manual.sh
# `etc/run shipping` and `etc/run installs` build the game.
EXTRA_DIST += \
	tests/shipping/CMakeLists.txt \
	tests/shipping/astc.sh \
	tests/shipping/completion.sh \
	tests/shipping/exports.sh \
	tests/shipping/game.c \
	tests/shipping/installed.sh \
	tests/shipping/manual.sh \
	tests/shipping/readline.bash
