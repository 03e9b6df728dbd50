# shellcheck shell=bash
# Installs atlasd in each way that docs/install.md describes, into private roots, and tries each
# once its build tree is gone.

# The three builds are unoptimised and alike, so that only the first compiles.
share_one_compilation() {
    toolchain=(CC="ccache gcc" CXX="ccache g++" CFLAGS=-O0 CXXFLAGS=-O0 CPPFLAGS= LDFLAGS=)
    export "${toolchain[@]}" CCACHE_NOCPP2=1
    [[ ${COMPILER_CACHE:-} == yes ]] || export CCACHE_DIR=$scratch/ccache CCACHE_NOCOMPRESS=1
    export with_pic=yes # The static library's objects are then the shared one's.
    export DEB_BUILD_OPTIONS="noopt nostrip terse" DPKG_DEB_COMPRESSOR_TYPE=none
}

# Later runs of configure start from the answers of the first, less its record of the environment.
share_configure_answers() {
    sed '/^ac_cv_env_/d; /_cv_\(build\|host\)=/d' "$scratch/config.cache" >"$scratch/config.site"
    export CONFIG_SITE=$scratch/config.site
}

# The other tasks build every test, so here one will do. Automake's slot for building a DVI manual
# is where a copy is installed, since distcheck removes its own.
install_from_tarball() {
    # Make would export its own compiler and flags in place of ours.
    local flags=(-q --disable-dependency-tracking --cache-file="$scratch/config.cache" "${toolchain[@]}")
    run_make distcheck DISTCHECK_CONFIGURE_FLAGS="${flags[*]@Q}" \
        AM_DISTCHECK_DVI_TARGET="install DESTDIR=$scratch/tarball" \
        TESTS=tests/unit/map check_PROGRAMS=tests/unit/map \
        check_LTLIBRARIES=tests/support/libsupport.la
}

install_from_packages() {
    local package
    mkdir "$scratch/packages"
    build_packages "$scratch/packages"
    for package in "$scratch"/packages/*.deb; do
        dpkg-deb --extract "$package" "$scratch/deb"
    done
}

install_from_clone() {
    local BUILD_DIR=$scratch/clone/_build/sub
    git -c advice.detachedHead=false clone --quiet "$SOURCE_DIR" "$scratch/clone"
    autoreconf --install "$scratch/clone"
    mkdir -p "$BUILD_DIR"
    (cd "$BUILD_DIR" &&
        ../../configure -q --disable-dependency-tracking --disable-static --prefix="$scratch/prefix")
    run_make install
    rm -rf "$scratch/clone"
}

check_tarball_is_whole() {
    local missing
    missing=$(comm -23 <(git -C "$SOURCE_DIR" ls-files | grep -v '^\.' | sort) \
        <(tar -tzf "$BUILD_DIR/atlasd-$(project_version).tar.gz" | cut -d/ -f2- | sort))
    [[ ! $missing ]] || die "not in the tarball:"$'\n'"$missing"
}

# try_install SOURCE ROOT PREFIX: shows the log only of an install that fails.
try_install() {
    local status
    say "Installing from the $1"
    set +e # After ||, the function would run on past its own errors.
    (set -e && "install_from_$1") >"$scratch/log" 2>&1
    status=$?
    set -e
    ((status == 0)) || die "$(tail -n 60 "$scratch/log")"
    "$SOURCE_DIR/tests/shipping/installed.sh" "$2" "$3"
}

task_installs() {
    install_packages build tests package ccache
    configure_once
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    share_one_compilation
    try_install tarball "$scratch/tarball" \
        "$BUILD_DIR/atlasd-$(project_version)/_inst"
    share_configure_answers
    try_install packages "$scratch/deb" /usr
    if [[ -e $SOURCE_DIR/.git ]]; then
        check_tarball_is_whole
        try_install clone "" "$scratch/prefix"
    else
        say "Skipping the clone: this is not a Git checkout"
    fi
    say "Every install works"
}
