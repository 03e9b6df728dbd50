#!/usr/bin/env bash
# Usage: installed.sh ROOT PREFIX
# The atlasd that was made for PREFIX and put below ROOT, which may be "", is whole. It serves art
# and the dashboard, and a game built with pkg-config alone gets sprites from it.
set -euo pipefail

root=$1 prefix=$2 installed=$1$2
work=$(mktemp -d)
daemon=""
trap '[[ ! $daemon ]] || { kill "$daemon" && wait "$daemon"; } || true; rm -rf "$work"' EXIT
cp "$(dirname "${BASH_SOURCE[0]}")/game.c" "$work"
cd "$work"

fail() {
    echo "In $installed: $*" >&2
    exit 1
}

# expect TEXT COMMAND...: the command succeeds, and prints that text among the rest.
expect() {
    local seen
    seen=$("${@:2}") || fail "${*:2} failed"
    [[ $seen == *"$1"* ]] || fail "${*:2} printed no \"$1\", but: $seen"
}

# the_file PATH_END: the one installed file whose path ends so, compressed or not.
the_file() {
    find "$installed" -path "*/$1" -o -path "*/$1.gz" | grep . || fail "there is no $1"
}

check_files() {
    local file
    for file in man1/atlasd.1 man1/atlasctl.1 man3/libatlasd.3 man5/atlasd.json.5 \
        bash-completion/completions/{atlasd,atlasctl} \
        share/atlasd/{atlasd.json,atlasd.schema.json,nginx.conf}; do
        file=$(the_file "$file")
        ! zgrep -E '@[A-Za-z_]+@' "$file" || fail "$file has a blank that was not filled in"
    done
    for file in atlasd@.service atlasd-config@.service; do
        file=$(the_file "systemd/user/$file")
        expect "ExecStart=\"$prefix/bin/atlasd\" serve" cat "$file"
    done
}

serve_art() {
    local line
    mkdir -p art/hero
    convert -size 12x8 'xc:#336699' art/hero/idle.png
    echo '<svg xmlns="http://www.w3.org/2000/svg" width="6" height="4">
        <rect width="6" height="4" fill="#cc3300"/></svg>' >art/hero/badge.svg
    mkfifo output
    "$installed/bin/atlasd" serve art --listen 127.0.0.1:0 >output &
    daemon=$!
    exec 3<output
    read -r -t 60 -u 3 line || fail "the daemon did not start"
    url=${line#listening on }
}

# The compiler and the loader would fall back on an atlasd of the machine's, so ask what they took.
build_game() {
    local flags folder
    folder=$(dirname "$(the_file pkgconfig/atlasd.pc)")
    read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_PATH=$folder \
        pkg-config --cflags --libs atlasd)
    cc -MD -o game game.c "${flags[@]}"
    export LD_LIBRARY_PATH=${folder%/*}
    expect "$installed/include/atlasd.h" cat game.d
    expect "$LD_LIBRARY_PATH/libatlasd.so.1" ldd game
}

export HOME=$work
unset "${!ATLASD_@}" "${!XDG_@}" LD_LIBRARY_PATH

check_files
serve_art
expect "<h1>" curl --noproxy '*' -fsS "$url/"
expect "import " curl --noproxy '*' -fsS "$url/main.js"
expect "hero/idle.png" "$installed/bin/atlasctl" --url "$url" ls hero
build_game
expect "12x8 #336699" ./game "$url" hero hero/idle.png
expect "6x4 #cc3300" ./game "$url" hero hero/badge.svg
