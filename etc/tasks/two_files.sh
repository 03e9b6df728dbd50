# shellcheck shell=bash
# Tests the generated atlasd.c as games use it. Works in $BUILD_DIR/two-files.

TWO_FILES_MOST_BYTES=400000
# Ends the names of test programs that hold the generated file.
TWO_FILES_SUFFIX=-two-files
TWO_FILES_ROWS=(load load-built repaint-small repaint-large)

# two_files_compile OBJECT COMPILER_AND_FLAG...: any warning is a failure.
two_files_compile() {
    "${@:2}" -Wall -Wextra -Werror -c "$BUILD_DIR/release/client/atlasd.c" -o "$BUILD_DIR/two-files/$1"
}

two_files_generate() {
    task_release client
    rm -rf "$BUILD_DIR/two-files"
    mkdir "$BUILD_DIR/two-files"
    say "Compiling atlasd.c"
    two_files_compile optimised.o cc -O2
}

# two_files_make OBJECT MAKE_RUNNER ARGUMENT...: the object is linked first, so libatlasd goes unused.
two_files_make() {
    "${@:2}" EXEEXT=$TWO_FILES_SUFFIX LDFLAGS="-static two-files/$1"
}

# two_files_link OBJECT PROGRAM...
two_files_link() {
    local programs=("${@:2}")
    run_make "${programs[@]}" >&2 # Or the tests' own libraries would be made with the object in them.
    programs=("${programs[@]/%/$TWO_FILES_SUFFIX}")
    (cd "$BUILD_DIR" && rm -f "${programs[@]}")
    two_files_make "$1" run_make "${programs[@]}" >&2
}

