#!/usr/bin/env bash
# Runs or compiles each example in the manual, straight from the Markdown, in a small project.
# terminal.bash names the commands that are passed over.
set -euo pipefail
here=$ATLASD_SOURCE_DIR/tests/manual
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PATH=$ATLASD_BUILD_DIR/daemon:$ATLASD_BUILD_DIR/client:$PATH
export HOME=$work/home XDG_CACHE_HOME=$work/example/cache XDG_STATE_HOME=$work/state
unset ATLASD_URL ATLASD_PROFILE ATLASD_TOKEN

# Each block becomes the file PAGE:LINE.LANGUAGE.
extract_blocks() (
    cd "$ATLASD_SOURCE_DIR"
    awk -v folder="$work/blocks" '
        /^ *```/ && file { close(file); file = ""; next }
        /^ *```/ {
            page = FILENAME; gsub(/\//, "-", page); sub(/^ *```/, "")
            file = folder "/" page ":" FNR "." ($0 ? $0 : "text")
            next
        }
        file { print > file }' README.md docs/*.md docs/*/*.md
)

# With every file that an example names.
make_project() {
    local name
    mkdir -p art/{hero,ui,levels}
    convert -size 160x160 xc:teal art/levels/tiles.png
    for name in hero/{idle,run_01,run_02} ui/{ok,panel,logo,Marker}; do
        cp art/levels/tiles.png "art/$name.png"
    done
    cp art/levels/tiles.png 'art/ui/panel[old].png'
    convert -size 16x16 xc:red xc:green xc:blue art/ui/spark.gif
    echo 'quad: fonts/Marker/065 0 0 80 129 1' >art/ui/Marker.atlas
    cat >art/levels/cave.tmx <<'END'
<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
 <tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="100" columns="10">
  <image source="tiles.png" width="160" height="160"/>
 </tileset>
</map>
END
    atlasd build art --profile full --format cocos --out ../sheets >/dev/null
    cp ../sheets/full/cocos/hero0.{plist,png} art/levels
    sed -i 's,hero/,old/,' art/levels/hero0.plist
    cp "$ATLASD_SOURCE_DIR/tests/system/readme_engine.h" engine.h
    cp "$work"/blocks/README.md:*.c game.c
}

# A rule that matches nothing is only a warning, so warnings count too.
builds_in_silence() {
    ! { atlasd build art "$@" --profile half --out out 2>&1 >/dev/null || echo failed; } | grep .
}

try_sh() {
    bash -c 'source "$1"; source "$2"' example "$here/terminal.bash" "$1"
}

try_console() {
    sed -n 's/^\$ //p' "$1" >typed
    try_sh typed
}

# The first line is a comment that gives the rule file's path.
try_ini() {
    cp "$1" "art/$(sed -n '1s/^# //p' "$1")" && builds_in_silence
}

# All but the daemon's own answers are configs.
try_json() {
    if grep -q '"revision"' "$1"; then
        python3 -m json.tool "$1"
    else
        cp "$1" atlasd.json && builds_in_silence
    fi
}

try_c() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags sdl2 glesv2)"
    flags+=(-std=c11 -fsyntax-only -Wall -Wno-unused -Werror -I. -I"$ATLASD_SOURCE_DIR/client")
    if grep -q '^#include' "$1"; then
        cc "${flags[@]}" "$1"
    elif grep -qE '^(static |#define )' "$1"; then
        cc "${flags[@]}" -include "$here/context.h" "$1"
    else
        printf 'void example(void) {\n%s\n}\n' "$(<"$1")" >statements.c
        cc "${flags[@]}" -include "$here/context.h" statements.c
    fi
}

# Only parsed here, so TypeScript must do without annotations. tests/engines makes the same calls.
try_js() {
    node --check --input-type=module <"$1"
}

try_xml() {
    python3 -c 'import sys, xml.dom.minidom as dom
dom.parseString("<manifest xmlns:android=\"android\">" + sys.stdin.read() + "</manifest>")' <"$1"
}

# table_examples PAGE HEADING: a key, a tab and a value for each example in that table.
table_examples() {
    awk -F' *[|] *' -v heading="$2" '
        /^##+ / { inside = $0 == heading }
        inside && /^[|] (`|[|] `)/ {
            if ($2) split($2, keys, "`")
            count = split($3, values, "`")
            for (i = 2; i < count; i += 2) print (keys[i] ? keys[i] : keys[2]) "\t" values[i]
        }' "$ATLASD_SOURCE_DIR/docs/$1"
}

try_tables() {
    local key value
    table_examples config.md "## atlasd.json" | grep . >settings || return
    while IFS=$'\t' read -r key value; do
        echo "{\"$key\": $value}" | tee atlasd.json
        builds_in_silence --log-level warning || return
    done <settings
    rm atlasd.json
    # The last rule keeps the others, which contradict each other, from being applied.
    table_examples config.md "## Rules" | grep . >rules || return
    table_examples moving-over.md "### Rule keys" | grep . >>rules || return
    tr '\t' = <rules >art/hero/resize.data
    echo ignore=yes >>art/hero/resize.data
    atlasd build art --profile half --out out
}

try() {
    case ${1##*.} in
    sh) try_sh "$1" ;;
    console) try_console "$1" ;;
    ini) try_ini "$1" ;;
    json) try_json "$1" ;;
    c) try_c "$1" ;;
    js | ts) try_js "$1" ;;
    xml) try_xml "$1" ;;
    tables) try_tables ;;
    *) echo "Nothing here tries that language; mark what is not an example as text" && false ;;
    esac
}

why_skipped() {
    case ${1##*.} in
    sh | console) [[ $ATLASD_HAS_ASTC ]] || ! grep -q =astc "$1" || echo "need libastcenc" ;;
    c) pkg-config --exists sdl2 glesv2 || echo "need SDL2 and OpenGL ES" ;;
    js | ts) command -v node >/dev/null || echo "need Node.js" ;;
    esac
}

mkdir "$work"/{blocks,project,home}
extract_blocks
touch "$work/blocks/config.md.tables"
(cd "$work/project" && make_project)

status=0
for block in "$work"/blocks/*; do
    language=${block##*.}
    case $language in
    text) continue ;;              # Output, and synopses.
    bat | cpp | cmake) continue ;; # For Windows; for cocos2d-x; built by `etc/run shipping`.
    esac
    reason=$(why_skipped "$block")
    if [[ $reason ]]; then
        echo "SKIP: the examples like ${block##*/}, which $reason"
        continue
    fi
    rm -rf "$work/example"
    cp -r "$work/project" "$work/example"
    if (cd "$work/example" && try "$block") >"$work/output" 2>&1 </dev/null; then
        echo "ok ${block##*/}"
    else
        echo "FAILED ${block##*/}"
        cat "$block" "$work/output"
        status=1
    fi
done
exit "$status"
