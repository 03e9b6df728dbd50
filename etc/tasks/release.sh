# shellcheck shell=bash
# What is handed to users. Each target fills $BUILD_DIR/release/TARGET, and gets an archive beside it.
# shellcheck disable=SC2153 # use_target sets TARGET.

PROGRAM_TARGETS=(linux-x86_64 linux-aarch64 windows-x86_64 macos-arm64)
RELEASE_TARGETS=("${PROGRAM_TARGETS[@]}" client npm) # In the order that they are made.

# shellcheck disable=SC2034 # install_packages reads it.
PACKAGES["release"]="imagemagick python3 qemu-user-static xz-utils zip"

atlasd_version() {
    sed -n 's/^AC_INIT(.*\[\([0-9.]*\)\])/\1/p' "$SOURCE_DIR/configure.ac"
}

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

# pack_tar TAR_ARGUMENT...: the same files give the same bytes.
pack_tar() {
    tar --create --sort=name --mtime=2000-01-01Z --owner=0 --group=0 --numeric-owner --mode=go=rX "$@"
}

# notice TITLE FILE...
notice() {
    printf '\n======== %s\n\n' "$1"
    cat "${@:2}"
}

# Of what the compiler links by itself. GCC's and Clang's own routines ask for no notice.
runtime_notices() {
    local package=libc6-dev
    case $TARGET in
    linux-*)
        [[ $HOST == "$(cc -dumpmachine)" ]] || package=libc6-dev-arm64-cross
        notice "glibc, from Debian's $package $(dpkg-query -W -f '${Version}' "$package")" \
            "/usr/share/doc/$package/copyright" /usr/share/common-licenses/LGPL-2.1
        ;;
    windows-*) notice "The MinGW-w64 runtime" /usr/share/doc/mingw-w64-common/copyright ;;
    esac
}

print_notices() {
    local library row
    echo "These programs are linked with the libraries below. relink/ is for those under the LGPL."
    echo "This software is based in part on the work of the Independent JPEG Group."
    for library in astcenc "${LIBRARIES[@]}"; do
        read -ra row <<<"${LIBRARY_SOURCES[$library]}"
        (cd "$(library_source "$library")" &&
            notice "${row[0]%/*}, from Debian's source $(library_version "$library")" "${row[@]:1}")
    done
    notice uthash <(sed '/\*\//q' /usr/include/uthash.h)
    notice qoi <(sed '/^-- About/,$d' /usr/include/qoi.h)
    runtime_notices
}

# link_line PROGRAM RELINK_FOLDER: copies there what make links the program from, and prints the
# command that links it in that folder.
link_line() {
    local word words line extra=() program=${1##*/}
    case $TARGET in
    linux-*) extra=(-static '-Wl,--wrap=getaddrinfo' static_glibc.o) ;;
    windows-*) extra=(-static '-Wl,--no-insert-timestamp') ;;
    esac
    rm "$BUILD_DIR/$1"
    line=$(make -C "$BUILD_DIR" V=1 "$1" | sed -n "s|^libtool: link: ${TARGET_CC[*]} ||p")
    read -ra words <<<"$line"
    # shellcheck disable=SC2016 # link.sh expands it.
    printf '$CC -s -Llib %s' "${extra[*]}"
    for word in "${words[@]}"; do
        case $word in
        "$1") word=$program ;;
        *.[oa]) (cd "$BUILD_DIR" && cp --parents "$word" "$2") ;;
        -l*) [[ ! -f $LIBRARY_PREFIX/lib/lib${word#-l}.a ]] ||
            cp "$LIBRARY_PREFIX/lib/lib${word#-l}.a" "$2/lib" ;;
        -o | -pthread | -Wl,* | -m*) ;;
        *) continue ;;
        esac
        printf ' %s' "$word"
    done
    echo
}

