#!/usr/bin/env bash
# pictures.sh ATLASD PIXELS PIXELS: two builds of pixels.c give the same for every kind of PNG,
# nearly the same for JPEG, and both refuse a picture that is cut off. Works in the current folder.
set -euo pipefail
atlasd=$1 first=$2 second=$3
SIZE=67x45
unset ATLASD_URL ATLASD_PROFILE

fail() {
    echo "$*" >&2
    exit 1
}

# draw NAME CONVERT_OPTION...
draw() {
    convert -seed 1 -size $SIZE plasma: "${@:2}" -strip "pictures/$1"
}

# draw_png COLOUR_TYPE DEPTH CONVERT_OPTION...
draw_png() {
    local interlace name
    for interlace in None PNG; do
        name=$1-$2-$#-$interlace.png
        draw "$name" "${@:3}" -interlace $interlace -define "png:color-type=$1" -define "png:bit-depth=$2"
        [[ $(od -An -tu1 -j24 -N2 "pictures/$name" | xargs) == "$2 $1" ]] || fail "$name is of another kind"
    done
}

mkdir pictures
fading=(-alpha set -channel A -fx i/w +channel)
holed=(-alpha set -channel RGBA -fx 'i<9?0:u' +channel)
for depth in 1 2 4 8 16; do
    draw_png 0 $depth -colorspace Gray -depth $depth
done
for depth in 1 2 4 8; do
    draw_png 3 $depth -depth 8 -colors $((1 << (depth - 1)))
done
for depth in 8 16; do
    draw_png 2 $depth -depth $depth
    draw_png 2 $depth "${holed[@]}" -depth $depth
    draw_png 4 $depth -colorspace Gray "${fading[@]}" -depth $depth
    draw_png 6 $depth "${fading[@]}" -depth $depth
done
draw full.jpg -sampling-factor 1x1
draw subsampled.jpg -sampling-factor 2x2
draw progressive.jpg -interlace JPEG
draw grey.jpg -colorspace Gray
draw inks.jpg -colorspace CMYK
echo '{"rules": [{"glob": "*", "as": "file"}]}' >pictures.json
"$atlasd" build pictures --config pictures.json --profile full --store store --out built >/dev/null

for name in $(cd pictures && echo *); do
    "$first" built "$name" >first.rgba
    "$second" built "$name" >second.rgba
    [[ $(stat -c %s first.rgba second.rgba | uniq) == $((4 * ${SIZE/x/*})) ]] || fail "$name has no pixels"
    most=$({ cmp -l first.rgba second.rgba || :; } | while read -r _ a b; do
        echo $((8#$a > 8#$b ? 8#$a - 8#$b : 8#$b - 8#$a))
    done | sort -n | tail -1)
    [[ $name == *.jpg ]] && allowed=4 || allowed=0
    ((${most:-0} <= allowed)) || fail "$name differs by $most levels"
done

find built -name '*.png' -o -name '*.jpg' | while read -r file; do
    truncate --size $(($(stat -c %s "$file") * 2 / 3)) "$file"
done
for name in $(cd pictures && echo *.jpg 6-8-*); do
    for program in "$first" "$second"; do
        ! "$program" built "$name" &>/dev/null || fail "$program took $name, which is cut off"
    done
done