# bench_two_files ARGUMENT...: those of the rows asked for that depend on the client's form.
bench_two_files() {
    local options=() rows=() has_rows=
    while (($#)); do
        case $1 in
        --no-peers | --*=*) options+=("$1") ;;
        --*) options+=("$1" "$2") && shift ;;
        *)
            has_rows=yes
            [[ " ${TWO_FILES_ROWS[*]} " != *" $1 "* ]] || rows+=("$1")
            ;;
        esac
        shift
    done
    [[ $has_rows ]] || rows=("${TWO_FILES_ROWS[@]}")
    ((${#rows[@]})) || return 0
    two_files_generate
    two_files_link optimised.o tests/bench/bench
    printf '\nWith the two-file client, compiled with -O2 alone:\n\n'
    "$BUILD_DIR/tests/bench/bench$TWO_FILES_SUFFIX" --no-peers "${options[@]}" "${rows[@]}"
}

check_two_files_warnings() {
    local compiler macro
    say "Looking for warnings"
    two_files_compile none clang -fsyntax-only
    two_files_compile none aarch64-linux-gnu-gcc -fsyntax-only
    for compiler in gcc clang x86_64-w64-mingw32-gcc; do
        two_files_compile none "$compiler" -fsyntax-only -std=c11 -pedantic
    done
    for macro in NETWORK PICTURES THREADS; do
        two_files_compile none clang -fsyntax-only "-DATLASD_NO_$macro"
    done
}

check_two_files_objects() {
    local size
    two_files_compile offline.o cc -DATLASD_NO_NETWORK -DATLASD_NO_PICTURES -DATLASD_NO_THREADS
    "$SOURCE_DIR/tests/shipping/exports.sh" optimised.o plain.o offline.o
    ! grep -E ' (ZSTD_|png_create|stbi_|socket$|getaddrinfo$|pthread_create$)' <(nm offline.o) ||
        die "the macros should have left these out"
    strip --strip-unneeded -o stripped.o optimised.o
    size=$(stat -c %s stripped.o)
    say "Stripped, the object has $size bytes"
    ((size <= TWO_FILES_MOST_BYTES)) || die "it may have $TWO_FILES_MOST_BYTES"
}

# The game is C++, and holds the whole of each library that atlasd.c holds a part of.
check_two_files_neighbours() {
    local object
    cc -c -x c -DSTB_IMAGE_IMPLEMENTATION /usr/include/stb/stb_image.h -o stb_image.o
    c++ -c -I../release/client "$SOURCE_DIR/tests/shipping/neighbours.cpp" -o neighbours.o
    cc -c -I../release/client "$SOURCE_DIR/tests/shipping/game.c" -o game.o
    for object in optimised.o plain.o; do
        cc -o game game.o "$object" -pthread -lm
        play ./game
        c++ -o neighbours neighbours.o "$object" stb_image.o -pthread \
            -Wl,--whole-archive -l:lib{zstd,jansson,png,z}.a -Wl,--no-whole-archive
        ./neighbours assets art/hero/idle.png
    done
}

# From the archive, as a user has it.
check_two_files_cmake() {
    (cd ../release && sha256sum --quiet --check atlasd-client-*.sha256)
    tar --extract --file ../release/atlasd-client-*.tar.gz --strip-components=1 --one-top-level=unpacked
    with_only_packages "" ship_with_cmake cmake -DATLASD_FOLDER="$PWD/unpacked"
    say "Building a CMake project for Windows"
    CFLAGS="-Wall -Wextra -Werror" cmake -S "$SOURCE_DIR/tests/shipping" -B windows \
        -DATLASD_FOLDER="$PWD/unpacked" -DCMAKE_SYSTEM_NAME=Windows \
        -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc >/dev/null
    cmake --build windows >/dev/null
}

check_two_files_pictures() {
    say "Comparing pictures with the library's"
    cc -c -I../release/client "$SOURCE_DIR/tests/shipping/pixels.c" -o pixels.o
    cc -o pixels pixels.o optimised.o -pthread -lm
    ../libtool --silent --tag=CC --mode=link cc -o pixels-library pixels.o ../client/libatlasd.la
    "$SOURCE_DIR/tests/shipping/pictures.sh" "$BUILD_DIR/daemon/atlasd" ./pixels-library ./pixels
}

# Each macro brings its decoder, from the game's own library.
check_two_files_lossy() {
    local container seen
    say "Loading WebP and AVIF pages"
    CFLAGS="-Wall -Wextra -Werror" cmake -S "$SOURCE_DIR/tests/shipping" -B lossy \
        -DATLASD_FOLDER="$BUILD_DIR/release/client" -DATLASD_{WEBP,AVIF}=ON -DATLASD_NETWORK=OFF >/dev/null
    cmake --build lossy >/dev/null
    for container in webp avif; do
        "$BUILD_DIR/daemon/atlasd" build art --profile "full,container=$container" --store store \
            --out "$container"
        seen=$(ATLASD_URL='' ATLASD_PROFILE=full,container=$container lossy/game "$container" hero hero/idle.png)
        [[ $seen =~ ^"12x8 #3"[0-6]6[3-9]9[6-9a-c]$ ]] || die "the game saw $seen in $container"
    done
}

check_two_files_browser() {
    [[ ${BROWSER_TESTS:-} != no ]] && have_node 20 || return 0
    install_packages emscripten
    install_browser_tests
    say "Drawing in a browser"
    HOME=$PWD ATLASD_BUILD_DIR=$BUILD_DIR node "$SOURCE_DIR/tests/engines/emscripten.js"
}

check_two_files_system_tests() {
    local programs clocked=tests/system/client_outages
    read -ra programs < <(list_tests "tests/system/client%" "tests/system/client_ctl $clocked")
    two_files_link optimised.o "${programs[@]}"
    # This one sets the client's clock, by a function that only an unoptimised object keeps.
    objcopy --globalize-symbol=atlasd_clock_set plain.o clocked.o
    two_files_link clocked.o "$clocked"
    programs+=("$clocked")
    ATLASD_TWO_FILES=yes two_files_make optimised.o \
        run_tests check-TESTS check_PROGRAMS= check_LTLIBRARIES= TESTS="${programs[*]}"
}

# task_two-files [CHECK...]
task_two-files() {
    local check
    (($#)) || set -- warnings objects neighbours cmake pictures lossy browser system_tests
    install_packages build tests shipping fuzz
    build
    two_files_generate
    two_files_compile plain.o cc
    cd "$BUILD_DIR/two-files" || return
    build_sample_assets
    for check; do
        "check_two_files_$check"
    done
    say "The two files work"
}
