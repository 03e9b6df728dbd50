#!/usr/bin/env bash
# Usage: released.sh TARGET FOLDER BUILD_DIR
# The programs of a release need nothing of the machine, write what those in BUILD_DIR write, and
# serve a save. Those for Linux run in an empty chroot, and those for Windows under Wine,
# whose server the caller has started.
set -euo pipefail

target=$1 bin=$2/bin native=$3
tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
work=$(mktemp -d)
daemon=""

clean_up() {
    [[ ! $daemon ]] || kill "$daemon" 2>/dev/null || true
    wait
    rm -rf "$work"
}

fail() {
    echo "In the release for $target: $*" >&2
    exit 1
}

# says TEXT COMMAND...: the command prints that among the rest, whatever its status.
says() {
    local seen
    seen=$("${@:2}" 2>&1) || true
    [[ $seen == *"$1"* ]] || fail "${*:2} printed no \"$1\", but: $seen"
}

# Something for each library, and text in the encodings that a static glibc cannot convert.
make_art() {
    local format
    "$native/etc/demo/draw-art" art >/dev/null
    find art -name '*.svg' -delete
    mkdir art/more
    for format in jpg webp png; do convert -size 40x24 -seed 1 plasma: -depth 8 "art/more/$format.$format"; done
    cp art/more/png.png art/more/wide.png
    echo '{"frames": {"Grüße": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}}, "meta": {"image": "wide.png"}}' |
        iconv -f UTF-8 -t UTF-16 >art/more/wide.json
    for format in windows-1252 UTF-16; do
        echo "<?xml version='1.0' encoding='$format'?>
            <tileset name='5 € café' tilewidth='8' tileheight='8' tilecount='15' columns='5'>
            <image source='png.png' width='40' height='24'/></tileset>" |
            iconv -f UTF-8 -t "$format" >"art/more/$format.tsx"
    done
}

# use_chroot [EMULATOR ARGUMENT...]: the working folder is the root, with no /etc, /lib or /proc.
use_chroot() {
    local program enter=(chroot .)
    ((EUID == 0)) || enter=(unshare --map-root-user --root=.)
    (($# == 0)) || cp "$(command -v "$1")" .
    for program in atlasd atlasctl; do cp "$bin/$program" .; done
    atlasd=("${enter[@]}" ${1:+"/$1"} "${@:2}" /atlasd)
    atlasctl=("${enter[@]}" ${1:+"/$1"} "${@:2}" /atlasctl)
}

use_wine() {
    local libraries
    libraries=$(x86_64-w64-mingw32-objdump -p "$bin"/*.exe | sed -n 's/.*DLL Name: //p')
    ! grep -iE '^lib|^zlib' <<<"$libraries" || fail "Windows does not come with these"
    cp "$bin"/*.exe .
    atlasd=(wine ./atlasd.exe) atlasctl=(wine ./atlasctl.exe)
}

check_builds() {
    TMPDIR=$work "$tests/same_output.sh" "./native" "${atlasd[*]}" art
    TMPDIR=$work "$tests/same_output.sh" "./native" "${atlasd[*]}" art \
        --profile=half,container={png8,webp} --profile=quarter,container=webp,fidelity=36
    "${atlasd[@]}" build art --store store --out astc --profile half,texture=astc6x6 >/dev/null
    grep -rq '5 € café' astc || fail "the tilesets' names were lost"
    grep -rq 'Grüße' astc || fail "the sheet's name was lost"

    "$tests/shipping/lacking.sh" "${atlasd[@]}"

    # A store that knows of an SVG, from an atlasd that could draw it.
    mkdir vector
    echo '<svg xmlns="http://www.w3.org/2000/svg" width="6" height="4"/>' >vector/logo.svg
    touch -d 2000-01-01 vector/logo.svg
    ./native build vector --store store --out drawn --profile full >/dev/null 2>&1 || true
    says "without librsvg" "${atlasd[@]}" build vector --store store --out drawn --profile half
}

check_serving() {
    local url ask tries=100
    mkfifo output
    "${atlasd[@]}" serve art --store store --token-file token --listen localhost:0 >output 2>log &
    daemon=$!
    exec 3<output
    url=$(timeout 60 sed -n 's/\r//; s/^listening on //p; T; q' <&3)
    [[ $url ]] || fail "atlasd did not start: $(<log)"
    ATLASD_TOKEN=$(<token)
    export ATLASD_TOKEN
    ask=("${atlasctl[@]}" --url "http://localhost:${url##*:}")
    says more/jpg.jpg "${ask[@]}" ls more
    convert -size 12x8 xc:red art/more/saved.png
    until [[ $("${ask[@]}" ls more) == *saved.png* ]]; do
        ((--tries)) || fail "a save did not arrive: $(<log)"
        sleep 0.1
    done
    if [[ $target == linux-* ]]; then
        mkdir etc
        echo "127.0.0.1 studio" >etc/hosts
        echo "hosts: mdns4_minimal [NOTFOUND=return] resolve" >etc/nsswitch.conf
        says more/jpg.jpg "${atlasctl[@]}" --url "http://studio:${url##*:}" ls more
        rm -r etc
    fi
    says "https needs libcurl" "${atlasctl[@]}" --url "https://localhost:${url##*:}" status
    "${ask[@]}" stop >/dev/null
    wait "$daemon" || fail "atlasd ended badly: $(<log)"
    daemon=""
}

# They cannot be run here. Apple's processors run only what is signed.
check_mach_o() {
    local program
    for program in "$bin"/{atlasd,atlasctl}; do
        [[ $(od -An -tx4 -N8 "$program") == " feedfacf 0100000c" ]] || fail "$program is not for arm64"
        LC_ALL=C grep -qaP '\xfa\xde\x0c\xc0' "$program" || fail "$program has no signature"
        [[ $(grep -aoE '/[A-Za-z0-9_./+-]+\.dylib' "$program") == /usr/lib/libSystem.B.dylib ]] ||
            fail "$program needs more than the system's library"
    done
}

trap clean_up EXIT
cd "$work"
unset "${!ATLASD_@}" "${!XDG_@}" {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
case $target in
macos-*)
    check_mach_o
    exit
    ;;
linux-aarch64) use_chroot qemu-aarch64-static -cpu cortex-a53 ;;
linux-x86_64) use_chroot ;;
windows-*) use_wine ;;
esac
ln -s "$native/daemon/atlasd" native
make_art
check_builds
if [[ $target == linux-x86_64 ]]; then
    use_chroot qemu-x86_64-static -cpu Opteron_G1 # The first of its kind: nothing past SSE2.
    TMPDIR=$work "$tests/same_output.sh" ./native "${atlasd[*]}" art --profile=half{,\,texture=etc2}
    "${atlasd[@]}" build art --store old --out old-astc --profile half,texture=astc6x6 >/dev/null
    python3 "$tests/same_folders.py" astc old-astc
    use_chroot
fi
check_serving
