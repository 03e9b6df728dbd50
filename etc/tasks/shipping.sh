# shellcheck shell=bash
# Builds the library in each way that docs/shipping.md describes. Works in $BUILD_DIR/shipping.

OFFLINE_PACKAGES=(jansson libpng libjpeg zlib)

build_sample_assets() {
    mkdir -p art/hero
    convert -size 12x8 'xc:#336699' art/hero/idle.png
    "$BUILD_DIR/daemon/atlasd" build art --profile full --store store --out assets
}

# play GAME
play() {
    local seen
    seen=$(env -u ATLASD_URL -u ATLASD_PROFILE "$1" assets hero hero/idle.png)
    [[ $seen == "12x8 #336699" ]] || die "$1 saw $seen"
}

# refuse_network PROGRAM_OR_LIBRARY
refuse_network() {
    local imports
    imports=$(nm --dynamic --undefined-only "$1")
    ! grep -E ' (curl_|ZSTD_|socket|connect|getaddrinfo)' <<<"$imports" ||
        die "$1 was built without networking, yet calls these"
}

# with_only_packages "PACKAGE..." COMMAND...: pkg-config finds no other package for the command.
with_only_packages() {
    local package folder
    folder=$(mktemp -d "$PWD/packages-XXXXXX")
    for package in $1; do
        # What a package needs only for static linking would bring in half the machine.
        sed '/^Requires.private:/d' "$(pkg-config --variable=pcfiledir "$package")/$package.pc" \
            >"$folder/$package.pc"
    done
    PKG_CONFIG_PATH="" PKG_CONFIG_LIBDIR=$folder "${@:2}"
}

# ship_with_autotools NAME "PACKAGE..." CONFIGURE_FLAG...
ship_with_autotools() {
    local name=$1 BUILD_DIR=$PWD/$1 flags static=()
    say "Shipping with configure ${*:3}"
    CFLAGS=-O0 \
        CONFIGURE_FLAGS="--enable-werror --disable-dependency-tracking --prefix=/installed ${*:3}" \
        with_only_packages "$2" configure_once
    run_make install DESTDIR="$BUILD_DIR" >/dev/null 2>"$name/install.log" ||
        die "$(<"$name/install.log")"

    local lib=$name/installed/lib
    [[ -e $lib/libatlasd.so ]] || static=(--static)
    read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs atlasd \
        --define-variable=prefix="$name/installed" "${static[@]}")
    cc -o "$name/game" "$SOURCE_DIR/tests/shipping/game.c" "${flags[@]}"
    LD_LIBRARY_PATH=$lib play "$name/game"
}

# ship_with_cmake NAME CMAKE_FLAG...
ship_with_cmake() {
    say "Shipping with cmake ${*:2}"
    CFLAGS="-Wall -Wextra -Werror" cmake -S "$SOURCE_DIR/tests/shipping" -B "$@" >/dev/null
    cmake --build "$1" --parallel "$JOBS" >/dev/null
    play "$1/game"
}

# The host's own include folder would hide the target's C library, so only these are lent.
lend_headers() {
    local header
    mkdir include
    for header in curl jansson.h jansson_config.h jconfig.h jerror.h jmorecfg.h jpeglib.h \
        lcms2.h libdeflate.h png.h pngconf.h pnglibconf.h stb xxhash.h zconf.h zlib.h zstd.h \
        zstd_errors.h; do
        find /usr/include/ "/usr/include/$(cc -print-multiarch)/" -maxdepth 1 -name "$header" \
            -exec ln -sf {} include/ \;
    done
}

# cross_compile TARGET GCC_ARGUMENT...
cross_compile() {
    mkdir -p "$1"
    (cd "$1" && "$1-gcc" -c -std=c11 -Wall -Wextra -Werror -isystem ../include -I"$SOURCE_DIR" "${@:2}")
}

# The wine task builds atlasctl for Windows.
compile_for_other_machines() {
    local library=(-D_POSIX_C_SOURCE=200809L -DATLASD_BUILDING "$SOURCE_DIR"/{client,client/{io,decode,model,net,game},protocol}/*.c)
    local tool
    mapfile -t tool < <(find "$SOURCE_DIR/client/ctl" -name '*.c' ! -name '*_windows.c')
    say "Compiling for Windows and aarch64"
    lend_headers
    cross_compile x86_64-w64-mingw32 -DDLL_EXPORT "${library[@]}"
    cross_compile aarch64-linux-gnu "${library[@]}"
    cross_compile aarch64-linux-gnu -D_POSIX_C_SOURCE=200809L '-DPACKAGE_VERSION=""' "${tool[@]}"
    cross_compile aarch64-linux-gnu -D_GNU_SOURCE -I"$SOURCE_DIR/daemon" -isystem ../include/stb \
        "$SOURCE_DIR"/daemon/image/*.c
}

task_shipping() {
    local work=$BUILD_DIR/shipping exports=$SOURCE_DIR/tests/shipping/exports.sh
    install_packages build tests shipping
    build
    rm -rf "$work"
    mkdir "$work"
    cd "$work" || return
    build_sample_assets

    compile_for_other_machines

    ship_with_autotools client "${OFFLINE_PACKAGES[*]} libcurl libzstd" --disable-daemon --disable-static
    "$exports" client/installed/lib/libatlasd.so
    ! grep libcurl <(ldd client/installed/lib/libatlasd.so) || die "libatlasd should not link this"
    ship_with_autotools offline "${OFFLINE_PACKAGES[*]}" --disable-network --disable-shared
    "$exports" offline/installed/lib/libatlasd.a
    refuse_network offline/game

    with_only_packages "${OFFLINE_PACKAGES[*]} libzstd" ship_with_cmake cmake-static
    "$exports" cmake-static/atlasd/libatlasd.a
    with_only_packages "${OFFLINE_PACKAGES[*]}" \
        ship_with_cmake cmake-offline -DATLASD_NETWORK=OFF -DBUILD_SHARED_LIBS=ON
    "$exports" cmake-offline/atlasd/libatlasd.so
    refuse_network cmake-offline/atlasd/libatlasd.so
    say "Every way of shipping works"
}
