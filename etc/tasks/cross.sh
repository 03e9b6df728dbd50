# shellcheck shell=bash
# Builds atlasd for another system, against static libraries that are made from Debian's sources.

# shellcheck source=etc/release/libraries/recipes.sh
source "$SOURCE_DIR/etc/release/libraries/recipes.sh"

# shellcheck disable=SC2034 # install_packages reads it.
PACKAGES+=(
    [cross]="build-essential autoconf automake libtool pkg-config dpkg-dev tcl uthash-dev libqoi-dev"
    ["linux-x86_64"]="nasm"
    ["linux-aarch64"]="g++-aarch64-linux-gnu libc6-dev-arm64-cross"
    ["windows-x86_64"]="g++-mingw-w64-x86-64-win32 nasm"
    ["macos-arm64"]=""
)

# Contracted floating point would make pixels depend on the CPU.
LIBRARY_FLAGS=(-O2 -ffp-contract=off -DNDEBUG -w)

# Zig brings Clang, a Mach-O linker and the headers of macOS's C library.
find_zig() {
    PATH=$PATH:$TASK_CACHE/zig/bin
    command -v zig >/dev/null && return
    command -v micromamba >/dev/null || die "building for macOS needs zig 0.15 on PATH"
    say "Installing zig"
    micromamba create --quiet --yes --prefix "$TASK_CACHE/zig" --channel conda-forge zig=0.15 >&2
}

# use_target TARGET: names its tools, and the folder of its libraries.
use_target() {
    TARGET=$1 LIBRARY_PREFIX=$TASK_CACHE/libraries/$1 EXE=
    case $1 in
    linux-x86_64) HOST=x86_64-linux-gnu ;;
    linux-aarch64) HOST=aarch64-linux-gnu ;;
    windows-x86_64) HOST=x86_64-w64-mingw32 EXE=.exe ;;
    macos-arm64) HOST=aarch64-apple-darwin ;;
    *) die "there is no target \"$1\"" ;;
    esac
    install_packages cross "$1"
    TARGET_CC=("$HOST-gcc") TARGET_CXX=("$HOST-g++") TARGET_AR=("$HOST-ar")
    if [[ $1 == macos-* ]]; then
        find_zig
        TARGET_CC=(zig cc -target aarch64-macos.11.0) TARGET_CXX=(zig c++ -target aarch64-macos.11.0)
        TARGET_AR=(zig ar)
    fi
}

# What a recipe may call. It runs in its library's source, and may write to $WORK.

# headers FOLDER FILE...: installs them in that folder of include/.
headers() {
    install -C -m 644 -D -t "$LIBRARY_PREFIX/include/$1" "${@:2}"
}

# fill TEMPLATE HEADER NAME=VALUE...: sets its @NAME@s and #cmakedefines. The rest are turned off.
fill() {
    local setting script=
    for setting in "${@:3}"; do
        script+="s|@${setting%%=*}@|${setting#*=}|g; s|#cmakedefine \(${setting%%=*}\b\)|#define \1|;"
    done
    sed "$script; /#cmakedefine/d; s/@[A-Za-z0-9_]*@/0/g" "$1" >"$WORK/$2"
}

# queue OBJECT_OF COMMAND...: all libraries' commands run together, once each recipe has spoken.
queue() {
    local object=${1##*/}
    printf '%q ' "${@:2}" -o "$WORK/${object%.*}-$((++QUEUED)).o" "$(realpath "$1")"
    printf '|| touch %q\n' "$WORK/failed"
} >>"$WORK/commands"

# compile [FLAG | FILE]...: C, C++ and assembly. No flag has a space before its value.
compile() {
    local word files=() flags=("${LIBRARY_FLAGS[@]}" -c -I"$WORK" -I"$LIBRARY_PREFIX/include")
    local format=(-felf64 -DELF -DPIC)
    [[ $TARGET != windows-* ]] || format=(-fwin64 -DWIN64)
    for word; do
        case $word in
        -I[^/]*) flags+=("-I$PWD/${word#-I}") format+=("-I$PWD/${word#-I}/") ;;
        -*) flags+=("$word") ;;
        *) files+=("$word") ;;
        esac
    done
    for word in "${files[@]}"; do
        case $word in
        *.asm) queue "$word" nasm -D__x86_64__ "${format[@]}" ;;
        *.cpp) queue "$word" "${TARGET_CXX[@]}" "${flags[@]}" ;;
        *) queue "$word" "${TARGET_CC[@]}" "${flags[@]}" ;;
        esac
    done
}

# provides PACKAGE [LINK_FLAG | COMPILE_FLAG]...: how pkg-config knows the library.
provides() {
    local flag libs=() cflags=()
    for flag in "${@:2}"; do
        if [[ $flag == -l* ]]; then libs+=("$flag"); else cflags+=("$flag"); fi
    done
    cat >"$LIBRARY_PREFIX/lib/pkgconfig/$1.pc" <<END
prefix=\${pcfiledir}/../..
Name: $1
Description: $1
Version: $VERSION
Libs: -L\${prefix}/lib -l$LIBRARY ${libs[*]}
Cflags: -isystem \${prefix}/include ${cflags[*]}
END
}

