#!/usr/bin/env bash
# The engines' browser tests. They need WebGL, which Firefox lacks without a display.
exec "$(dirname "${BASH_SOURCE[0]}")/run.sh" games
