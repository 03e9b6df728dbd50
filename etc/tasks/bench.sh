# shellcheck shell=bash
# Builds and runs tests/bench/. Only its tables go to standard output.

task_bench() {
    local peers=$BUILD_DIR/bench-peers
    install_packages build bench
    build tests/bench/bench
    if [[ ! " $* " =~ \ (--no-peers|--help)\  ]]; then
        install_node_modules "$SOURCE_DIR/tests/bench/peers" "$peers"
        cp "$SOURCE_DIR"/tests/bench/peers/*.js "$peers" # Node looks for packages beside a script.
    fi
    export ATLASD_BUILD_DIR=$BUILD_DIR ATLASD_CORPUS=${ATLASD_CORPUS:-$SOURCE_DIR/../shared/corpus}
    "$BUILD_DIR/tests/bench/bench" "$@"
    [[ " $* " == *" --help "* ]] || bench_two_files "$@"
}
