# shellcheck shell=bash
# The daemon, the unit tests and the two-file client, built for Windows and run under Wine.

# Without the preloader, Wine fails to start whenever Linux has put the heap at an address it needs.
# shellcheck disable=SC2034 # install_packages reads it.
PACKAGES["wine"]="cmake gcc-mingw-w64-x86-64-win32 wine wine64 wine64-preloader xvfb imagemagick check"

# The longest come first. The unit tests are added to these.
WINE_TESTS=(tests/wine/saves tests/system/{kills,saving} tests/wine/{corpus,games,unthreaded}
    tests/system/{random_edits,access,confinement,editing} tests/wine/{commands,paths})

declare -A NOT_ON_WINDOWS=(
    ["tests/unit/cgroup"]="Windows has no control groups"
    ["tests/unit/watch"]="it stands in for parts of inotify"
    ["tests/unit/watch_polling"]="it needs mmap, and the harness of those that stand in for inotify"
    ["tests/unit/watch_links"]="it stands in for parts of inotify"
)

WINDOWS_DIR=$BUILD_DIR/windows
WINDOWS_CC=x86_64-w64-mingw32-gcc-win32
WINDOWS_SDL=$TASK_CACHE/windows-sdl2

# Debian has SDL for Windows only as source. This is a window and the software renderer, no more.
# The folder gets its name only once it is whole.
build_windows_sdl() {
    local draft=$WINDOWS_SDL.draft
    fetch_sources libsdl2
    say "Building SDL2 for Windows"
    rm -rf "$draft"
    mkdir "$draft"
    {
        cmake -S "$DEBIAN_SOURCES/libsdl2" -B "$draft/build" -DCMAKE_SYSTEM_NAME=Windows \
            -DCMAKE_C_COMPILER=$WINDOWS_CC -DCMAKE_CXX_COMPILER=$WINDOWS_CC \
            -DCMAKE_CXX_COMPILER_WORKS=ON -DCMAKE_INSTALL_PREFIX="$draft" -DCMAKE_BUILD_TYPE=None \
            -DSDL_{SHARED,TEST,AUDIO,JOYSTICK,HAPTIC,HIDAPI,SENSOR,POWER,ASSEMBLY}=OFF \
            -DSDL_{DIRECTX,RENDER_D3D,OPENGL,OPENGLES,VULKAN,WASAPI,XINPUT}=OFF &&
            MAKEFLAGS='' cmake --build "$draft/build" -j "$JOBS" --target install
    } >"$draft/log" 2>&1 || die "SDL2 does not build for Windows:"$'\n'"$(tail -n 30 "$draft/log")"
    rm -rf "$draft/build"
    mv "$draft" "$WINDOWS_SDL"
}

