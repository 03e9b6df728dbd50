# shellcheck shell=bash
# Builds and runs tests/bench/. Only its tables go to standard output.

# Builds atlasd.exe as a release has it, and starts Wine for as long as the calling shell lasts.
prepare_wine_rows() {
    local folder=$BUILD_DIR/bench-windows
    install_packages wine
    configure_target windows-x86_64 "$folder" >&2
    BUILD_DIR=$folder run_make daemon/atlasd.exe >&2
    export ATLASD_EXE=$folder/daemon/atlasd.exe
    start_wine_server "$TASK_CACHE/bench-wine" >/dev/null 2>&1
}

# prepare_vite_rows FOLDER: installs the npm packages of this build there.
prepare_vite_rows() {
    [[ ${CHROMIUM:-} ]] || install_packages browser
    export CHROMIUM=${CHROMIUM:-$(command -v chromium)}
    rm -rf "$1"/{packed,node_modules/atlasd*}
    pack_this_build "$1/packed"
    (cd "$1" && npm install --no-save "${NPM_QUIETLY[@]}" ./packed/*.tgz >&2)
}

task_bench() (
    local peers=$BUILD_DIR/bench-peers
    install_packages build bench
    build tests/bench/bench
    if [[ ! " $* " =~ \ (--no-peers|--help)\  || " $* " == *" vite "* ]]; then
        install_node_modules "$SOURCE_DIR/tests/bench/peers" "$peers"
        cp "$SOURCE_DIR"/tests/bench/peers/*.js "$peers" # Node looks for packages beside a script.
    fi
    [[ " $* " != *" wine "* ]] || prepare_wine_rows
    [[ " $* " != *" vite "* ]] || prepare_vite_rows "$peers"
    export ATLASD_BUILD_DIR=$BUILD_DIR ATLASD_CORPUS=${ATLASD_CORPUS:-$SOURCE_DIR/../shared/corpus}
    "$BUILD_DIR/tests/bench/bench" "$@"
    [[ " $* " == *" --help "* ]] || bench_two_files "$@"
)
