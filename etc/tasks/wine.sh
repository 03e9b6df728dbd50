# shellcheck shell=bash
# The two-file client, built for Windows and run under Wine against the Linux daemon.

# shellcheck disable=SC2034 # install_packages reads it.
PACKAGES["wine"]="cmake gcc-mingw-w64-x86-64-win32 wine wine64 xvfb imagemagick check"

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

task_wine() (
    local games=$BUILD_DIR/two-files status=0
    install_packages build art wine
    mkdir -p "$TASK_CACHE"
    exec 8>"$TASK_CACHE/wine.lock"
    flock 8
    [[ -d $WINDOWS_SDL ]] || build_windows_sdl
    build_two_file_games "$games"
    build tools tests/wine/games

    export WINEPREFIX=$TASK_CACHE/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    unset DISPLAY
    say "Starting Wine"
    wineboot >/dev/null 2>&1 8>&-
    wineserver --wait
    # This one and its services outlive each test, which ends all that it started.
    wineserver --persistent 8>&-
    trap 'wineserver --kill' EXIT
    wine cmd /c exit >/dev/null 2>&1 8>&-

    export ATLASD_BUILD_DIR=$BUILD_DIR ATLASD_SOURCE_DIR=$SOURCE_DIR GAMES=$games
    say "Testing on Windows"
    RUNNER=wine SUFFIX=.exe "$BUILD_DIR/tests/wine/games" || status=1
    say "Testing without threads"
    RUNNER='' SUFFIX='' "$BUILD_DIR/tests/wine/games" || status=1
    return "$status"
)
