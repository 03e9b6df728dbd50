#!/usr/bin/env bash
# The shared library and atlasd.o export just what atlasd.h declares, and the static one defines only atlasd_
# names. Checks the libraries given, or else those of this build.
set -euo pipefail
shopt -s nullglob

header=$(dirname "${BASH_SOURCE[0]}")/../../client/atlasd.h

declared() {
    tr '\n' ' ' <"$header" | grep -oP '(?<!define )ATLASD_API [^(;]*\Katlasd_\w+(?=\()' | sort
}

# Names that start with two underscores are the compiler's, such as a sanitizer's.
defined() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 && $3 !~ /^__/ { print $3 }' | sort
}

(($#)) || set -- "$ATLASD_BUILD_DIR"/client/.libs/libatlasd.{[a],s[o]}
(($#)) || { echo "No library was built" && exit 1; }

for library; do
    if [[ $library == *.a ]]; then
        wrong=$(defined "$library" | sed '/^atlasd_/d' && comm -23 <(declared) <(defined "$library"))
    elif [[ $library == *.o ]]; then
        wrong=$(comm -3 <(declared) <(defined "$library"))
    else
        wrong=$(comm -3 <(declared) <(defined --dynamic "$library"))
    fi
    if [[ -n $wrong ]]; then
        printf '%s lacks these names, or should not have them:\n%s\n' "$library" "$wrong"
        exit 1
    fi
done