library_source() {
    source_folder "${LIBRARY_SOURCES[$1]%% *}"
}

# As Debian numbers it.
library_version() {
    sed -E '1!d; s/^[^(]*\(([^)]*).*/\1/' "$(library_source "$1")/debian/changelog"
}

# All that a library's bytes depend on, but for the headers of the others.
library_key() {
    {
        declare -f "recipe_$1" headers fill queue compile provides
        echo "${TARGET_CC[*]} ${LIBRARY_FLAGS[*]} $COMPILER_VERSION"
        find "$SOURCE_DIR/etc/release/libraries" -path "*/libraries/$1/*" -type f -exec cat {} +
        find "$(library_source "$1")" -type f -printf '%P %s %T@\n' | LC_ALL=C sort
    } | sha256sum
}

# shellcheck disable=SC2034 # The recipes read these.
run_recipe() (
    LIBRARY=$1 WORK=$LIBRARY_PREFIX/work/$1 OURS=$SOURCE_DIR/etc/release/libraries/$1 QUEUED=0
    mkdir -p "$WORK"
    touch "$WORK/commands"
    cd "$(library_source "$1")" || return
    VERSION=$(library_version "$1" | sed -E 's/^([0-9]+:)?([0-9.]*[0-9]).*/\2/')
    "recipe_$1"
)

# build_libraries LIBRARY...: for the target in use. Those that are up to date are left alone.
build_libraries() (
    local library sources=() stale=() failed=() work=$LIBRARY_PREFIX/work
    local -A keys
    for library; do sources+=("${LIBRARY_SOURCES[$library]%% *}"); done
    fetch_sources "${sources[@]}"
    mkdir -p "$LIBRARY_PREFIX"/{keys,lib/pkgconfig}
    exec 9>"$LIBRARY_PREFIX/lock"
    flock 9
    headers . /usr/include/{uthash,utlist,qoi}.h
    COMPILER_VERSION=$("${TARGET_CC[@]}" --version | sed 1q)
    for library; do
        keys[$library]=$(library_key "$library")
        cmp -s - "$LIBRARY_PREFIX/keys/$library" <<<"${keys[$library]}" || stale+=("$library")
    done
    ((${#stale[@]})) || return 0

    say "Building for $TARGET: ${stale[*]}"
    rm -rf "$work"
    for library in "${stale[@]}"; do
        rm -f "$LIBRARY_PREFIX/keys/$library"
        run_recipe "$library"
        cat "$work/$library/commands" >>"$work/commands"
    done
    xargs -r --arg-file="$work/commands" --delimiter='\n' -n 1 -P "$JOBS" bash -c
    shopt -s nullglob # Some libraries are only headers.
    for library in "${stale[@]}"; do
        [[ ! -e $work/$library/failed ]] || { failed+=("$library") && continue; }
        "${TARGET_AR[@]}" rcs "$work/lib$library.a" "$work/$library"/*.o
        mv "$work/lib$library.a" "$LIBRARY_PREFIX/lib"
        echo "${keys[$library]}" >"$LIBRARY_PREFIX/keys/$library"
    done
    rm -rf "$work"
    ((${#failed[@]} == 0)) || die "these do not build for $TARGET: ${failed[*]}"
)

# configure_target TARGET FOLDER [CONFIGURE_FLAG...]: builds the libraries, and configures the folder
# as a release is. With --without-astcenc, the dearest library is left out.
configure_target() (
    local libraries=("${LIBRARIES[@]}")
    use_target "$1"
    [[ " $* " == *" --without-astcenc "* ]] || libraries+=(astcenc)
    build_libraries "${libraries[@]}"
    export CC=${TARGET_CC[*]} CXX=${TARGET_CXX[*]} AR=${TARGET_AR[*]} CFLAGS=-O2 CXXFLAGS=-O2
    # zig looks in its own iconv.h's folder before any -isystem, and at -O2 drops assertions.
    export CPPFLAGS="-UNDEBUG -isystem $LIBRARY_PREFIX/include -I$LIBRARY_PREFIX/include/iconv"
    export LDFLAGS=-L$LIBRARY_PREFIX/lib
    export PKG_CONFIG=pkg-config PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$LIBRARY_PREFIX/lib/pkgconfig
    [[ $1 != macos-* ]] || export RANLIB="zig ranlib" lt_cv_apple_cc_single_mod=no
    BUILD_DIR=$2 CONFIGURE_FLAGS="--host=$HOST --enable-werror --disable-shared --without-curl --without-rsvg ${*:3}" \
        configure_once
)
