TESTS += tests/shipping/exports.sh
# `etc/run shipping` builds the game.
EXTRA_DIST += tests/shipping/CMakeLists.txt tests/shipping/exports.sh tests/shipping/game.c