# build_two_file_games FOLDER
build_two_file_games() (
    local flags=(-std=c11 -O1 -Wall -Wextra -Wpedantic -Werror -I.)
    mkdir -p "$1"
    release_client "$1"
    cd "$1" || return
    say "Building games from the two files"
    $WINDOWS_CC -c atlasd.c -o windows.o
    cc -DATLASD_NO_THREADS -c atlasd.c -o unthreaded.o
    $WINDOWS_CC "${flags[@]}" -o puppet.exe "$SOURCE_DIR/tests/wine/puppet.c" windows.o -lws2_32
    $WINDOWS_CC "${flags[@]}" -o sdl2.exe -DPACKAGE_VERSION='""' \
        -isystem "$WINDOWS_SDL/include/SDL2" "$SOURCE_DIR"/client/examples/{sdl2,scene}.c \
        windows.o -lmingw32 "$WINDOWS_SDL"/lib/*SDL2main.* "$WINDOWS_SDL"/lib/*SDL2[-.]* \
        -l{ws2_32,gdi32,winmm,imm32,ole32,oleaut32,version,uuid,setupapi}
    cc "${flags[@]}" -o puppet "$SOURCE_DIR/tests/wine/puppet.c" unthreaded.o -lm
)

# Check's header is used without its library. One test has winpthreads' semaphores, and iconv needs
# utf8proc after it.
make_for_windows() {
    local include=$WINDOWS_DIR/check
    install -C -m 644 -D -t "$include" /usr/include/check_stdint.h
    [[ -f $include/check.h ]] || sed 's/(printf,/(gnu_printf,/' /usr/include/check.h >"$include/check.h"
    # shellcheck disable=SC2016 # make expands it.
    BUILD_DIR=$WINDOWS_DIR run_make "$@" CHECK_CFLAGS='-isystem check -I$(srcdir)/tests/wine/windows' \
        CHECK_LIBS="$($WINDOWS_CC -print-file-name=libwinpthread.a) -lutf8proc" >&2
}

# build_wine_tests TEST...
build_wine_tests() {
    local name linux=(daemon/atlasd client/atlasctl etc/demo/draw-art)
    local windows=(daemon/atlasd.exe client/atlasctl.exe tests/wine/windows/saver.exe)
    for name; do
        case $name in
        tests/unit/*) linux+=(tests/wine/unit) windows+=("$name.exe") ;;
        tests/wine/corpus) ;;
        tests/wine/unthreaded) linux+=(tests/wine/games) ;;
        *) linux+=("$name") ;;
        esac
    done
    configure_once
    say "Building"
    run_make "${linux[@]}" >&2
    say "Building for Windows"
    make_for_windows "${windows[@]}"
    [[ " ${linux[*]} " == *" tests/wine/games "* ]] || return 0
    [[ -d $WINDOWS_SDL ]] || build_windows_sdl
    build_two_file_games "$BUILD_DIR/two-files"
}

# start_wine_server PREFIX: it lasts as long as the calling shell.
start_wine_server() {
    export WINEPREFIX=$1 WINEDEBUG=-all LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
    unset DISPLAY
    trap 'wineserver --kill' EXIT
    wineserver --kill || : # That of a run that was killed would never end.
    wineboot
    wineserver --wait
    wineserver --persistent
    wine cmd /c exit # Starts its services, which would hold the pipes of a later program open.
}

# One server and its services outlive the tests, each of which ends all that it started.
start_wine() {
    say "Starting Wine"
    start_wine_server "$TASK_CACHE/wine"
    # Without the first, each test can have its own. The others keep a real browser from opening.
    wine reg delete 'HKCU\Volatile Environment' /v LOCALAPPDATA /f
    wine reg delete 'HKCR\http\shell\open' /f
    wine reg add 'HKCR\http\shell\open\command' /f \
        /d "\"Z:${WINDOWS_DIR//\//\\}\\tests\\wine\\windows\\saver.exe\" \"%1\""
    # A desktop keeps the display of the program that began it, and the other tests have none.
    wine reg add 'HKCU\Software\Wine\AppDefaults\sdl2.exe\Explorer' /v Desktop /d game /f
}

# Windows draws no SVG.
compare_with_linux() {
    local art=$WINDOWS_DIR/art corpus=${ATLASD_CORPUS:-$SOURCE_DIR/../shared/corpus}
    local compare=("$SOURCE_DIR/tests/same_output.sh" daemon/atlasd
        "wine $(realpath --relative-to="$BUILD_DIR" "$WINDOWS_DIR")/daemon/atlasd.exe")
    corpus=$(realpath -m "$corpus")
    cd "$BUILD_DIR" && rm -rf "$art" && mkdir "$art" && etc/demo/draw-art "$art/demo" || return
    if [[ -d $corpus ]]; then
        cp -RL "$corpus" "$art/corpus" || return
    else
        echo "SKIP: the corpus, since there is none (set ATLASD_CORPUS)"
    fi
    find "$art" -iname '*.svg' -delete
    "${compare[@]}" "$art/demo" || return
    [[ ! -d $corpus ]] || "${compare[@]}" "$art/corpus" --profile={full,half} --format=native,cocos
}

run_wine_test() {
    local -x GAMES=$BUILD_DIR/two-files
    case $1 in
    tests/wine/corpus) (compare_with_linux) ;;
    tests/wine/games) RUNNER=wine SUFFIX=.exe "$BUILD_DIR/$1" ;;
    tests/wine/unthreaded) RUNNER='' SUFFIX='' "$BUILD_DIR/tests/wine/games" ;;
    tests/unit/*) ATLASD_OS=windows UNIT_TEST=$WINDOWS_DIR/$1.exe "$BUILD_DIR/tests/wine/unit" ;;
    *) ATLASD_OS=windows "$BUILD_DIR/$1" ;;
    esac
}

# run_wine_tests TEST...: side by side, since they spend much of their time waiting.
run_wine_tests() {
    local name log logs=$WINDOWS_DIR/logs failed=0
    local -x ATLASD_BUILD_DIR=$BUILD_DIR ATLASD_SOURCE_DIR=$SOURCE_DIR ATLASD_WINDOWS_DIR=$WINDOWS_DIR
    say "Testing"
    rm -rf "$logs"
    mkdir "$logs"
    for name; do
        while (($(jobs -pr | wc -l) >= 2 * JOBS)); do wait -n || :; done
        (
            log=$logs/${name//\//-} result=PASS SECONDS=0
            run_wine_test "$name" >"$log.log" 2>&1 </dev/null || result=FAIL
            [[ $result == FAIL ]] || touch "$log.passed"
            echo "$result: $name, in $SECONDS s"
        ) &
    done
    wait
    for name; do
        log=$logs/${name//\//-}
        if [[ -e $log.passed ]]; then
            awk '/^SKIP:/ && !seen[$0]++' "$log.log"
        else
            failed=$((failed + 1))
            printf '\n--- %s\n' "$log.log"
            cat "$log.log"
        fi
    done
    printf '%d programs passed, %d failed\n' $(($# - failed)) "$failed"
    ((failed == 0))
}

# choose_wine_tests PATTERN...: prints their names. As in make, % stands for any text.
choose_wine_tests() {
    local name pattern units found
    units=$(BUILD_DIR=$WINDOWS_DIR list_tests 'tests/unit/%' '')
    for pattern; do
        found=
        # shellcheck disable=SC2053 # It is a pattern.
        for name in "${WINE_TESTS[@]}" ${units//.exe/} "${!NOT_ON_WINDOWS[@]}"; do
            [[ $name == ${pattern//%/*} ]] || continue
            found=yes
            if [[ ${NOT_ON_WINDOWS[$name]:-} ]]; then
                echo "SKIP: $name, since ${NOT_ON_WINDOWS[$name]}" >&2
            else
                echo "$name"
            fi
        done
        [[ $found ]] || die "there is no test $pattern under Wine"
    done
}

# task_wine [--build] [TEST...]
task_wine() (
    local only_builds='' chosen names
    [[ ${1:-} != --build ]] || { only_builds=yes && shift; }
    install_packages build art tests wine
    mkdir -p "$TASK_CACHE"
    exec 8>"$TASK_CACHE/wine.lock"
    flock 8
    configure_target windows-x86_64 "$WINDOWS_DIR" --without-astcenc
    BUILD_DIR=$WINDOWS_DIR run_make Makefile >&2 # Or remaking it would be printed among the names.
    chosen=$(choose_wine_tests "${@:-%}")
    [[ $chosen ]] || die "no test is left to run"
    mapfile -t names < <(awk '!seen[$0]++' <<<"$chosen")
    build_wine_tests "${names[@]}"
    [[ ! $only_builds ]] || return 0

    start_wine >"$WINDOWS_DIR/wine.log" 8>&- 2>&1 </dev/null
    run_wine_tests "${names[@]}"
)
