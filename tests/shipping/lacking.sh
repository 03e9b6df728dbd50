#!/usr/bin/env bash
# Usage: lacking.sh [COMMAND...]
# What --version does not call lacking works. The rest is offered nowhere, and refused with the cause
# and a way out. The command is an atlasd, and by default the one that was built.
set -euo pipefail
(($#)) || set -- "$ATLASD_BUILD_DIR/daemon/atlasd"
atlasd=("$@")
work=$(mktemp -d -p . lacking-XXXXXX) # Relative, so that it is the same in a chroot and under Wine.
trap 'rm -rf "$work"' EXIT
version=$("${atlasd[@]}" --version)

fail() {
    echo "${atlasd[*]}: $*" >&2
    cat "$work/said" >&2
    exit 1
}

# build FOLDER OPTION...
build() {
    "${atlasd[@]}" build "$work/$1" --store "$work/store" --out "$work/$1-out" "${@:2}" >"$work/said" 2>&1
}

# check FEATURE WAY_OUT FOLDER PROFILE: fails if it is lacking, once it has been refused rightly.
check() {
    if [[ $version != *"no $1: "* ]]; then
        build "$3" --profile "$4" || fail "$1 does not work"
        return 0
    fi
    ! build "$3" --profile "$4" || fail "$1 is lacking, but was not refused"
    grep -q "built without .*$1.*$2" "$work/said" || fail "no cause or way out is given for $1"
    return 1
}

mkdir "$work"/{png,webp,svg}
for format in png webp; do convert -size 12x8 'xc:#336699' "$work/$format/idle.$format"; done
echo '<svg xmlns="http://www.w3.org/2000/svg" width="6" height="4"/>' >"$work/svg/logo.svg"

if ! check ASTC etc2 png full,texture=astc4x4; then
    for refused in "--profile=full,texture=unknown" "--profile=full,texture=rgb565 --format=phaser"; do
        read -ra options <<<"$refused"
        ! build png "${options[@]}" || fail "$refused was not refused"
        grep etc2 "$work/said" | grep -qv astc || fail "ASTC is offered"
    done
fi
check WebP PNG webp full || true
check WebP auto png full,container=webp,fidelity=40 || true
check AVIF auto png full,container=avif || true
build png --profile full,container=auto || fail "auto needs what is lacking"
if ! check SVG as=file svg full; then
    echo 'glob=*.svg:as=file' >"$work/svg/resize.data"
    build svg --profile full || fail "as=file is no way out for SVG"
fi
