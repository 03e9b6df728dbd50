#!/usr/bin/env bash
# Usage: tidy.sh BUILD_DIR PASSED_DIR FILE [CLANG_TIDY_OPTION...]
# Runs clang-tidy on a file, unless PASSED_DIR says that the very same input has passed before.
# CROSS_HOST names the system that BUILD_DIR is for, if that is another.
set -euo pipefail
build=$1 passed=$2 file=$3 options=("${@:4}")
# Clang would look for that system's headers beside the compiler on PATH, which may be ccache.
[[ ! ${CROSS_HOST:-} ]] || options+=(--extra-arg={--target="$CROSS_HOST",--sysroot=/usr})

# All that the verdict depends on. The files are taken whole, since preprocessing would drop the
# macros and NOLINT comments. Paths are relative, so that one clone's verdicts serve another.
describe_input() {
    local flags source
    source=$(realpath --relative-to="$build" "$file")
    mapfile -t flags <"$build/compile_flags.txt"
    printf '%s\n' "${flags[@]}" "${options[@]}" &&
        clang-tidy --version &&
        clang-tidy --dump-config "$file" -- &&
        cd "$build" &&
        "${CROSS_HOST:+$CROSS_HOST-}gcc" "${flags[@]}" -M -MT "" "$source" | tr -d ':\134' | xargs sha256sum
}

input=$(describe_input | sha256sum)
record=$passed/${input%% *}
[[ -e $record ]] || clang-tidy --quiet -p "$build" "${options[@]}" "$file"
touch "$record"
