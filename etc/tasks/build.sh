# shellcheck shell=bash
# The out-of-tree build that every task starts from.

run_make() {
    make -C "$BUILD_DIR" -s -j"$JOBS" --no-print-directory --output-sync=target \
        LIBTOOLFLAGS=--silent "$@"
}

# Debian's folder of links puts ccache in front of every compiler, the cross ones too. Paths are
# hashed as relative ones, so that every clone finds what another compiled.
use_compiler_cache() {
    install_packages ccache
    export PATH=/usr/lib/ccache:$PATH CCACHE_DIR=$TASK_CACHE/ccache
    export CCACHE_BASEDIR=$SOURCE_DIR CCACHE_NOHASHDIR=1
}

# Once there is a Makefile, it keeps itself and configure up to date.
configure_once() {
    local flags wanted="${CONFIGURE_FLAGS:-} ${CFLAGS:-}" record=$BUILD_DIR/configured-with
    if [[ ! -x $SOURCE_DIR/configure || ! -f $SOURCE_DIR/Makefile.in ]]; then
        say "Generating configure"
        autoreconf --install "$SOURCE_DIR" >&2
    fi
    [[ -f $BUILD_DIR/Makefile && -f $record && $(<"$record") == "$wanted" ]] && return

    say "Configuring $BUILD_DIR"
    mkdir -p "$BUILD_DIR"
    read -ra flags <<<"${CONFIGURE_FLAGS:-}"
    # By a relative path, since Automake refuses a source path with a space in it.
    (cd "$BUILD_DIR" && "$(realpath --relative-to=. "$SOURCE_DIR")/configure" -q "${flags[@]}" >&2)
    run_make clean >/dev/null # Objects do not know which flags made them.
    printf '%s\n' "$wanted" >"$record"
}

# build [MAKE_TARGET...]
build() {
    configure_once
    say "Building"
    run_make all "$@" >&2
}

task_build() {
    install_packages build
    build "$@"
    say "Built $BUILD_DIR/daemon/atlasd and $BUILD_DIR/client/atlasctl"
}