# fill_relink FOLDER: all that is needed to link the programs, and the LGPL libraries' source.
fill_relink() {
    local library source
    mkdir -p "$1"/{lib,sources}
    cp "$SOURCE_DIR/etc/release/relink.txt" "$1/README.txt"
    [[ $TARGET != linux-* ]] ||
        "${TARGET_CC[@]}" -O2 -c -o "$1/static_glibc.o" "$SOURCE_DIR/etc/release/static_glibc.c"
    {
        # shellcheck disable=SC2016 # link.sh expands these.
        printf '#!/bin/sh\nset -e\ncd "$(dirname "$0")"\n: "${CC:=%s}"\n' "${TARGET_CC[*]}"
        link_line "daemon/atlasd$EXE" "$1"
        link_line "client/atlasctl$EXE" "$1"
    } >"$1/link.sh"
    for library in "${LGPL_LIBRARIES[@]}"; do
        source=$(library_source "$library")
        pack_tar -C "${source%/*}" --exclude=.pc "${source##*/}" | xz -1 >"$1/sources/${source##*/}.tar.xz"
    done
    pack_tar -C "$SOURCE_DIR" etc/tasks/cross.sh etc/release/libraries | xz >"$1/sources/recipes.tar.xz"
}

# release_programs TARGET FOLDER. They are linked as a user would link them again, so that is tried.
release_programs() (
    local log
    use_target "$1"
    configure_target "$1" "$BUILD_DIR" --with-astcenc
    say "Building for $1"
    run_make "daemon/atlasd$EXE" "client/atlasctl$EXE"
    fill_relink "$2/relink"
    # glibc warns of each lookup that static_glibc.c sees to.
    log=$(sh "$2/relink/link.sh" 2>&1) || die "the programs for $1 do not link:"$'\n'"$log"
    mkdir "$2/bin"
    mv "$2"/relink/{atlasd,atlasctl}"$EXE" "$2/bin"

    print_notices >"$2/NOTICES.txt"
    cp -r "$SOURCE_DIR"/{LICENSE,README.md,CHANGELOG.md,docs} "$2"
    sed "s/@VERSION@/$(atlasd_version)/; s/@TARGET@/$1/" "$SOURCE_DIR/etc/release/README.txt" \
        >"$2/README.txt"
)

# check_programs TARGET FOLDER: against the programs of this machine.
check_programs() (
    [[ $1 == macos-* ]] || build etc/demo/draw-art
    say "Checking $1"
    if [[ $1 == windows-* ]]; then
        install_packages wine
        start_wine_server "$TASK_CACHE/release-wine" >/dev/null 2>&1
    fi
    "$SOURCE_DIR/tests/shipping/released.sh" "$@" "$BUILD_DIR" >&2
)

# archive_release TARGET
archive_release() (
    local name archive sums
    name=atlasd-$1-$(atlasd_version)
    cd "$BUILD_DIR/release" || return
    sums=$(cd "$1" && find . -type f -printf '%P\0' | LC_ALL=C sort -z | xargs -0 sha256sum)
    echo "$sums" >"$1/SHA256SUMS"
    if [[ $1 == windows-* ]]; then
        archive=$name.zip
        pack_tar --transform "s/^$1/$name/" "$1" | tar --extract
        find "$name" | LC_ALL=C sort | TZ=UTC zip -q9X --names-stdin "$archive"
        rm -r "$name"
    else
        archive=$name.tar.gz
        pack_tar --transform "s/^$1/$name/" "$1" | gzip -9n >"$archive"
    fi
    sha256sum "$archive" >"$archive.sha256"
    say "Wrote $PWD/$1 and $archive"
)

# task_release [TARGET...]. A target that fails its checks gets no archive.
task_release() {
    local target folder
    (($#)) || set -- "${RELEASE_TARGETS[@]}"
    for target; do
        [[ " ${RELEASE_TARGETS[*]} " == *" $target "* ]] ||
            die "there is no release target \"$target\"; there are: ${RELEASE_TARGETS[*]}"
    done
    for target in "${RELEASE_TARGETS[@]}"; do
        [[ " $* " == *" $target "* ]] || continue
        folder=$BUILD_DIR/release/$target
        rm -rf "$folder" "$BUILD_DIR/release/atlasd-$target-"*
        mkdir -p "$folder"
        if [[ $target == client ]]; then
            release_client "$folder"
        elif [[ $target == npm ]]; then
            release_npm "$folder"
        else
            install_packages build art release
            BUILD_DIR=$BUILD_DIR/cross/$target release_programs "$target" "$folder"
            check_programs "$target" "$folder"
        fi
        archive_release "$target"
    done
}
