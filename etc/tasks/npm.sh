# shellcheck shell=bash
# The npm packages: packing them, and trying them in the example games.

# shellcheck disable=SC2034 # install_packages reads it.
PACKAGES["npm"]="python3" # As a plain static server.

# tsc needs the types of the engines and of Vite, which the browser tests install.
install_typescript() {
    install_node_modules "$SOURCE_DIR" "$SOURCE_DIR"
    install_node_modules "$SOURCE_DIR/tests/engines" "$SOURCE_DIR/tests/engines"
}

# pack_npm FOLDER TARGET_FOLDER...: the package, and one for the programs of each target.
pack_npm() {
    install_typescript
    say "Packing the npm packages"
    node "$SOURCE_DIR/etc/release/npm/pack.js" "$(atlasd_version)" "$@" >&2
}

# release_npm FOLDER: with the programs of this version that have passed their checks.
release_npm() {
    local target made=()
    for target in "${PROGRAM_TARGETS[@]}"; do
        ! compgen -G "$BUILD_DIR/release/atlasd-$target-$(atlasd_version).*.sha256" >/dev/null ||
            made+=("$BUILD_DIR/release/$target")
    done
    ((${#made[@]})) || die "npm needs programs to pack, as in: etc/run release linux-x86_64 npm"
    pack_npm "$1" "${made[@]}"
}

# pack_this_build FOLDER [TARGET_FOLDER...]: these programs run only where their libraries are.
pack_this_build() {
    local programs
    programs=$1/linux-$(uname -m)
    mkdir -p "$programs/bin"
    cp "$BUILD_DIR"/{daemon/atlasd,client/atlasctl} "$programs/bin"
    pack_npm "$1" "$programs" "${@:2}"
}

# task_npm [FOLDER]: tries the packages in that folder, or else packs this build.
task_npm() (
    local packed scratch
    have_node 20 || die "this needs Node.js 20.19 or later"
    scratch=$(mktemp -d -t atlasd-npm-XXXXXX)
    trap 'rm -rf "$scratch"' EXIT
    packed=$(realpath -- "${1:-$scratch/packed}")
    install_packages build art npm
    BROWSER_TESTS=yes install_browser_tests
    build etc/demo/draw-art
    if (($# == 0)); then
        mkdir -p "$scratch/macos-arm64" # For npm to pass over.
        pack_this_build "$packed" "$scratch/macos-arm64"
    fi
    say "Trying the packages in the example games"
    # Chromium and atlasd keep their files in the scratch folder, and npm where it always does.
    TMPDIR=$scratch XDG_CACHE_HOME=$scratch XDG_CONFIG_HOME=$scratch ATLASD_BUILD_DIR=$BUILD_DIR \
        node --test-reporter=spec "$SOURCE_DIR/tests/engines/packed/all.js" "$packed"
)
