# shellcheck shell=bash
# Every linter, over all code. They all run, so that one pass shows every finding.

# Prints the project's files that match a find(1) test, each ended by a NUL.
source_files() {
    find . \( -path './_build*' -o -name .git -o -name node_modules -o -path ./build-aux \
        -o -samefile "$BUILD_DIR" \) -prune -o -type f \( "$@" \) -print0
}

lint_format() {
    source_files -name '*.[ch]' -o -name '*.cpp' | xargs -0 clang-format --dry-run --Werror
}

lint_layers() {
    etc/tasks/layers.sh
}

lint_shell() {
    source_files -name '*.sh' -o -name '*.bash' -o -name run |
        xargs -0 shellcheck --external-sources
}

lint_lua() {
    luacheck --quiet --no-color --config client/love/.luacheckrc client/love tests/love
}

lint_javascript() {
    local status=0
    node_modules/.bin/eslint --max-warnings 0 . || status=1
    node_modules/.bin/tsc || status=1
    if source_files -name package-lock.json | xargs -0 grep -Hm1 '"resolved":'; then
        echo "A lock file names a registry: use npm install --omit-lockfile-registry-resolved"
        status=1
    fi
    return "$status"
}

# tidy_files BUILD_FOLDER FIND_TEST...: largest first, so that no core is left alone with a slow file.
tidy_files() {
    local depth=() passed=$TASK_CACHE/passed-tidy
    mkdir -p "$passed"
    find "$passed" -type f -mtime +30 -delete
    [[ ! ${ANALYZER_NODES:-} ]] ||
        depth=(--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes="$ANALYZER_NODES"})
    source_files -name '*.c' "${@:2}" | xargs -0 stat --printf "%s %n\0" | sort -znr | cut -zd" " -f2- |
        xargs -0 -P"$JOBS" -I{} etc/tasks/tidy.sh "$1" "$passed" {} "${depth[@]}" 2>&1 |
        sed -uE '/^[0-9]+ warnings? generated\.$/d'
}

ONLY_FOR_WINDOWS=(\( -path './*/windows/*' -o -name '*_windows.c' \))

lint_tidy() {
    tidy_files "$BUILD_DIR" ! "${ONLY_FOR_WINDOWS[@]}"
}

lint_tidy_windows() {
    CROSS_HOST=x86_64-w64-mingw32 tidy_files "$WINDOWS_DIR" "${ONLY_FOR_WINDOWS[@]}"
}

task_lint() {
    local linter failed=()
    install_packages build art examples tests lint
    install_typescript
    build compile_flags.txt
    configure_target windows-x86_64 "$WINDOWS_DIR" --without-astcenc
    make_for_windows compile_flags.txt

    cd "$SOURCE_DIR" || return
    for linter in format layers shell lua javascript tidy tidy_windows; do
        say "Linting: $linter"
        "lint_$linter" || failed+=("$linter")
    done
    ((${#failed[@]} == 0)) || die "lint failed: ${failed[*]}"
    say "Lint is clean"
}
