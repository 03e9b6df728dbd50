# shellcheck shell=bash
# What is handed to users. Each target fills $BUILD_DIR/release/TARGET, and gets an archive beside it.

RELEASE_TARGETS=(client)

# release_client FOLDER
release_client() {
    local sources recipe=$SOURCE_DIR/etc/release/client
    install_packages sources
    have_node 18 || die "this needs Node.js 18 or later"
    read -ra sources < <(node "$recipe/generate.js" --sources)
    fetch_sources "${sources[@]}"
    node "$recipe/generate.js" "$DEBIAN_SOURCES" "$1"
    cp "$SOURCE_DIR/client/atlasd.h" "$recipe/CMakeLists.txt" "$1"
}

# archive_release TARGET: the same files give the same bytes.
archive_release() (
    local name
    name=atlasd-$1-$(sed -n 's/^AC_INIT(.*\[\([0-9.]*\)\])/\1/p' "$SOURCE_DIR/configure.ac")
    cd "$BUILD_DIR/release" || return
    tar --create --sort=name --mtime=2000-01-01Z --owner=0 --group=0 --numeric-owner --mode=go=rX \
        --transform "s/^$1/$name/" "$1" | gzip -9n >"$name.tar.gz"
    sha256sum "$name.tar.gz" >"$name.tar.gz.sha256"
    say "Wrote $PWD/$1 and $name.tar.gz"
)

# task_release [TARGET...]
task_release() {
    local target
    (($#)) || set -- "${RELEASE_TARGETS[@]}"
    for target; do
        [[ " ${RELEASE_TARGETS[*]} " == *" $target "* ]] ||
            die "there is no release target \"$target\"; there are: ${RELEASE_TARGETS[*]}"
    done
    for target; do
        rm -rf "$BUILD_DIR/release/$target"
        mkdir -p "$BUILD_DIR/release/$target"
        "release_$target" "$BUILD_DIR/release/$target"
        archive_release "$target"
    done
}
