#!/usr/bin/env bash
# The dashboard's browser tests, which Firefox can run too.
exec "$(dirname "${BASH_SOURCE[0]}")/run.sh" dashboard
