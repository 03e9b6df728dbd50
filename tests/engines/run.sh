#!/usr/bin/env bash
# run.sh PART: runs that part of the browser tests for `make check`, or says why not.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")

skip() {
    echo "SKIP: the browser tests $*"
    exit 77
}

[[ ${BROWSER_TESTS:-} != no ]] || skip "are switched off by BROWSER_TESTS=no"
node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null ||
    skip "need Node.js 20 or later"
if [[ ${BROWSER_ENGINE:-} == firefox ]]; then
    command -v "${FIREFOX:-firefox-esr}" >/dev/null || skip "need firefox-esr, or a path in FIREFOX"
else
    command -v "${CHROMIUM:-chromium}" >/dev/null || skip "need chromium, or its path in CHROMIUM"
fi
[[ -d $here/node_modules ]] || skip "need their npm packages, which etc/run tests installs"

# A browser keeps files in the home folder, and atlasd would by default.
home=$(mktemp -d -t atlasd-home-XXXXXX)
trap 'rm -rf "$home"' EXIT
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME
HOME=$home XDG_CACHE_HOME=$home node --test-reporter=tap "$here/all.js" "$1"
