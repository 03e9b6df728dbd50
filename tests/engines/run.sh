#!/usr/bin/env bash
# Runs the browser tests for `make check`, or says why not.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")

skip() {
    echo "SKIP: the browser tests $*"
    exit 77
}

[[ ${BROWSER_TESTS:-} != no ]] || skip "are switched off by BROWSER_TESTS=no"
node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null ||
    skip "need Node.js 20 or later"
command -v "${CHROMIUM:-chromium}" >/dev/null || skip "need chromium, or its path in CHROMIUM"
[[ -d $here/node_modules ]] || skip "need their npm packages, which etc/run tests installs"
exec node --test-reporter=tap "$here/all.js"
