#!/usr/bin/env bash
# Two atlasd programs, such as those of two platforms, build the same from the same art, and each
# takes the other's folder as up to date. Only how a PNG is compressed may differ.
#
#   same_output.sh COMMAND COMMAND ART [OPTION...]
#
# A command is split at spaces, as in "wine atlasd.exe". The options are for `atlasd build`; without
# any, several builds cover the formats and textures that every platform has. Art may have errors.
set -euo pipefail

if (($# < 3)); then
    echo "usage: $0 COMMAND COMMAND ART [OPTION...]" >&2
    exit 2
fi
commands=("$1" "$2")
# Relative paths mean the same under Wine.
art=$(realpath --relative-to=. "$3")
shift 3
scratch=$(realpath --relative-to=. "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT

# verdict WHO FOLDER OPTION...: the build's last line. Its status would also tell of broken art.
verdict() {
    local command
    read -ra command <<<"${commands[$1]}"
    "${command[@]}" build "$art" --store "$scratch/store$1" --out "$scratch/$2" "${@:3}" \
        2>"$scratch/log$1" | tr -d '\r' | tail -n 1 || true
}

# expect WORDS WHO FOLDER OPTION...
expect() {
    local line
    line=$(verdict "${@:2}")
    [[ $line == *": $1"* ]] && return
    tail -n 20 "$scratch/log$2"
    echo "${commands[$2]} build ${*:4}: expected \"$1\", but got \"$line\""
    return 1
}

compare() {
    rm -rf "$scratch"/out[01]
    expect changed 0 out0 "$@"
    expect changed 1 out1 "$@"
    if ! python3 "$(dirname "$0")/same_folders.py" "$scratch"/out[01]; then
        echo "${commands[0]} and ${commands[1]} differ for: build $art $*"
        return 1
    fi
    expect "up to date" 0 out1 --check "$@"
    expect "up to date" 1 out0 --check "$@"
    expect "up to date" 0 out1 "$@"
    echo "the same $(find "$scratch/out0" -type f | wc -l) files for: $*"
}

if (($#)); then
    compare "$@"
    exit
fi
compare --profile=full --profile=half,rotate=yes,max=1024 \
    --format=native,pixi,starling,cocos,cocos2,pkgjson,c
compare --profile=quarter,scale=0.3 --format=phaser,libgdx,pkgjson-compact --optimize
compare --profile=quarter,texture={etc1,pvrtc4,bc1,rgb565} \
    --profile=quarter,texture=etc2,mipmaps=yes --profile=quarter,texture=bc3,premultiply=yes \
    --profile=quarter,texture=rgba4444,container=pvr.ccz
