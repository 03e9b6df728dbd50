#!/usr/bin/env bash
# ASTC is made and matched if the build has libastcenc. If not, asking for it is refused with the
# cause, and a device gets its next best format.
set -euo pipefail
atlasd=$ATLASD_BUILD_DIR/daemon/atlasd
work=$(mktemp -d)
daemon=""
trap '[[ ! $daemon ]] || { kill "$daemon" && wait "$daemon"; } || true; rm -rf "$work"' EXIT
cd "$work"
export HOME=$work
unset "${!XDG_@}"
set -x

mkdir -p art/hero
convert -size 12x8 'xc:#336699' art/hero/idle.png
mkfifo output
"$atlasd" serve art --store served --listen 127.0.0.1:0 >output &
daemon=$!
exec 3<output
url=$(timeout 60 sed -n 's/^listening on //p; T; q' <&3)
match=$(curl --noproxy '*' -fsS "$url/v1/match?width=640&height=480&textures=astc4x4,etc2")

if [[ $ATLASD_HAS_ASTC ]]; then
    [[ $match == *compressed=astc4x4* ]]
    "$atlasd" build art --profile full,texture=astc4x4 --out out
    grep -rq astc4x4 out
else
    [[ $match == *compressed=etc2* ]]
    "$atlasd" build art --profile full,texture=astc4x4 --out out 2>errors && exit 1
    grep "built without libastcenc" errors
fi
