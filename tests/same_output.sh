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

# contents FOLDER: a checksum for each file. That of a PNG is of its rows, and that of the list of
# files leaves out the checksums in it.
contents() {
    python3 - "$scratch/$1" <<'END'
import hashlib, pathlib, re, sys, zlib

def inflated(png):
    at, chunks = 8, {}
    while at < len(png):
        end = at + 8 + int.from_bytes(png[at:at + 4], "big")
        chunks.setdefault(png[at + 4:at + 8], []).append(png[at + 8:end])
        at = end + 4
    rows = zlib.decompress(b"".join(chunks.pop(b"IDAT", [])))
    return repr(chunks).encode() + rows

folder = pathlib.Path(sys.argv[1])
for path in sorted(filter(pathlib.Path.is_file, folder.rglob("*"))):
    data = path.read_bytes()
    if path.name == ".atlasd-files":
        data = re.sub(rb' [0-9a-f]{32}"', b"", data)
    elif data.startswith(b"\x89PNG"):
        try:
            data = inflated(data)
        except zlib.error:
            pass  # A broken file that was only copied.
    print(hashlib.sha256(data).hexdigest(), path.relative_to(folder))
END
}

compare() {
    rm -rf "$scratch"/out[01]
    expect changed 0 out0 "$@"
    expect changed 1 out1 "$@"
    contents out0 >"$scratch/contents0"
    contents out1 >"$scratch/contents1"
    if ! diff "$scratch"/contents[01]; then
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
